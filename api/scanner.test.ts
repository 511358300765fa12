import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import t from 'tap';
import { findProgram } from '../cli/stack/packages.ts';
import { LOOPBACK } from '../cli/stack/ports.ts';
import { pongs } from '../cli/stack/servers/probes.ts';
import { Unavailable } from '../core/unavailable.ts';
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

await t.test(
  'a stream that clamd cuts is unscannable, also when the failed write comes before its reply',
  async (t) => {
    async function* cutWhileWriting() {
      yield Buffer.alloc(24 * MB);
      for (;;) {
        yield Buffer.alloc(1);
        // Blocks the event loop, so that nothing is read while clamd answers and hangs up.
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
      }
    }
    t.same(await scanner.scan(cutWhileWriting()), { kind: 'unscannable', limit: 'StreamMaxLength' });
  },
);

/** A scanner that reaches clamd through `relay`, which gets each connection once its command is known. */
async function scannerBehind(t, relay) {
  const server = createServer({ allowHalfOpen: true }, (socket) =>
    socket
      .on('error', () => {})
      .once('data', (first) => {
        socket.pause().unshift(first);
        relay(socket, String(first), () => pipeline(socket, connect(port, LOOPBACK), socket, () => {}));
      }),
  );
  await once(server.listen(0, LOOPBACK), 'listening');
  t.teardown(() => server.close());
  return new Scanner(LOOPBACK, server.address().port);
}

await t.test('a stream within the limit that is cut is an outage', async (t) => {
  let connections = 0;
  const cut = await scannerBehind(t, (socket, _, pass) => (connections++ === 0 ? socket.resetAndDestroy() : pass()));
  t.type(await cut.scan([Buffer.alloc(MB)]).catch((error) => error), Unavailable);
  t.equal(connections, 2, 'clamd was asked about the length');
});

await t.test('a clamd that leaves pings unanswered is alive while other scans end, and else away', async (t) => {
  let pings = 0;
  const noPongs = (socket, command, pass) =>
    command.startsWith('zPING') ? socket.resume().on('end', () => socket.end()) : pass();
  const silent = await scannerBehind(t, noPongs);
  const busy = await scannerBehind(t, (socket, command, pass) => {
    if (command.startsWith('zPING')) pings += 1;
    noPongs(socket, command, pass);
  });
  const done = Promise.withResolvers();
  async function* slow() {
    yield Buffer.alloc(10);
    await done.promise;
  }
  const [kept, lost] = [busy, silent].map((scanner) => scanner.scan(slow()).catch((error) => error));
  // The second ping follows only if the first has been given up on.
  await until(async () => (await busy.scan([Buffer.alloc(10)])) && pings > 1, { seconds: 20 });
  t.type(await lost, Unavailable);
  done.resolve();
  t.same(await kept, { kind: 'clean' });
});
