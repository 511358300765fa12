/** The ISO base media family: mp4, m4a, mov, 3gp, heic and avif. */
import type { Bytes } from './bytes.ts';
import { type Fit, fit } from './fit.ts';

/** QuickTime files from before `ftyp` start with any of the others. */
const FIRST_BOXES = new Set(['ftyp', 'styp', 'moov', 'mdat', 'free', 'skip', 'wide', 'pnot']);
const MAX_BOXES = 64;

interface Span {
  start: number;
  end: number;
}

export function startsWithBox(head: Buffer): boolean {
  return FIRST_BOXES.has(head.toString('latin1', 4, 8));
}

export async function identifyBoxes(bytes: Bytes): Promise<Fit> {
  const brands = readBrands(bytes.head);
  const [major = 'qt  '] = brands;
  const branded = (pattern: RegExp): boolean => brands.some((brand) => pattern.test(brand));
  if (major === 'crx ') return { mime: 'image/x-canon-cr3', others: [] };
  if (branded(/^avi[fs]$/)) return fit('avif');
  if (branded(/^he[iv][cxms]$/)) return fit('heic', 'heif');
  if (branded(/^m[is]f[12]$/)) return fit('heif', 'heic');
  // An audiobook's chapter pictures are a video track.
  if (/^[MF]4[ABP] $/.test(major)) return fit('m4a', 'mp4', 'mov', '3gp');
  const handlers = await readHandlers(bytes);
  if (handlers.includes('soun') && !handlers.includes('vide')) return fit('m4a', 'mp4', 'mov', '3gp');
  const film = major === 'qt  ' ? 'mov' : major.startsWith('3g') ? '3gp' : 'mp4';
  // Without its index, a cut-off file could have held anything.
  return handlers.length > 0
    ? fit(film, 'mp4', 'mov', '3gp')
    : { ...fit(film, 'mp4', 'mov', '3gp', 'm4a'), byName: true };
}

function readBrands(head: Buffer): string[] {
  if (head.toString('latin1', 5, 8) !== 'typ') return [];
  return head.toString('latin1', 8, Math.min(head.readUInt32BE(0), 256)).match(/.{4}/gs) ?? [];
}

/** The kind of each track: `vide`, `soun` and so on. */
async function readHandlers(bytes: Bytes): Promise<string[]> {
  const handlers: string[] = [];
  const movie = await firstBox(bytes, { start: 0, end: bytes.size }, 'moov');
  for await (const track of boxesIn(bytes, movie, 'trak')) {
    const handler = await firstBox(bytes, await firstBox(bytes, track, 'mdia'), 'hdlr');
    if (handler) handlers.push((await bytes.at(handler.start + 8, 4)).toString('latin1'));
    if (handlers.includes('vide')) break;
  }
  return handlers;
}

async function firstBox(bytes: Bytes, parent: Span | undefined, type: string): Promise<Span | undefined> {
  for await (const box of boxesIn(bytes, parent, type)) return box;
  return undefined;
}

/** The contents of a box's children of one type. */
async function* boxesIn(bytes: Bytes, parent: Span | undefined, type: string): AsyncGenerator<Span> {
  if (!parent) return;
  for (let offset = parent.start, count = 0; offset < parent.end && count < MAX_BOXES; count++) {
    const header = await bytes.at(offset, 16);
    if (header.length < 16) return;
    const stated = header.readUInt32BE(0);
    const size = stated === 1 ? Number(header.readBigUInt64BE(8)) : stated || parent.end - offset;
    if (size < 8) return;
    if (header.toString('latin1', 4, 8) === type) yield { start: offset + (stated === 1 ? 16 : 8), end: offset + size };
    offset += size;
  }
}
