import { openAsBlob } from 'node:fs';
import { BlobReader, ZipReader } from '@zip.js/zip.js';
import { ConversionFailure, type Task } from '../engine.ts';
import { damaged } from './failures.ts';
import { readEnds } from './file-ends.ts';

/** Most office files and every EPUB are zip archives, so the limits of archives hold for them too. Gives the names of the parts. */
export async function checkPackage(task: Task): Promise<string[]> {
  if (!(await readEnds(task.input, 2)).head.startsWith('PK')) return [];
  const { archiveEntries, unpackedBytes } = task.limits;
  const names: string[] = [];
  let bytes = 0;
  try {
    for await (const entry of new ZipReader(new BlobReader(await openAsBlob(task.input))).getEntriesGenerator()) {
      bytes += entry.uncompressedSize;
      if (names.push(entry.filename) > archiveEntries || bytes > unpackedBytes) break;
    }
  } catch (error) {
    task.log(String(error));
    throw damaged(task);
  }
  if (names.length > archiveEntries || bytes > unpackedBytes) {
    const message = `The file unpacks to more than ${archiveEntries} parts or ${unpackedBytes} bytes.`;
    throw new ConversionFailure('limit_exceeded', message);
  }
  return names;
}
