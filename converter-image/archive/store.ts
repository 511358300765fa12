import { closeSync, createReadStream, ftruncateSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Task } from '../engine.ts';
import { isZeros } from './byte-reader.ts';
import type { Content } from './entry.ts';
import { checkUnpackedSize } from './failures.ts';

const FOLDER = 'contents';
const SMALL_FILE_BYTES = 65_536;
const MEMORY_BYTES = 32e6;

export interface Store {
  /** A stated size is checked before any of it is written, and real bytes are counted as they come. */
  keep(pieces: AsyncIterable<Buffer>, statedSize?: number): Promise<Content>;
}

/** Holds unpacked contents under numbers, so that no name from an archive reaches the disk before it is made safe. */
export function openStore(task: Task): Store {
  const directory = join(task.directory, FOLDER);
  mkdirSync(directory);
  let [files, total, inMemory] = [0, 0, 0];

  async function writeFile(pieces: AsyncIterable<Buffer>): Promise<Content> {
    const file = join(directory, String(files++));
    const descriptor = openSync(file, 'wx', 0o600);
    let size = 0;
    try {
      for await (const piece of pieces) {
        task.signal.throwIfAborted();
        checkUnpackedSize(total + size + piece.length, task.limits);
        // Zeros become holes, so a disk image or a bomb takes no room.
        if (!isZeros(piece)) writeAt(descriptor, piece, size);
        size += piece.length;
      }
      ftruncateSync(descriptor, size);
    } finally {
      closeSync(descriptor);
    }
    return { size, file };
  }

  async function hold(pieces: AsyncIterable<Buffer>): Promise<Content> {
    const data = Buffer.concat(await Array.fromAsync(pieces));
    inMemory += data.length;
    return { size: data.length, data };
  }

  return {
    async keep(pieces, statedSize) {
      checkUnpackedSize(total + (statedSize ?? 0), task.limits);
      const isSmall = statedSize !== undefined && statedSize <= Math.min(SMALL_FILE_BYTES, MEMORY_BYTES - inMemory);
      const content = await (isSmall ? hold(pieces) : writeFile(pieces));
      total += content.size;
      return content;
    },
  };
}

export function discardStore(task: Task): Promise<void> {
  return rm(join(task.directory, FOLDER), { recursive: true, force: true });
}

function writeAt(descriptor: number, data: Buffer, position: number): void {
  for (let done = 0; done < data.length;)
    done += writeSync(descriptor, data, done, data.length - done, position + done);
}

export function piecesOf(content: Content): Iterable<Buffer> | AsyncIterable<Buffer> {
  if ('data' in content) return [content.data];
  return createReadStream(content.file, { highWaterMark: Math.min(content.size + 1, 1 << 20) });
}
