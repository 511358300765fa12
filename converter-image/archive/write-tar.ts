import { createWriteStream } from 'node:fs';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Interruption, type Task } from '../engine.ts';
import { run } from '../run.ts';
import { ZEROS } from './byte-reader.ts';
import { type Content, type Entry, modeOf, type Progress, sizeOf } from './entry.ts';
import { checkOutputSize } from './failures.ts';
import { gzip } from './gzip.ts';
import { SEVEN_ZIP } from './seven-zip.ts';
import { piecesOf } from './store.ts';
import { BLOCK, formatHeader, formatPax, overflowOf, paddingOf, type TarHeader } from './tar-header.ts';

const PIECE_BYTES = 1 << 19;

interface Member {
  header: TarHeader;
  entry: Entry;
}

export async function writeTar(task: Task, entries: Entry[], progress: Progress): Promise<void> {
  const members = membersOf(entries);
  task.describeOutput({ entries: members.length });
  const estimate = members.reduce((total, { header }) => total + BLOCK + header.size, 0);
  if (task.target === 'tar') checkOutputSize(estimate, task.limits);
  const tar = batched(blocksOf(members), (size) => progress(size / estimate));
  const level = Number(task.params.level);
  if (task.target === 'tar.bz2') return compressBzip2(task, tar, level);
  return save(task, task.target === 'tar.gz' ? gzip(tar, level, task.threads) : tar);
}

async function compressBzip2(task: Task, tar: AsyncIterable<Buffer>, level: number): Promise<void> {
  const args = ['a', '-tbzip2', `-mx${level}`, `-mmt${task.threads}`, '-si', '-so', '-an'];
  const stdin = Readable.from(tar, { objectMode: false });
  const { exitCode } = await run(task, SEVEN_ZIP, args, { stdin, consume: (stdout) => save(task, stdout) });
  // 7-Zip cannot know whether its input ended or broke off.
  if (exitCode !== 0 || !stdin.readableEnded) throw new Interruption(`7-Zip ended with ${exitCode} while compressing`);
}

async function save(task: Task, pieces: AsyncIterable<Buffer>): Promise<void> {
  async function* limited(): AsyncGenerator<Buffer> {
    let size = 0;
    for await (const piece of pieces) {
      task.signal.throwIfAborted();
      checkOutputSize((size += piece.length), task.limits);
      yield piece;
    }
  }
  await pipeline(limited, createWriteStream(task.output));
}

function membersOf(entries: Entry[]): Member[] {
  const now = new Date();
  const firstNames = new Map<Content, string>();
  return entries.map((entry) => {
    const { uid = 0, gid = 0, user = '', group = '' } = entry.owner ?? {};
    const name = toBytes(entry.kind === 'folder' ? `${entry.name}/` : entry.name);
    const mtime = Math.floor((entry.modified ?? now).getTime() / 1000);
    const plain = { name, mode: modeOf(entry), mtime, uid, gid, user, group, link: '', size: 0, major: 0, minor: 0 };
    if (entry.kind === 'folder') return { entry, header: { ...plain, type: '5' } };
    if (entry.kind === 'symlink') return { entry, header: { ...plain, type: '2', link: toBytes(entry.target) } };
    if (entry.kind === 'special') {
      return { entry, header: { ...plain, type: entry.tarType, major: entry.major, minor: entry.minor } };
    }
    const link = firstNames.get(entry.content);
    if (link) return { entry, header: { ...plain, type: '1', link } };
    firstNames.set(entry.content, name);
    return { entry, header: { ...plain, type: '0', size: sizeOf(entry) } };
  });
}

function toBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}

async function* blocksOf(members: Member[]): AsyncGenerator<Buffer> {
  for (const { header, entry } of members) {
    const pax = formatPax([...overflowOf(header), ...(entry.owner?.attributes ?? [])]);
    if (pax.length > 0) {
      const paxHeader = formatHeader({ name: 'PaxHeader', type: 'x', mode: 0o644, size: pax.length });
      yield Buffer.concat([paxHeader, pax], BLOCK + pax.length + paddingOf(pax.length));
    }
    yield formatHeader(header);
    if (entry.kind !== 'file' || header.size === 0) continue;
    yield* piecesOf(entry.content);
    yield ZEROS.subarray(0, paddingOf(header.size));
  }
  yield ZEROS.subarray(0, 2 * BLOCK);
}

/** Joins small pieces, as every write and every call of zlib has a fixed cost. */
async function* batched(pieces: AsyncIterable<Buffer>, onSize: (total: number) => void): AsyncGenerator<Buffer> {
  let [batch, size, total] = [[] as Buffer[], 0, 0];
  for await (const piece of pieces) {
    batch.push(piece);
    if ((size += piece.length) < PIECE_BYTES) continue;
    yield Buffer.concat(batch);
    onSize((total += size));
    [batch, size] = [[], 0];
  }
  if (size > 0) yield Buffer.concat(batch);
}
