/** Finds a file's type from its bytes, and judges the type that its owner declared. */
import { canonicalMime, FORMATS, formatOfMime, splitFilename } from '../catalog/formats.ts';
import type { OwnFormat } from '../catalog/own-formats.ts';
import { type ByteSource, openBytes } from './bytes.ts';
import { isLooseSpelling, isUnheardOf, meansUnknown } from './declared.ts';
import type { Fit } from './fit.ts';
import { identify } from './identify.ts';
import { findOwnFormat } from './own.ts';
import { isTextType } from './text.ts';

export type { ByteSource };

export interface Detection {
  /** The spelling that keys the matrix, or the true type of something that nothing converts. */
  mime: string;
  /** False when the bytes contradict the declared type. */
  matches: boolean;
}

/** `ownFormats` are those of the catalog: what the operator's classes bring. */
export async function detectType(
  source: ByteSource,
  declaredMime: string,
  filename: string,
  ownFormats: OwnFormat[] = [],
): Promise<Detection> {
  const bytes = await openBytes(source);
  const found = await identify(bytes);
  const declared = canonicalMime(declaredMime);
  const builtIn = judge(found, declared, filename);
  const isText = found.others.includes(FORMATS.txt.mime);
  const own = findOwnFormat(ownFormats, { head: bytes.head, isText, declared, filename, otherwise: builtIn.mime });
  if (ownFormats.some(({ mime }) => mime === declared)) {
    return own?.mime === declared ? { mime: declared, matches: true } : { mime: found.mime, matches: false };
  }
  return own ? { ...builtIn, mime: own.mime } : builtIn;
}

function judge(found: Fit, declared: string, filename: string): Detection {
  const { format } = splitFilename(filename);
  const named = format && FORMATS[format].mime;
  const unnamed = found.mayBeMail && format === 'eml' ? FORMATS.eml.mime : found.mime;
  const own = named && found.byName && found.others.includes(named) ? named : unnamed;
  const agreed = agree(found, own, declared, named);
  return { mime: agreed ?? own, matches: agreed !== undefined };
}

/** The type on which the bytes and the declaration agree, if there is one. */
function agree(found: Fit, own: string, declared: string, named: string | undefined): string | undefined {
  if (meansUnknown(declared)) return own;
  // `file` calls a docx a zip when its entries come in an unusual order.
  if (declared === FORMATS.zip.mime && own === named && found.others.includes(declared)) return own;
  if (declared === own || declared === found.mime || found.others.includes(declared)) return declared;
  if (isLooseSpelling(declared, own)) return own;
  if (found.others.includes(FORMATS.txt.mime)) {
    // Windows with Excel installed declares every CSV a workbook.
    if (declared === FORMATS.xls.mime) return FORMATS.csv.mime;
    return isTextType(declared) || (isUnheardOf(declared) && declared.startsWith('application/'))
      ? declared
      : undefined;
  }
  // Nothing converts the file, and the declared type may well be another spelling of what it is.
  return isUnheardOf(declared) && !formatOfMime(own) ? own : undefined;
}
