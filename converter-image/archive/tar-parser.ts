/**
 * Reads a tar as it streams past: V7, ustar, GNU and pax. Each library that could do this loses something:
 * - `tar` 8.2 reads names as UTF-8 alone, so two in a code page can become one, and stops at the first of joined tars.
 * - Neither it nor `tar-stream` 3.3 fills in a sparse file.
 * - bsdtar does, but hands entries on only as another tar, which still needs a reader. It refuses a tar with a
 *   signature after its end, or with no padding after its last file.
 */
import { posix } from 'node:path';
import type { Task } from '../engine.ts';
import { type ByteReader, isZeros } from './byte-reader.ts';
import type { Body, Entry } from './entry.ts';
import { checkEntryCount, checkNameLength, checkUnpackedSize, Damaged, partOfSet } from './failures.ts';
import type { Store } from './store.ts';
import {
  BLOCK,
  isTarHeader,
  paddingOf,
  parseHeader,
  parsePax,
  type PaxRecord,
  readText,
  type TarHeader,
} from './tar-header.ts';
import { expand, readHeaderMap, readPaxMap } from './tar-sparse.ts';

const MAX_EXTENSION_BYTES = 16e6;
const MAX_ATTRIBUTE_BYTES = 32e6;
const SPARE_BYTES = 1e6;
const HEADER_BYTES_PER_ENTRY = 16 * BLOCK;

/** Members that only describe others: pax records, GNU's long names and volume label, Solaris's access lists. */
const EXTENSIONS = new Set(['x', 'X', 'g', 'L', 'K', 'V', 'A']);
const WITHOUT_DATA = new Set(['1', '2', '3', '4', '5', '6']);

interface Member {
  block: Buffer;
  header: TarHeader;
  records: PaxRecord[];
}

export async function parseTar(task: Task, reader: ByteReader, store: Store): Promise<Entry[]> {
  const entries: Entry[] = [];
  const byName = new Map<string, Entry>();
  // Headers and padding are no content, but a bomb can be made of them too.
  const checkStream = (): void => {
    task.signal.throwIfAborted();
    checkUnpackedSize(reader.position - SPARE_BYTES - entries.length * HEADER_BYTES_PER_ENTRY, task.limits);
  };
  let [count, attributeBytes] = [0, 0];
  for await (const member of membersOf(reader, checkStream)) {
    const { header, records } = member;
    checkEntryCount(++count, task.limits);
    checkNameLength(Math.max(header.name.length, header.link.length));
    // GNU tar stores a file that it was given twice as a link to itself.
    if (header.type === '1' && keyOf(header.link) === keyOf(header.name) && byName.has(keyOf(header.name))) continue;
    const body = header.type === '1' ? linkedBody(header, byName) : await readBody(member, reader, store);
    const entry: Entry = {
      ...body,
      name: header.name,
      mode: header.mode & 0o7777,
      modified: new Date(header.mtime * 1000),
    };
    if (task.preserveMetadata) {
      const attributes = records.filter(([key]) => /^(SCHILY|LIBARCHIVE)\.(xattr|acl)\./.test(key));
      attributeBytes += attributes.flat().join('').length;
      checkUnpackedSize(attributeBytes, { ...task.limits, unpackedBytes: MAX_ATTRIBUTE_BYTES });
      entry.owner = { uid: header.uid, gid: header.gid, user: header.user, group: header.group, attributes };
    }
    entries.push(entry);
    byName.set(keyOf(header.name), entry);
  }
  return entries;
}

/** Gives each member with its extensions applied. The caller reads its data. */
async function* membersOf(reader: ByteReader, checkStream: () => void): AsyncGenerator<Member> {
  let records: PaxRecord[] = [];
  for (let block; (block = await nextHeader(reader, checkStream));) {
    const header = parseHeader(block);
    if (header.type === 'M') throw partOfSet();
    if (EXTENSIONS.has(header.type)) {
      records = [...new Map(records), ...(await readExtension(header, reader))];
    } else {
      yield { block, header: extend(header, new Map(records)), records };
      records = [];
    }
  }
  if (records.length > 0) throw new Damaged();
}

/** Reads on past an end marker, as tars may be joined, and to the very end, where a compressor has its checksum. */
async function nextHeader(reader: ByteReader, checkStream: () => void): Promise<Buffer | undefined> {
  const padding = paddingOf(reader.position);
  await reader.peek(padding);
  await reader.some(padding);
  for (let pastEnd = false; ; pastEnd = true) {
    checkStream();
    const block = await reader.peek(BLOCK);
    if (block.length === 0) return undefined;
    if (isZeros(block)) await reader.some(isZeros(await reader.peek(64 * BLOCK)) ? 64 * BLOCK : BLOCK);
    else if (isTarHeader(block)) return reader.some(BLOCK);
    else if (pastEnd) await reader.some(BLOCK);
    else throw new Damaged();
  }
}

async function readExtension({ type, size }: TarHeader, reader: ByteReader): Promise<PaxRecord[]> {
  if (size < 0 || size > MAX_EXTENSION_BYTES) throw new Damaged();
  const data = await reader.read(size);
  if (type === 'L' || type === 'K') return [[type === 'L' ? 'path' : 'linkpath', readText(data)]];
  return type === 'x' || type === 'X' ? parsePax(data) : [];
}

function extend(header: TarHeader, records: Map<string, string>): TarHeader {
  const number = (key: 'size' | 'mtime' | 'uid' | 'gid'): number => {
    const value = Number(records.get(key) || header[key]);
    return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : header[key];
  };
  return {
    ...header,
    name: records.get('GNU.sparse.name') || records.get('path') || header.name,
    link: records.get('linkpath') || header.link,
    user: (records.get('uname') ?? header.user).slice(0, 256),
    group: (records.get('gname') ?? header.group).slice(0, 256),
    size: WITHOUT_DATA.has(header.type) ? 0 : Math.trunc(number('size')),
    mtime: number('mtime'),
    uid: Math.trunc(number('uid')),
    gid: Math.trunc(number('gid')),
  };
}

async function readBody({ block, header, records }: Member, reader: ByteReader, store: Store): Promise<Body> {
  const { type, size, link, major, minor } = header;
  if (size < 0) throw new Damaged();
  if (type === '2') return { kind: 'symlink', target: link };
  if (type === '3' || type === '4' || type === '6') return { kind: 'special', tarType: type, major, minor };
  // An incremental backup's folder has a list of its files as data.
  if (type === 'D') await store.keep(reader.pieces(size), size);
  if (type === '5' || type === 'D' || (size === 0 && header.name.endsWith('/'))) return { kind: 'folder' };
  const sparse = await (type === 'S' ? readHeaderMap(block, reader) : readPaxMap(records, reader));
  const content = await (sparse
    ? store.keep(expand(sparse, reader), sparse.size)
    : store.keep(reader.pieces(size), size));
  return { kind: 'file', content };
}

/** A hard link to something that the archive lacks becomes a symbolic link, which can still say where it pointed. */
function linkedBody({ name, link }: TarHeader, byName: Map<string, Entry>): Body {
  const original = byName.get(keyOf(link));
  return original ?? { kind: 'symlink', target: posix.relative(posix.join('/', name, '..'), posix.join('/', link)) };
}

function keyOf(name: string): string {
  return posix.join('.', name, '.');
}
