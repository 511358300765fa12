import { hash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { execa } from 'execa';
import t from 'tap';
import { LARGE_READS, release } from './large-reads.ts';

const BODIES = [0, 1, 70_000, 3_000_001, 5_000_000].map((size) => randomBytes(size));
const digestOf = (bytes) => hash('sha256', bytes);

/** The key and the certificate in one text. */
const { stdout: pem } =
  await execa`openssl req -x509 -newkey ed25519 -noenc -keyout - -subj /CN=store -addext subjectAltName=IP:127.0.0.1`;

for (const [name, protocol] of Object.entries({ http, https })) {
  await t.test(`over ${name}, slow readers side by side each get their own bytes`, async (t) => {
    await using server = protocol.createServer({ key: pem, cert: pem }).listen(0, '127.0.0.1');
    server.on('request', (request, response) => response.end(BODIES[request.url.slice(1)]));
    let connections = 0;
    server.on('connection', () => (connections += 1));
    await once(server, 'listening');
    const agent = new protocol.Agent({ keepAlive: true, ca: pem, ...LARGE_READS });

    async function download(index) {
      const request = protocol.get(`${name}://127.0.0.1:${server.address().port}/${index}`, { agent });
      const [response] = await once(request, 'response');
      const chunks = [];
      for await (const chunk of response) chunks.push(await nextTurn(chunk));
      return digestOf(Buffer.concat(chunks));
    }

    const downloadAll = () => Promise.all(BODIES.map((_, index) => download(index)));
    t.same(await downloadAll(), BODIES.map(digestOf));
    t.same(await downloadAll(), BODIES.map(digestOf), 'and again');
    t.equal(connections, BODIES.length, 'on the same connections');
  });
}

await t.test('release empties a chunk, but never one that shares its memory', async (t) => {
  const [own, shared] = [Buffer.alloc(10_000, 1), Buffer.alloc(10_000, 2)];
  release(own);
  release(shared.subarray(0, 9999));
  t.equal(own.length, 0);
  t.same(shared, Buffer.alloc(10_000, 2));
});
