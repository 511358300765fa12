/** Reads an upload once, as a stream, for the scanner, the hash and the detection of its type. */
import { createHash } from 'node:crypto';
import type { ByteSource } from '../../core/detect/index.ts';
import { chunksOf, type ObjectStore, STORE, type StoredObject } from '../../core/object-store.ts';
import { Unavailable } from '../../core/unavailable.ts';
import type { Verdict } from '../scanner.ts';
import type { Services } from '../services.ts';

/** Detection mostly reads the two ends of a file, so these are kept. */
const END_BYTES = 256 * 1024;

export interface Inspection {
  verdict: Verdict;
  sha256: string;
  /** The same bytes again, in parts. */
  source: ByteSource;
}

export async function inspect({ scanner, store }: Services, key: string, object: StoredObject): Promise<Inspection> {
  const hash = createHash('sha256');
  const head = Buffer.alloc(object.size <= 2 * END_BYTES ? object.size : END_BYTES);
  const tail = Buffer.alloc(head.length < object.size ? END_BYTES : 0);
  const tailStart = object.size - tail.length;

  async function* observed(): AsyncIterable<Buffer> {
    let offset = 0;
    for await (const chunk of chunksOf(object)) {
      hash.update(chunk);
      if (offset < head.length) chunk.copy(head, offset);
      if (offset + chunk.length > tailStart)
        chunk.copy(tail, Math.max(0, offset - tailStart), Math.max(0, tailStart - offset));
      offset += chunk.length;
      yield chunk;
    }
  }

  async function read(offset: number, wanted: number): Promise<Uint8Array> {
    const end = Math.min(object.size, offset + wanted);
    if (end <= head.length || end <= offset) return head.subarray(offset, end);
    if (offset >= tailStart) return tail.subarray(offset - tailStart, end - tailStart);
    return readPart(store, key, { offset, length: end - offset, etag: object.etag });
  }

  const verdict = await scanner.scan(observed()).finally(() => object.body.destroy());
  return { verdict, sha256: hash.copy().digest('hex'), source: { size: object.size, read } };
}

async function readPart(store: ObjectStore, key: string, part: Parameters<ObjectStore['read']>[1]): Promise<Buffer> {
  const found = await store.read(key, part);
  if (!found) throw new Unavailable(STORE, new Error('The object went away while it was read'));
  return Buffer.concat(await Array.fromAsync(chunksOf(found)));
}
