import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { scratch } from './engine.ts';

/** A loopback server and a marker file for an input to refer to. An engine must open neither. */
export async function layBait(t) {
  const marker = `MARKER${randomUUID().replaceAll('-', '')}`;
  const directory = await scratch(t);
  const file = join(directory, 'marker.txt');
  await writeFile(file, marker);
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.end(marker);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests, marker, file, directory };
}
