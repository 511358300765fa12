/** A worker's own client calls the gateway, which calls the test's server. */
import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import t from 'tap';
import { Interruption } from '../../converter-image/engine.ts';
import { Dismissed, Gateway } from '../../converter-image/gateway.ts';
import { linkFetcher } from '../../converter-image/links.ts';
import { Outbound } from '../../core/outbound.ts';
import { scratch } from '../../test/support/engine.ts';
import { serve } from '../../test/support/source.ts';
import { TOKEN_AUDIENCE } from '../job-template.ts';
import { createGateway } from './app.ts';
import { FOR_AN_ATTEMPT } from './links.ts';

const extra = { 'authentication.kubernetes.io/pod-name': ['job-abcde'], 'authentication.kubernetes.io/pod-uid': ['1'] };
const user = { username: 'system:serviceaccount:remold:worker', extra };
const directory = await scratch(t);
const tokenFile = join(directory, 'token');
await writeFile(tokenFile, 'token');

let calls = 0;
const site = await serve(t, {
  '/small': (response) => response.end(`Call ${++calls}`),
  '/large': (response) => response.end(Buffer.alloc(24e6)),
  '/huge': (response) => response.writeHead(200, { 'content-length': 3e9 }).write('x'),
  '/unmeasured': (response) => response.write(Buffer.alloc(26e6), () => response.end()),
  '/short': (response) => response.writeHead(200, { 'content-length': 9 }).write('x', () => response.destroy()),
});

function fetcherAt(url, attempt = 1) {
  const context = { directory, signal: AbortSignal.timeout(120_000) };
  return linkFetcher(new Gateway(url, tokenFile), { conversionId: 'cnv-1', attempt }, context);
}

async function start(t, { params = { fetch_links: true }, allowFetchLinks = true, attempt } = {}) {
  const settings = { workerServiceAccount: 'worker', outboundAllow: '127.0.0.1/32', allowFetchLinks };
  const attempts = [{ number: 1, pod: { uid: '1' } }];
  const record = { accountId: 'acc-1', status: 'processing', active: true, resolved: { params }, attempts };
  const status = { authenticated: true, audiences: [TOKEN_AUDIENCE], user };
  const services = {
    settings,
    outbound: new Outbound(settings),
    kube: { namespace: 'remold', send: async () => ({ status }) },
    database: { conversions: { findOne: async () => record } },
  };
  const server = createGateway(services, new AbortController().signal).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.teardown(() => server.close().closeAllConnections());
  return fetcherAt(`http://127.0.0.1:${server.address().port}`, attempt);
}

t.test('only a running attempt with the option may fetch, and only where the operator allows it', async (t) => {
  const attempt = async (setup) => (await start(t, setup))(`${site}/small`);
  await t.rejects(attempt({ params: {} }), { code: 'invalid_option', message: /did not ask/ });
  await t.rejects(attempt({ allowFetchLinks: false }), { code: 'invalid_option', message: /operator has turned off/ });
  t.ok((await attempt({ attempt: 2 }).catch((error) => error)) instanceof Dismissed);
  t.equal(await readFile((await attempt({})).path, 'utf8'), 'Call 1');
});

t.test('a link that is refused, too large or cut short is missing, with its cause', async (t) => {
  const fetchLink = await start(t);
  t.match(await fetchLink('http://127.0.0.2/'), { reason: /not public/ });
  t.match(await fetchLink(`${site}/huge`), { reason: /longer than/ });
  t.match(await fetchLink(`${site}/unmeasured`), { reason: /larger than/ });
  t.match(await fetchLink(`${site}/short`), { reason: /broke off|too early|announced/ });
});

t.test('an attempt has a bound on its links and on its bytes', async (t) => {
  for (const [path, count] of [
    ['/small', FOR_AN_ATTEMPT.links],
    ['/large', 4],
  ]) {
    const fetchLink = await start(t);
    let fetched = 0;
    while ((await fetchLink(site + path)).path) fetched += 1;
    t.equal(fetched, count);
    t.match(await fetchLink(`${site}/small`), { reason: /A page may fetch/ });
  }
});

t.test('a gateway without the route costs the attempt, and never the links', async (t) => {
  const older = await serve(t, { '/link': (response) => response.writeHead(404).end('Cannot POST /link') });
  t.ok((await fetcherAt(older)(`${site}/small`).catch((error) => error)) instanceof Interruption);
});
