/** Microsoft's compound files: doc, xls, ppt and msg, and any docx, xlsx or pptx that is encrypted. */
import type { FormatName } from '../catalog/formats.ts';
import type { Bytes } from './bytes.ts';
import { type Fit, fit, mimesOf } from './fit.ts';

export const COMPOUND_SIGNATURE = '\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1';

const MIME = 'application/x-cfb';
const ENTRY_BYTES = 128;
const TABLE_SECTORS_IN_HEADER = 109;
/** Sector and entry numbers from here on mean "none". */
const NONE = 0xff_ff_ff_fa;
const MAX_DIRECTORY_SECTORS = 4096;
const MAX_ROOT_ENTRIES = 4096;

const OUTLOOK_STREAM = /^__(substg|properties_version|nameid_version)1\.0/;
const MAIN_STREAMS: [string, FormatName][] = [
  ['worddocument', 'doc'],
  ['powerpoint document', 'ppt'],
  ['workbook', 'xls'],
  ['book', 'xls'],
];

export async function identifyCompoundFile(bytes: Bytes): Promise<Fit> {
  const { names, complete } = await readRootNames(bytes);
  // What is encrypted or cut off could be any office file, and its conversion will say what is wrong.
  const opaque = { mime: MIME, others: mimesOf('doc', 'xls', 'ppt', 'docx', 'xlsx', 'pptx', 'msg'), byName: true };
  if (names.has('encryptedpackage')) return opaque;
  const main = MAIN_STREAMS.find(([stream]) => names.has(stream));
  if (main) return fit(main[1]);
  if ([...names].some((name) => OUTLOOK_STREAM.test(name))) return fit('msg');
  return complete ? { mime: MIME, others: [] } : opaque;
}

/** Only the root's own streams count: a workbook that is embedded in a letter has the same names, a level down. */
async function readRootNames(bytes: Bytes): Promise<{ names: Set<string>; complete: boolean }> {
  const names = new Set<string>();
  const shift = bytes.head.length >= 512 ? bytes.head.readUInt16LE(30) : 0;
  if (shift !== 9 && shift !== 12) return { names, complete: false };
  const readEntry = openDirectory(bytes, 2 ** shift);
  const root = await readEntry(0);
  const siblings = new Set(root ? [root.readUInt32LE(76)] : []);
  let complete = root !== undefined;
  for (const id of siblings) {
    if (id >= NONE) continue;
    const entry = siblings.size < MAX_ROOT_ENTRIES ? await readEntry(id) : undefined;
    complete &&= entry !== undefined;
    if (!entry) continue;
    names.add(entry.toString('utf16le', 0, 64).replace(/\0.*/s, '').toLowerCase());
    siblings.add(entry.readUInt32LE(68)).add(entry.readUInt32LE(72));
  }
  return { names, complete };
}

/** Gives a reader of directory entries, which follows the directory's chain of sectors only as far as it must. */
function openDirectory(bytes: Bytes, sectorSize: number): (id: number) => Promise<Buffer | undefined> {
  const chain = [bytes.head.readUInt32LE(48)];
  const wordsPerSector = sectorSize / 4;

  async function word(sector: number, index: number): Promise<number> {
    const data = await bytes.at((sector + 1) * sectorSize + index * 4, 4);
    return data.length === 4 ? data.readUInt32LE() : NONE;
  }

  async function tableSector(index: number): Promise<number> {
    if (index < TABLE_SECTORS_IN_HEADER) return bytes.head.readUInt32LE(76 + index * 4);
    let [sector, rest] = [bytes.head.readUInt32LE(68), index - TABLE_SECTORS_IN_HEADER];
    for (; rest >= wordsPerSector - 1; rest -= wordsPerSector - 1) sector = await word(sector, wordsPerSector - 1);
    return word(sector, rest);
  }

  return async (id) => {
    const position = Math.floor((id * ENTRY_BYTES) / sectorSize);
    while (chain.length <= Math.min(position, MAX_DIRECTORY_SECTORS)) {
      const last = chain.at(-1) ?? NONE;
      if (last * sectorSize >= bytes.size) break;
      chain.push(await word(await tableSector(Math.floor(last / wordsPerSector)), last % wordsPerSector));
    }
    const start = ((chain[position] ?? NONE) + 1) * sectorSize + ((id * ENTRY_BYTES) % sectorSize);
    const entry = await bytes.at(start, ENTRY_BYTES);
    return entry.length === ENTRY_BYTES ? entry : undefined;
  };
}
