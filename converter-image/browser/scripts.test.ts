import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import t from 'tap';
import { layBait } from '../../test/support/bait.ts';
import { insidesOf, textOf } from '../../test/support/document-judges.ts';
import { useEngine } from '../../test/support/engine.ts';
import { startEngine } from './index.ts';

const { examine, home } = await useEngine(t, startEngine, { classes: ['browser'] });
const print = (html, scripts = true, more = {}) =>
  examine(Buffer.from(html), 'html', 'pdf', { options: { scripts }, ...more });
const messagesOf = ({ warnings }) => warnings.map(({ message }) => message).join(' ');

t.test('scripts run only when asked for, also those that wait', async (t) => {
  const page = `<p>Before</p><script>alert('Hello'); setTimeout(() => document.body.append('After'), 2000)</script>`;
  const [off, on] = [await print(page, false), await print(page)];
  t.same([textOf(off.path), off.codes], ['Before', ['content_omitted']]);
  t.same([textOf(on.path), on.codes], ['Before After', []]);
  t.match((await print('<p>Text<script>drawChart()</script>')).warnings, [{ message: 'drawChart is not defined' }]);
  t.match((await print('<p>Text<script>setTimeout(() => late(), 2500)</script>')).warnings, [
    { message: 'late is not' },
  ]);
});

t.test('a page that never settles ends at the deadline, and the next one converts', async (t) => {
  const { convert } = await useEngine(t, (setup) => startEngine(setup, 2), { classes: ['browser'] });
  for (const script of ['for (;;);', 'setInterval(() => document.body.append("."), 20)']) {
    const page = Buffer.from(`<p>Text<script>${script}</script>`);
    await t.rejects(convert(page, 'html', 'pdf', { options: { scripts: true } }), { code: 'timeout', message: /2 s/ });
  }
  t.equal(textOf(await convert(Buffer.from('<p>Next'), 'html', 'pdf')), 'Next');
});

t.test('a cancel ends a busy page', async (t) => {
  const signal = AbortSignal.timeout(1000);
  await t.rejects(print('<script>for (;;);</script>', true, { signal }), { name: 'TimeoutError' });
});

t.test('tags and styles open no address and no file', async (t) => {
  const { url, file, marker, requests } = await layBait(t);
  for (const scripts of [false, true]) {
    const links = (
      to,
    ) => `<link rel="stylesheet" href="${to}"><style>@import "${to}"; p { background: url(${to}) }</style>
<img src="${to}"><iframe src="${to}"></iframe><object data="${to}"></object><script src="${to}"></script>
<link rel="prefetch" href="${to}"><svg><image href="${to}"/></svg>`;
    const page = `<p>Text</p>${[`${url}/a`, `file://${file}`, file].map(links).join('')}
<meta http-equiv="refresh" content="0; ${url}/next">`;
    const result = await print(page, scripts);
    t.match(textOf(result.path), /^Text/);
    t.notMatch(insidesOf(result.path), marker);
    t.match(messagesOf(result), `${url}/a`);
  }
  t.match((await print(`<p>Text<img src="file://${file}">`, false)).warnings, [
    { code: 'links_not_fetched', message: 'marker.txt' },
  ]);
  t.same(requests, []);
});

t.test('scripts, sockets and workers reach nothing', async (t) => {
  const { file, marker } = await layBait(t);
  let contacts = 0;
  const tcp = createServer((socket) => socket.destroy()).on('connection', () => contacts++);
  const udp = createSocket('udp4').on('message', () => contacts++);
  await Promise.all([once(tcp.listen(0, '127.0.0.1'), 'listening'), once(udp.bind(0, '127.0.0.1'), 'listening')]);
  t.teardown(() => [tcp.close(), udp.close()]);
  const [host, stun] = [tcp, udp].map((server) => `127.0.0.1:${server.address().port}`);
  const result = await print(`<link rel="preconnect" href="http://${host}"><p>Text</p><script>
const show = (text) => document.body.append(text + ' ');
const get = (address) => fetch(address).then((answer) => answer.text()).catch(() => 'refused');
get('http://${host}/fetch').then(show);
get('file://${file}').then(show);
new WebSocket('ws://${host}/socket').onerror = () => show('refused');
navigator.sendBeacon('http://${host}/beacon');
window.open('http://${host}/window');
const inWorker = (code) => URL.createObjectURL(new Blob(['(' + get + ')("http://${host}/worker").then(' + code + ')']));
new Worker(inWorker('postMessage')).onmessage = ({ data }) => show(data);
new SharedWorker(inWorker(''));
const turn = { urls: 'turn:${host}?transport=tcp', username: 'a', credential: 'b' };
const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:${stun}' }, turn] });
peer.createDataChannel('');
peer.setLocalDescription();
// The page keeps changing until all four have their answer.
const waiting = setInterval(() => document.body.innerText.split('refused').length > 4 ? clearInterval(waiting) : show(''), 50);
</script>`);
  t.equal(textOf(result.path), 'Text refused refused refused refused');
  t.notMatch(insidesOf(result.path), marker);
  t.match(messagesOf(result), /are missing.*\/fetch/);
  t.equal(contacts, 0);
});

t.test('a page that goes elsewhere is printed as it stands', async (t) => {
  const { url, requests } = await layBait(t);
  for (const script of [`location = '${url}'`, 'location.reload()', 'location = "about:blank"']) {
    const { path, codes } = await print(`<script>${script}</script><p>Text`);
    t.same([textOf(path), codes], ['Text', ['links_not_fetched']], script);
  }
  const { path } = await print('<meta http-equiv="refresh" content="0; about:blank"><p>Text', false);
  t.equal(textOf(path), 'Text');
  t.same(requests, []);
});

t.test('one conversion leaves nothing for the next', async (t) => {
  const page = `<body><script>
document.write('Found:' + [localStorage.note, sessionStorage.note, document.cookie, window.name].join(''));
localStorage.note = sessionStorage.note = window.name = 'leftover'; document.cookie = 'note=leftover; max-age=999';
</script>`;
  for (const round of [1, 2]) t.equal(textOf((await print(page)).path), 'Found:', `round ${round}`);
  const files = (await readdir(home, { recursive: true, withFileTypes: true })).filter((entry) => entry.isFile());
  for (const { parentPath, name } of files) t.notMatch(await readFile(join(parentPath, name), 'latin1'), 'leftover');
});
