import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import t from 'tap';
import { listen } from './program.ts';

t.test('a body that stalls is given up on, while an answer may take longer', async (t) => {
  const release = Promise.withResolvers();
  const server = await listen((_request, response) => release.promise.then(() => response.end('late')), '127.0.0.1', 0);
  t.teardown(() => server.close().closeAllConnections());
  const { port } = server.address();
  const poll = fetch(`http://127.0.0.1:${port}`, { method: 'POST', body: '{}' });
  await new Promise((resolve) => server.once('request', resolve));

  const stalled = connect({ host: '127.0.0.1', port, signal: AbortSignal.timeout(25_000) });
  stalled.write('POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 100\r\n\r\n{"a":');
  t.match(await text(stalled), /^HTTP\/1.1 408 /);
  release.resolve();
  t.equal(await (await poll).text(), 'late');
});
