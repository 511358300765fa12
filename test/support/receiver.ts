/** A client's own server, for webhooks and exports. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { until } from './until.ts';

/**
 * Keeps each call that arrives whole. `answer` gives its status, and may take its time.
 * `t` may be undefined; call `close()` then.
 */
export async function startReceiver(t, answer = async (_call) => 204) {
  const calls = [];
  const server = createServer(async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    if (!body) return;
    const call = { method: request.method, path: request.url, headers: request.headers, body, at: Date.now() };
    calls.push(call);
    response.writeHead(await answer(call), { location: '/elsewhere' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  t?.teardown(close);
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    calls,
    close,
    /** Waits for so many calls, and gives all. */
    received: (count) => until(() => calls.length >= count && calls, { what: `${count} calls` }),
  };
}

/** The event of a call, as the Standard Webhooks project's library reads it. Throws unless it verifies. */
export function verified({ body, headers }, secret) {
  return new Webhook(secret).verify(body, headers);
}

/** Adds a webhook for a client of /v2, and gives it with its secret. */
export async function addWebhook(client, url, events) {
  const { status, text, body } = await client.send('POST', '/webhooks', { url, events });
  if (status !== 201) throw new Error(text);
  return body;
}
