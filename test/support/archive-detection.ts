import { FORMATS, formatOfMime } from '../../core/catalog/formats.ts';
import { detectType } from '../../core/detect/index.ts';

export function sourceOf(bytes) {
  return { size: bytes.length, read: async (offset, length) => bytes.subarray(offset, offset + length) };
}

/** The format that a file finalizes as, or `mismatch: FORMAT`. `declared` is a format's name or any type. */
export async function detect(content, declared = 'application/octet-stream', filename = 'upload') {
  const { mime, matches } = await detectType(
    sourceOf(Buffer.from(content)),
    FORMATS[declared]?.mime ?? declared,
    filename,
  );
  const format = formatOfMime(mime);
  const found = format && FORMATS[format].mime === mime ? format : mime;
  return matches ? found : `mismatch: ${found}`;
}
