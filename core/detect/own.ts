/** Finds the formats that an operator's classes bring. A file that is plainly of a built-in format stays so. */
import { formatOfMime, splitOwnFilename } from '../catalog/formats.ts';
import type { OwnFormat } from '../catalog/own-formats.ts';
import { meansUnknown } from './declared.ts';

export interface Evidence {
  head: Buffer;
  isText: boolean;
  declared: string;
  filename: string;
  /** The type that it has without the operator's formats. */
  otherwise: string;
}

export function findOwnFormat(formats: OwnFormat[], evidence: Evidence): OwnFormat | undefined {
  const { declared, filename, otherwise } = evidence;
  const fitting = formats.filter((format) => fits(format, evidence));
  const isUnclaimed = !formatOfMime(otherwise);
  const named = fitting.find(({ name }) => name === splitOwnFilename(filename, fitting).format);
  return (
    fitting.find(({ mime }) => mime === declared) ??
    (isUnclaimed || meansUnknown(declared) ? named : undefined) ??
    // A format's first bytes may be those of a zip or a TIFF as well.
    (isUnclaimed ? fitting.find(({ magic }) => magic) : undefined)
  );
}

function fits({ magic }: OwnFormat, { head, isText }: Evidence): boolean {
  if (!magic) return isText;
  const bytes = Buffer.from(magic.bytes, 'hex');
  return head.subarray(magic.offset, magic.offset + bytes.length).equals(bytes);
}
