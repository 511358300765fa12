/** One attempt of a worker, against a loopback server that stands for both the gateway and the object store. */
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { runAttempt } from '../../converter-image/attempt.ts';
import { Gateway } from '../../converter-image/gateway.ts';
import { FORMATS } from '../../core/catalog/formats.ts';
import { planConversion } from '../../core/catalog/plan.ts';
import { DEFAULT_LIMITS } from '../../core/worker-protocol.ts';

/** Gives the attempt's result, with the bytes that were uploaded as `stored`. `refusal` is the store's answer to them. */
export async function attempt(engine, directory, { bytes, source, target, preset, refusal = [200, ''] }) {
  let stored;
  await using server = createServer(async (request, response) => {
    const body = await buffer(request);
    if (request.method === 'GET') return response.end(bytes);
    if (request.method === 'POST') return response.end(JSON.stringify({ url, contentType: FORMATS[target].mime }));
    stored = body;
    response.writeHead(refusal[0]).end(refusal[1]);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const assignment = {
    conversionId: 'lone',
    attempt: 1,
    input: { url, mime: FORMATS[source].mime, size: bytes.length, sha256: hash('sha256', bytes) },
    target,
    preset,
    options: {},
    limits: DEFAULT_LIMITS,
    timeoutSeconds: 300,
    heartbeatSeconds: 300,
    patienceSeconds: 0,
  };
  const gateway = new Gateway(url, '/dev/null');
  const { className } = planConversion({ sourceMime: FORMATS[source].mime, target, preset });
  const workplace = { className, engine, gateway, threads: 2, terminated: new AbortController().signal };
  return { ...(await runAttempt(workplace, assignment, directory)), stored };
}
