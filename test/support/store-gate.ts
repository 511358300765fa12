/** Lies between the workers and the real store, so that a test can stop a conversion in the middle of its attempt. */
import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { LOOPBACK, urlOf } from '../../cli/stack/ports.ts';
import { startStack } from './stack.ts';
import { until } from './until.ts';

/** As `startStack`, with a `gate`. It holds whole bodies, so it is for small files. */
export async function startGatedStack(t, { settings, ...options } = {}) {
  let held;
  const server = createServer(async (request, response) => {
    try {
      const { method, url: path, headers } = request;
      const body = await buffer(request);
      if (held && method === 'PUT') await new Promise((pass) => held.push({ path, pass }));
      // The Host header stays, as the signature covers it.
      const onward = forward({ host: LOOPBACK, port: stack.ports.s3, method, path, headers, agent: false });
      const [answer] = await once(onward.on('error', () => {}).end(body), 'response');
      await pipeline(answer, response.writeHead(answer.statusCode, answer.headers));
    } catch {
      response.destroy();
    }
  });
  await once(server.listen(0, LOOPBACK).unref(), 'listening');
  const s3WorkerEndpoint = urlOf(server.address().port);
  const stack = await startStack(t, { ...options, settings: { ...settings, s3WorkerEndpoint } });

  const gate = {
    /** From now on, keeps back every upload of an output. */
    hold() {
      held ??= [];
    },
    /** Waits for the upload of a conversion's output, named as `ID` or as `ID/ATTEMPT`. */
    reached: (text) => until(() => held.some(({ path }) => path.includes(text)), { what: `the output of ${text}` }),
    /** Passes on what was kept back, even if its worker has died since. */
    release() {
      for (const { pass } of held ?? []) pass();
      held = undefined;
    },
  };
  return { ...stack, gate };
}
