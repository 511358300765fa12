/** Small files that would fill the memory or the disk, against the default limits and a cap on memory. */
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { crc32, deflateSync, gzipSync } from 'node:zlib';
import { execa } from 'execa';
import t from 'tap';
import { buildTar, buildZip } from '../test/support/archive-builders.ts';
import { pdfOf } from '../test/support/document-files.ts';
import { scratch } from '../test/support/engine.ts';

const PROGRAM = join(import.meta.dirname, '../test/support/capped-engine.ts');
const capped = (...args) =>
  execa('prlimit', ['--data=800000000', process.execPath, ...args], { reject: false, env: { MALLOC_ARENA_MAX: '2' } });

/** Black, with one bit to a pixel. */
function squarePng(side) {
  const word = (number) => Buffer.from(number.toString(16).padStart(8, '0'), 'hex');
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return [word(data.length), body, word(crc32(body))];
  };
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    ...chunk('IHDR', Buffer.concat([word(side), word(side), Buffer.of(1, 0, 0, 0, 0)])),
    ...chunk('IDAT', deflateSync(Buffer.alloc(side * (side / 8 + 1)), { level: 1 })),
    ...chunk('IEND', Buffer.alloc(0)),
  ]);
}

const entries = (count, more) => Array.from({ length: count }, (_, number) => ({ name: String(number), ...more }));

t.match((await capped('-e', 'Buffer.alloc(1e9)')).stderr, /allocation failed/, 'the cap holds');

for (const [name, bytes, family, source, target, expected = 'limit_exceeded'] of [
  ['an ordinary image', squarePng(800), 'image', 'png', 'jpg', 'converted'],
  ['an image of 900 megapixels', squarePng(30_000), 'image', 'png', 'jpg'],
  ['a PDF of 2,001 pages', pdfOf(2001), 'document', 'pdf', 'zip'],
  ['a PDF page 200 inches wide and high', pdfOf(1, { page: '/MediaBox [0 0 14400 14400]' }), 'document', 'pdf', 'png'],
  ['a zip that lists 11 GB', buildZip(entries(11, { text: 'x', size: 1e9 })), 'archive', 'zip', 'tar'],
  ['a tar.gz of 100,001 entries', gzipSync(buildTar(entries(100_001)), { level: 1 }), 'archive', 'tar.gz', 'zip'],
]) {
  t.test(`${name}: ${expected}`, async (t) => {
    const path = join(await scratch(t), 'input');
    await writeFile(path, bytes);
    const { stdout, stderr } = await capped(PROGRAM, family, path, source, target);
    t.equal(stdout, expected, stderr);
  });
}
