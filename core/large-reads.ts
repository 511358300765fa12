/** A file passes through a process in chunks, and fresh memory for each costs more than hashing and writing it. */
import type { OnReadOpts, Socket } from 'node:net';

/**
 * Options for an HTTP connection, in the place of reads of 64 KB that each get a buffer of their own. All connections
 * can share this one, as the HTTP parser copies what it needs before the next read.
 */
export const LARGE_READS: { onread: OnReadOpts } = {
  onread: {
    buffer: Buffer.allocUnsafeSlow(1024 * 1024),
    callback(this: Socket, length, buffer) {
      this.emit('data', buffer.subarray(0, length));
      return true;
    },
  },
};

/** Frees a chunk that has been written, and leaves it empty. Left to V8, every few dozen MB cost a full collection. */
export function release({ buffer, length }: Uint8Array): void {
  const ownsItsMemory = buffer instanceof ArrayBuffer && buffer.byteLength === length;
  if (ownsItsMemory) buffer.transfer(0);
}
