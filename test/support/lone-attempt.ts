/** One attempt of a worker, against a loopback server that stands for both the gateway and the object store. */
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { runAttempt } from '../../converter-image/attempt.ts';
import { Gateway } from '../../converter-image/gateway.ts';
import { FORMATS } from '../../core/catalog/formats.ts';
import { planConversion } from '../../core/catalog/plan.ts';
import { newConversion } from '../../core/records/conversions.ts';
import { DEFAULT_LIMITS } from '../../core/worker-protocol.ts';

/**
 * Gives the attempt's result, with the bytes that were uploaded as `stored`. `refusal` is the store's answer to them.
 * A `record` says what to convert in the place of `source`, `target` and `preset`.
 */
export async function attempt(engine, directory, { bytes, source, target, preset, record, refusal = [200, ''] }) {
  const { input, resolved, ...wish } = record ?? recordFor(source, target, preset);
  let stored;
  await using server = createServer(async (request, response) => {
    const body = await buffer(request);
    if (request.method === 'GET') return response.end(bytes);
    if (request.method === 'POST') return response.end(JSON.stringify({ url, contentType: resolved.targetMime }));
    stored = body;
    response.writeHead(refusal[0]).end(refusal[1]);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const assignment = {
    conversionId: 'lone',
    attempt: 1,
    input: { url, name: input.name, mime: input.mime, size: bytes.length, sha256: hash('sha256', bytes) },
    target: wish.target,
    preset: wish.preset,
    options: wish.options,
    resolved,
    limits: DEFAULT_LIMITS,
    timeoutSeconds: 300,
    heartbeatSeconds: 300,
    patienceSeconds: 0,
  };
  const gateway = new Gateway(url, '/dev/null');
  const workplace = {
    className: resolved.className,
    engine,
    gateway,
    threads: 2,
    terminated: new AbortController().signal,
  };
  return { ...(await runAttempt(workplace, assignment, directory)), stored };
}

function recordFor(source, target, preset) {
  const { mime } = FORMATS[source];
  return newConversion({ account: {}, file: { mime }, plan: planConversion({ sourceMime: mime, target, preset }) });
}
