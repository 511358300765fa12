import { promisify } from 'node:util';
import { constants, crc32, deflateRaw } from 'node:zlib';

const deflate = promisify(deflateRaw);

const HEADER = Buffer.from('1f8b0800000000000003', 'hex');
const LAST_BLOCK = Buffer.from('0300', 'hex');
const WINDOW_BYTES = 32_768;

/** Compresses several pieces at once into one ordinary gzip stream. Each starts with the window that the last one left. */
export async function* gzip(pieces: AsyncIterable<Buffer>, level: number, threads: number): AsyncGenerator<Buffer> {
  yield HEADER;
  const running: Promise<Buffer>[] = [];
  let [checksum, size] = [0, 0];
  let dictionary: Buffer | undefined;
  for await (const piece of pieces) {
    running.push(deflate(piece, { level, dictionary, finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 1 << 18 }));
    dictionary = piece.subarray(-WINDOW_BYTES);
    checksum = crc32(piece, checksum);
    size += piece.length;
    if (running.length > threads) yield* await Promise.all(running.splice(0, 1));
  }
  yield* await Promise.all(running);
  const trailer = Buffer.alloc(8);
  trailer.writeUInt32LE(checksum);
  trailer.writeUInt32LE(size % 2 ** 32, 4);
  yield Buffer.concat([LAST_BLOCK, trailer]);
}
