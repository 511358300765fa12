/** MHTML: a page with its pictures and stylesheets, packed like an e-mail. Browsers save it, and wikis call it .doc. */
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { type MimeNode, Splitter, type SplitterChunk } from '@zone-eu/mailsplit';
import type { Task } from '../../engine.ts';
import { damaged } from '../failures.ts';
import { attribute, elementsOf } from './dom.ts';
import { parsePage, serializePage } from './parse.ts';
import { embedBackgrounds, embedImages, embedInCss, embedStylesheets, type Find, type Resource } from './resources.ts';

export interface ArchivePart extends Resource {
  id: string;
  charset?: string;
}

type Header = Pick<MimeNode, 'headers' | 'contentType' | 'charset' | 'getDecoder'>;

const NOWHERE = 'file:///';

export async function readParts(task: Task): Promise<ArchivePart[]> {
  const bodies = new Map<Header, Buffer[]>();
  let isOpen = false;
  try {
    const splitter = new Splitter({ maxChildNodes: task.limits.archiveEntries });
    for await (const chunk of createReadStream(task.input).compose(splitter) as AsyncIterable<SplitterChunk>) {
      if (chunk.type === 'node' && !chunk.multipart) bodies.set(chunk, []);
      if (chunk.type === 'body') bodies.get(chunk.node)?.push(chunk.value);
      isOpen = chunk.type === 'body' && !chunk.node.root;
    }
  } catch (error) {
    task.log(String(error));
    throw damaged(task);
  }
  // No boundary ends the last part of a file that was cut short.
  if (isOpen) throw damaged(task);
  return Promise.all([...bodies].map(([header, body]) => decodePart(header, Buffer.concat(body))));
}

/** The page, with all that it links to among the parts inside it. */
export async function assemble(source: string, address: string, parts: ArchivePart[]): Promise<string> {
  const page = parsePage(source, true);
  const [declaredBase = ''] = elementsOf(page, 'base').map((element) => attribute(element, 'href'));
  const base = resolve(declaredBase, address);
  const byAddress = new Map(parts.flatMap((part) => [part.address, `cid:${part.id}`].map((key) => [key, part])));
  const find: Find = async (link, from) => byAddress.get(resolve(link, from)) ?? byAddress.get(resolve(link, NOWHERE));
  // A stylesheet's addresses are relative to itself, which is forgotten once it is inside the page.
  await embedStylesheets(page, base, async (link, from) => {
    const sheet = await find(link, from);
    return sheet && { ...sheet, bytes: Buffer.from(await embedInCss(sheet.bytes.toString(), sheet.address, find)) };
  });
  await embedBackgrounds(page, base, find);
  await embedImages(elementsOf(page, 'img', 'image'), base, find);
  return serializePage(page);
}

async function decodePart(node: Header, body: Buffer): Promise<ArchivePart> {
  const header = (name: string): string => (node.headers ? node.headers.getFirst(name) : '');
  return {
    address: resolve(header('content-location'), NOWHERE),
    id: header('content-id').replaceAll(/[<>]/g, ''),
    type: node.contentType || undefined,
    charset: node.charset || undefined,
    bytes: await buffer(node.getDecoder().end(body)),
  };
}

function resolve(link: string, base: string): string {
  return URL.parse(link, base)?.href ?? link;
}
