/**
 * Report generators put a web page, RTF or another docx into a docx as an `altChunk`, which Word merges when it opens
 * the file. LibreOffice leaves most of them out. So each becomes a file, and a marker that the bridge replaces with it.
 */
import { randomUUID } from 'node:crypto';
import { rename, writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { Document, Element } from '@xmldom/xmldom';
import { ConversionFailure, type Task } from '../../../engine.ts';
import { isolatePage, readPage } from '../../html/index.ts';
import { importFilters } from '../../office-formats.ts';
import type { Insert } from '../../office.ts';
import { readText } from '../../text.ts';
import { rewriteInput } from '../index.ts';
import type { Parts, Rewrite } from '../parts.ts';

type ChunkFormat = 'docx' | 'rtf' | 'html' | 'txt';

/** Adds to `inserts` what it takes out. */
export function extractChunks(inserts: Insert[]): Rewrite {
  return async (parts, task) => {
    for (const name of parts.names(/^word\/[^/]*\.xml$/)) {
      if (!(await parts.read(name)).includes('<w:altChunk')) continue;
      const story = await parts.readXml(name);
      const targets = await targetsOf(parts, name);
      for (const chunk of Array.from(story.getElementsByTagName('w:altChunk'))) {
        const part = targets.get(chunk.getAttribute('r:id')) ?? '';
        const insert = await toInsert(part, await parts.read(part), task);
        if (insert) inserts.push(insert);
        chunk.parentNode?.replaceChild(paragraphOf(insert?.marker ?? '', chunk, story), chunk);
      }
      parts.writeXml(name, story);
    }
  };
}

async function targetsOf(parts: Parts, story: string): Promise<Map<string | null, string>> {
  const relationships = await parts.readXml(`word/_rels/${posix.basename(story)}.rels`);
  const entries = [...relationships.getElementsByTagName('Relationship')];
  const nameOf = (entry: Element): string => posix.resolve('/word', entry.getAttribute('Target') ?? '').slice(1);
  return new Map(entries.map((entry) => [entry.getAttribute('Id'), nameOf(entry)]));
}

async function toInsert(part: string, bytes: Buffer, task: Task): Promise<Insert | undefined> {
  const format = formatOf(part, bytes);
  const [filter] = format ? importFilters(format) : [];
  const marker = randomUUID();
  const path = join(task.directory, `${marker}.${format}`);
  if (format && filter && (await writeChunk(bytes, { ...task, input: path, source: format }))) {
    return { marker, path, filter };
  }
  const advice = 'Save the document again in Word, which merges the part into the text.';
  task.warn('content_omitted', `The embedded part ${posix.basename(part)} could not be read. ${advice}`);
  return undefined;
}

/** Makes the part as safe as an input of its format, and says whether it could. */
async function writeChunk(bytes: Buffer, chunk: Task): Promise<boolean> {
  const { input, source } = chunk;
  // Word shows such a page as part of the document, so nobody expects a browser's print of it.
  const view = { target: chunk.target === 'pdf' ? 'docx' : chunk.target, warn: chunk.warn.bind(chunk) };
  await writeFile(input, bytes);
  try {
    if (source === 'txt') await writeFile(input, await readText(chunk));
    else if (source === 'html') await writeFile(input, isolatePage(await readPage(chunk), false, view));
    else await rename(await rewriteInput(chunk), input);
    return true;
  } catch (error) {
    if (error instanceof ConversionFailure && error.code === 'invalid_input') return false;
    throw error;
  }
}

/** Generators name parts carelessly, so the bytes count first. A web archive is read as a page. */
function formatOf(part: string, bytes: Buffer): ChunkFormat | undefined {
  const head = bytes.toString('latin1', 0, 1000).replaceAll('\0', '');
  if (head.startsWith('PK')) return 'docx';
  if (head.includes('{\\rtf')) return 'rtf';
  if (/<(pkg:package|w:wordDocument)/.test(head)) return undefined;
  return !part.endsWith('.txt') && (/html?$|\.mht$/.test(part) || /<[a-z!]/i.test(head)) ? 'html' : 'txt';
}

function paragraphOf(text: string, { namespaceURI }: Element, story: Document): Element {
  const paragraph = story.createElementNS(namespaceURI, 'w:p');
  const run = paragraph.appendChild(story.createElementNS(namespaceURI, 'w:r'));
  run.appendChild(story.createElementNS(namespaceURI, 'w:t')).textContent = text;
  return paragraph;
}
