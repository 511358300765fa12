/** Editors on Windows start a text with a byte order mark, or save it as UTF-16. Few programs read either. */
import { createReadStream, createWriteStream } from 'node:fs';
import { rename } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import iconv from 'iconv-lite';

/** Rewrites a text that starts with a byte order mark as UTF-8 without one. Any other stays as it is. */
export async function withoutByteOrderMark(path: string, signal: AbortSignal): Promise<void> {
  const head = await buffer(createReadStream(path, { end: 15 }));
  const plain = `${path}.plain`;
  if (head.toString('hex').startsWith('efbbbf')) {
    await pipeline(createReadStream(path, { start: 3 }), createWriteStream(plain), { signal });
  } else if (isUtf16(head)) {
    await pipeline(createReadStream(path), iconv.decodeStream('utf-16'), createWriteStream(plain), { signal });
  } else {
    return;
  }
  await rename(plain, path);
}

/** UTF-32's mark starts as UTF-16's does. XML names its own encoding, and every parser of it reads UTF-16. */
function isUtf16(head: Buffer): boolean {
  return /^(fffe(?!0000)|feff)/.test(head.toString('hex')) && !iconv.decode(head, 'utf-16').startsWith('<?xml');
}
