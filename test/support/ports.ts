import { once } from 'node:events';
import { createServer } from 'node:net';
import { LOOPBACK } from '../../cli/stack/ports.ts';

export async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, LOOPBACK));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => server[Symbol.asyncDispose]()));
  return ports;
}
