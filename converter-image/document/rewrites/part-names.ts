/**
 * Some exporters write `xl\SharedStrings.xml` for `xl/sharedStrings.xml`. Microsoft Office does not mind.
 * LibreOffice refuses the file, or leaves out all that the part holds.
 */
import { createWriteStream, openAsBlob } from 'node:fs';
import { join, posix } from 'node:path';
import { Writable } from 'node:stream';
import { BlobReader, BlobWriter, type FileEntry, TextWriter, ZipReader, ZipWriter } from '@zip.js/zip.js';
import type { Task } from '../engine.ts';
import { damaged } from './failures.ts';

const CONTENT_TYPES = '[Content_Types].xml';
const USUAL_NAMES = [CONTENT_TYPES, 'xl/sharedStrings.xml', 'xl/workbook.xml', 'xl/styles.xml', 'word/document.xml'];

export function isOddlySpelt(name: string): boolean {
  const differsInCase = (usual: string): boolean => usual !== name && usual.toLowerCase() === name.toLowerCase();
  return name.includes('\\') || USUAL_NAMES.some(differsInCase);
}

/** Writes a copy of the input whose parts are named as its relationships spell them, and gives its path. */
export async function respellParts(task: Task): Promise<string> {
  const path = join(task.directory, `respelt.${task.source}`);
  const file = createWriteStream(path);
  const copy = new ZipWriter(Writable.toWeb(file), { level: 1, dataDescriptor: false, useWebWorkers: false });
  const source = new ZipReader(new BlobReader(await openAsBlob(task.input)), { useWebWorkers: false });
  try {
    const parts = (await source.getEntries()).filter((entry) => !entry.directory);
    const spellings = await readSpellings(parts);
    for (const part of parts) {
      const content = new BlobReader(await part.getData(new BlobWriter(), { signal: task.signal }));
      await copy.add(spellings.get(nameOf(part).toLowerCase()) ?? nameOf(part), content);
    }
    await copy.close();
    return path;
  } catch (error) {
    task.signal.throwIfAborted();
    task.log(String(error));
    throw damaged(task);
  } finally {
    file.destroy();
  }
}

function nameOf({ filename }: FileEntry): string {
  return filename.replaceAll('\\', '/');
}

/** By the name in lower case. */
async function readSpellings(parts: FileEntry[]): Promise<Map<string, string>> {
  const names = [CONTENT_TYPES];
  for (const part of parts.filter(({ filename }) => filename.endsWith('.rels'))) {
    for (const [, target = ''] of (await part.getData(new TextWriter())).matchAll(/\bTarget=["']([^"']+)/g)) {
      const name = posix.resolve('/', nameOf(part), '../..', target).slice(1);
      names.push(name, posix.join(posix.dirname(name), '_rels', `${posix.basename(name)}.rels`));
    }
  }
  return new Map(names.map((name) => [name.toLowerCase(), name]));
}
