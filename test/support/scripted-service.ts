/** A stand-in for the API and the store, for the faults that real ones do not show on demand. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

export const json = (status, body, headers) => (response) =>
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));

export const refuse = (status, code, { details, ...headers } = {}) =>
  json(status, { error: { code, message: `It is ${code}.`, details } }, { 'x-request-id': 'r1', ...headers });

export const drop = (response) => response.destroy();

/** `script(origin)` gives the answers of each `METHOD /path` in turn. The last one repeats. */
export async function scriptedService(t, script) {
  const calls = [];
  const server = createServer(async (request, response) => {
    const route = `${request.method} ${request.url.split('?')[0]}`;
    const body = await buffer(request).catch(() => undefined);
    if (!body) return;
    const call = { route, url: request.url, headers: request.headers, body };
    calls.push(call);
    const answers = routes[route] ?? [refuse(404, 'not_found')];
    (answers.length > 1 ? answers.shift() : answers[0])(response, call);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  const routes = script(url);
  return { url, calls, callsTo: (route) => calls.filter((call) => call.route === route) };
}
