/** The client against a server that prefers HTTP/2, as an API server does. */
import { once } from 'node:events';
import { createSecureServer } from 'node:http2';
import { join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { Kube } from './client.ts';

const { stdout: pem } =
  await execa`openssl req -x509 -newkey ed25519 -noenc -keyout - -subj /CN=kube -addext subjectAltName=IP:127.0.0.1`;
const server = createSecureServer({ key: pem, cert: pem, allowHTTP1: true }).listen(0, '127.0.0.1');
await once(server, 'listening');

const sockets = [];
const dead = new Set();
server.on('secureConnection', (socket) => sockets.push(socket));
server.on('request', ({ socket: { remotePort }, headers }, response) => {
  if (!dead.has(remotePort)) response.end(JSON.stringify({ port: remotePort, authorization: headers.authorization }));
});
t.teardown(() => {
  server.close();
  for (const socket of sockets) socket.destroy();
});

const cluster = { server: `https://127.0.0.1:${server.address().port}`, 'certificate-authority-data': btoa(pem) };
const config = {
  clusters: [{ name: 'test', cluster }],
  users: [{ name: 'test', user: { token: 'secret' } }],
  contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
  'current-context': 'test',
};
process.env.KUBECONFIG = join(t.testdir({ config: JSON.stringify(config) }), 'config');
const kube = new Kube('remold');

t.test('requests carry the credentials, and share connections', async (t) => {
  const answers = [];
  while (answers.length < 10) answers.push(await kube.send('GET', '/'));
  t.has(answers[0], { authorization: 'Bearer secret' });
  t.ok(sockets.length <= 2, `${sockets.length} connections`);
});

t.test('a connection that has gone dead costs one request', async (t) => {
  for (const { remotePort } of sockets) dead.add(remotePort);
  for (const _ of dead) await t.rejects(kube.send('GET', '/', undefined, 500), /Kubernetes is unavailable/);
  t.notOk(dead.has((await kube.send('GET', '/')).port));
});
