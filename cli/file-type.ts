import type { Formats } from '../client/index.ts';
import { formatOfMime, UNKNOWN_MIME } from '../core/catalog/formats.ts';
import type { OwnFormat } from '../core/catalog/own-formats.ts';
import { detectFile } from '../core/detect/file.ts';

/** The formats that the classes of the service's operator bring. */
export function ownFormatsOf(formats: Formats): OwnFormat[] {
  const added = Object.values(formats).flatMap((targets) =>
    Object.values(targets).flatMap((pair) => pair.addedFormats ?? []),
  );
  return [...new Map(added.map((format) => [format.name, format])).values()];
}

/** The type that finalize will find, without an upload. */
export async function detectFileType(path: string, own: OwnFormat[] = []): Promise<string> {
  return (await detectFile(path, UNKNOWN_MIME, own)).mime;
}

export function typeName(mime: string, own: OwnFormat[] = []): string {
  const name = formatOfMime(mime) ?? own.find((format) => format.mime === mime)?.name;
  return name ?? (mime === UNKNOWN_MIME ? 'data of an unknown type' : mime);
}
