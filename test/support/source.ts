import { once } from 'node:events';
import { createServer } from 'node:http';

/** A client's own server, to import from. Each route gets the response and the request. Gives its address. */
export async function serve(t, routes) {
  const server = createServer((request, response) => routes[request.url.split('?')[0]](response, request));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
