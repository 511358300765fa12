import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import t from 'tap';
import { isRangeList, mayConnect } from './outbound-addresses.ts';
import { Outbound } from './outbound.ts';

const ALL_ON = { allowImports: true, allowExports: true, allowWebhooks: true, allowFetchLinks: true };
const LIMITS = { seconds: 20, maxBytes: 1000 };
const outbound = new Outbound({ ...ALL_ON, outboundAllow: '127.0.0.1/32' });

async function serve(t, host, handle) {
  const server = createServer(handle).listen(0, host);
  await once(server, 'listening');
  const served = { url: `http://${host}:${server.address().port}`, connections: 0 };
  server.on('connection', () => served.connections++);
  t.teardown(() => server.close().closeAllConnections());
  return served;
}

const fetchText = async (url, headers, limits) =>
  text((await outbound.get('import', { url, headers }, { ...LIMITS, ...limits })).body);
const redirect = (response, location) => response.writeHead(302, { location }).end();

t.test('only public addresses and allowed ranges pass', async (t) => {
  const inner = `0.0.0.0 10.0.0.1 100.64.0.1 127.0.0.1 169.254.0.1 172.16.0.1 192.168.0.1 192.0.0.1 198.18.0.1 224.0.0.1
    240.0.0.1 255.255.255.255 168.63.129.16 :: ::1 ::a00:1 ::ffff:10.0.0.1 ::ffff:7f00:1 64:ff9b::a00:1 64:ff9b:1::1
    2002:a00:1:: 2001::1 2001:db8::1 fc00::1 fd00::1 fe80::1 fe80::1%eth0 fec0::1 ff02::1 nonsense`;
  for (const address of inner.split(/\s+/)) t.notOk(mayConnect(address, []), address);
  for (const address of ['8.8.8.8', '172.32.0.1', '2606:4700::1', '::ffff:8.8.8.8', '64:ff9b::808:808'])
    t.ok(mayConnect(address, []), address);
  const judged = ['10.1.2.3', '::ffff:10.1.2.3', 'fd00::5', '10.2.0.1'].map((address) =>
    mayConnect(address, ['10.1.0.0/16', 'fd00::/8']),
  );
  t.same(judged, [true, true, true, false]);
  t.same(['10.0.0.0/8, fd00::/8', '10.0.0.1', '10.1/16', '10.0.0.0/33'].map(isRangeList), [true, false, false, false]);
});

t.test('a refused address gets no connection, however it is reached', async (t) => {
  const refused = await serve(t, '127.0.0.2', (_, response) => response.end());
  const allowed = await serve(t, '127.0.0.1', (_, response) => redirect(response, refused.url));
  const spelt = ['2130706434', '0x7f.2', '[::ffff:127.0.0.2]'].map((host) => refused.url.replace('127.0.0.2', host));
  for (const url of [refused.url, ...spelt, allowed.url]) await t.rejects(fetchText(url), { kind: 'refused' }, url);
  t.equal(refused.connections, 0);
});

t.test('a name is judged by its addresses', async (t) => {
  const server = await serve(t, '127.0.0.1', (_, response) => response.end('here'));
  const url = server.url.replace('127.0.0.1', 'localhost');
  await t.rejects(new Outbound(ALL_ON).get('import', { url }, LIMITS), { kind: 'refused' });
  t.equal(server.connections, 0);
  t.equal(await fetchText(url), 'here');
});

t.test('the check names what is wrong', async (t) => {
  const url = 'http://127.0.0.1/';
  t.throws(() => outbound.check('import', { url: 'ftp://127.0.0.1/' }), { kind: 'refused' });
  t.throws(() => outbound.check('import', { url: 'report.pdf' }), { kind: 'invalid' });
  for (const headers of [{ Host: 'a' }, { 'a b': 'c' }, { a: 'b\r\nc: d' }])
    t.throws(() => outbound.check('export', { url, headers }), { kind: 'invalid' });
  t.throws(() => new Outbound({ ...ALL_ON, allowExports: false }).check('export', { url }), /turned off exports/);
});

t.test('headers follow a redirect only within their origin', async (t) => {
  const echo = ({ headers }, response) => response.end(`${headers['x-token']} ${headers.authorization}`);
  const other = await serve(t, '127.0.0.1', echo);
  const first = await serve(t, '127.0.0.1', (request, response) => {
    const location = { '/near': '/echo', '/far': other.url, '/circle': '/circle' }[request.url];
    return location ? redirect(response, location) : echo(request, response);
  });
  const url = first.url.replace('//', '//me:p%40ss@');
  t.equal(await fetchText(`${url}/near`, { 'X-Token': 'a' }), `a Basic ${btoa('me:p@ss')}`);
  t.equal(await fetchText(`${url}/far`, { 'X-Token': 'a' }), 'undefined undefined');
  await t.rejects(fetchText(`${url}/circle`), /redirected more than 5 times/);
  t.equal(await outbound.send('webhook', { url: `${url}/near` }, { ...LIMITS, method: 'POST', body: '' }), 302);
});

t.test('an answer that is too long, cut short or endless fails', async (t) => {
  const { url } = await serve(t, '127.0.0.1', (request, response) => {
    if (request.url === '/announced') response.writeHead(200, { 'content-length': 5000 }).write('a');
    if (request.url === '/unannounced') response.write('a'.repeat(5000));
    if (request.url === '/short') response.writeHead(200, { 'content-length': 9 }).write('a', () => response.destroy());
    if (request.url === '/endless') response.write('a');
  });
  await t.rejects(fetchText(`${url}/announced`), { kind: 'too_large' });
  await t.rejects(fetchText(`${url}/unannounced`), { kind: 'too_large' });
  await t.rejects(fetchText(`${url}/short`), { kind: 'failed' });
  for (const path of ['endless', 'silent'])
    await t.rejects(fetchText(`${url}/${path}`, {}, { seconds: 0.2 }), /took longer/);
});
