/** Stands in for a Kubernetes Service, whose one address leads to replicas that come and go. */
import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { LOOPBACK, urlOf } from '../../cli/stack/ports.ts';

/** Each call goes to the next of `ports`, which the caller keeps current. */
export async function startService() {
  const ports = new Set();
  let calls = 0;
  const server = createServer(async (request, response) => {
    if (ports.size === 0) return response.destroy();
    const { method, url: path, headers } = request;
    const port = [...ports][calls++ % ports.size];
    const onward = forward({ host: LOOPBACK, port, method, path, headers, agent: false }).on('error', () => {});
    // A long poll must see that its caller has left.
    response.once('close', () => onward.destroy());
    try {
      const [answer] = await once(request.pipe(onward), 'response');
      await pipeline(answer, response.writeHead(answer.statusCode, answer.headers));
    } catch {
      response.destroy();
    }
  });
  await once(server.listen(0, LOOPBACK).unref(), 'listening');
  return { url: urlOf(server.address().port), ports };
}
