import { spawn } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import t from 'tap';
import { findProgram } from '../cli/stack/packages.ts';
import { LOOPBACK } from '../cli/stack/ports.ts';
import { pongs } from '../cli/stack/servers/probes.ts';
import { scratch } from '../test/support/engine.ts';
import { freePorts } from '../test/support/ports.ts';
import { until } from '../test/support/until.ts';
import { Scanner } from './scanner.ts';

const MB = 2 ** 20;
const MARK = Buffer.from('a mark that only this test knows');

const folder = await scratch(t);
const [port] = await freePorts(1);
await writeFile(join(folder, 'mark.ndb'), `Mark:0:*:${MARK.toString('hex')}\n`);
await writeFile(
  join(folder, 'clamd.conf'),
  `Foreground yes
TCPAddr ${LOOPBACK}
TCPSocket ${port}
DatabaseDirectory ${folder}
AlertExceedsMax yes
MaxFileSize 16M
StreamMaxLength 24M
`,
);
const clamd = spawn(findProgram('clamd'), [`--config-file=${join(folder, 'clamd.conf')}`], { stdio: 'ignore' });
t.teardown(() => clamd.kill());
await until(() => pongs(port, 'zPING\0'));
const scanner = new Scanner(LOOPBACK, port);

/** Scans so many MB in chunks of one, with the mark across the start of chunk `markAt`. */
function scan(megabytes, markAt?) {
  const chunks = Array.from({ length: megabytes }, (_, index) => Buffer.alloc(MB, index + 1));
  if (markAt) {
    MARK.copy(chunks[markAt - 1], MB - 10);
    MARK.copy(chunks[markAt], 0, 10);
  }
  return scanner.scan(chunks);
}

await t.test('every chunk of a stream reaches clamd whole, however many scans run', async (t) => {
  const [clean, ...marked] = await Promise.all([scan(12), scan(12, 1), scan(12, 6), scan(12, 11)]);
  t.same(clean, { kind: 'clean' });
  t.same(marked, Array(3).fill({ kind: 'malware', signature: 'Mark.UNOFFICIAL' }));
});

await t.test('a stream past a limit of clamd is unscannable, and never clean', async (t) => {
  t.same(await scan(20), { kind: 'unscannable', limit: 'MaxFileSize' });
});

await t.test('a refusal is heard before the stream ends', async (t) => {
  async function* endless() {
    yield Buffer.alloc(24 * MB);
    yield Buffer.alloc(1);
    await new Promise(() => {});
  }
  t.same(await scanner.scan(endless()), { kind: 'unscannable', limit: 'StreamMaxLength' });
});
