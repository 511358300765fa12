/** A worker against a gateway that fails. */
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { copyFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import t from 'tap';
import { DEFAULT_LIMITS } from '../core/worker-protocol.ts';
import { Gateway } from './gateway.ts';
import { serve } from './serve.ts';

const INPUT = 'bytes';
const tokenFile = join(t.testdir({ token: 'token' }), 'token');
const engine = { convert: ({ input, output }) => copyFile(input, output) };

function assignmentAt(url) {
  return {
    conversionId: 'cnv-1',
    attempt: 1,
    requestId: 'request-1',
    input: { url: `${url}/input`, mime: 'image/png', size: INPUT.length, sha256: hash('sha256', INPUT) },
    target: 'webp',
    preset: 'web',
    options: {},
    preserveMetadata: false,
    limits: DEFAULT_LIMITS,
    timeoutSeconds: 600,
    heartbeatSeconds: 600,
    patienceSeconds: 600,
    reusable: false,
  };
}

/** Serves one conversion, while the first `times` calls of `path` get `status`. */
async function serveWhile(path, status, times = Infinity) {
  const results = [];
  await using server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const answers = {
    '/assignment': { action: 'convert', assignment: assignmentAt(url) },
    '/output': { url: `${url}/store`, contentType: 'image/webp' },
  };
  let failures = 0;
  server.on('request', async (request, response) => {
    const body = await text(request);
    if (request.url === path && failures++ < times) return response.writeHead(status).end();
    if (request.url === '/result') results.push(JSON.parse(body).result);
    return response.end(request.url === '/input' ? INPUT : JSON.stringify(answers[request.url] ?? {}));
  });
  const gateway = new Gateway(url, tokenFile);
  return {
    ending: await serve({ className: 'image', engine, gateway, threads: 1, terminated: new AbortController().signal }),
    results,
  };
}

const completed = { ending: 'done', results: [{ outcome: 'completed' }] };
const interrupted = {
  ending: 'abandoned',
  results: [{ outcome: 'interrupted', reason: /answered \/output with 500/ }],
};

t.test('only an outage is waited out', (t) =>
  Promise.all([
    t.resolveMatch(serveWhile('/result', 503, 10), completed, 'a 503 is repeated for as long as it takes'),
    t.resolveMatch(serveWhile('/result', 500, 2), completed, 'a 500 is repeated a few times'),
    t.rejects(serveWhile('/assignment', 500), /answered \/assignment with 500/, 'then a worker without work exits'),
    t.resolveMatch(serveWhile('/output', 500), interrupted, 'one at work gives up its attempt'),
    t.resolveMatch(serveWhile('/result', 500), { ending: 'abandoned' }, 'and one that cannot report exits'),
  ]),
);
