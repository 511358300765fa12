/** Finds a block of free loopback ports. */
import { randomInt } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer, type ListenOptions, type Server } from 'node:net';

export const LOOPBACK = '127.0.0.1';

/** A port's number is its place in this list, so new names go last. */
const PORT_NAMES = [
  'api',
  'admin',
  'gateway',
  'metrics',
  'kubernetes',
  'etcd',
  'etcdPeer',
  'mongod',
  'valkey',
  'clamd',
  's3',
  's3Grpc',
  'master',
  'masterGrpc',
  'volume',
  'volumeGrpc',
  'filer',
  'filerGrpc',
] as const;
export type Ports = Record<(typeof PORT_NAMES)[number], number>;

const BLOCK_SIZE = 25;
const LOWEST_PORT = 10_000;

export function urlOf(port: number): string {
  return `http://${LOOPBACK}:${port}`;
}

/** A listener that serves as a lock, since the kernel frees it however its process ends. Undefined if taken. */
export function occupy(address: ListenOptions): Promise<Server | undefined> {
  return new Promise((resolve, reject) => {
    const server = createServer((socket) => socket.destroy()).unref();
    server.once('error', (error: NodeJS.ErrnoException) =>
      error.code === 'EADDRINUSE' ? resolve(undefined) : reject(error),
    );
    server.listen(address, () => resolve(server));
  });
}

/** Takes the former block if it is free, else any. No other stack takes it until `lock` is closed. */
export async function claimPorts(former?: Ports): Promise<{ ports: Ports; lock: Server }> {
  const blocks = candidateBlocks();
  const start = randomInt(blocks.length);
  for (const first of [...(former ? [former.api] : []), ...blocks.slice(start), ...blocks.slice(0, start)]) {
    const lock = await occupy({ host: LOOPBACK, port: first + BLOCK_SIZE - 1 });
    if (!lock) continue;
    const ports = Object.fromEntries(PORT_NAMES.map((name, index) => [name, first + index])) as Ports;
    if ((await Promise.all(Object.values(ports).map(isFree))).every(Boolean)) return { ports, lock };
    lock.close();
  }
  throw new Error(`There are no ${BLOCK_SIZE} free ports in a row on ${LOOPBACK}.`);
}

/** An outgoing connection could take an ephemeral port from a server while it restarts. */
function candidateBlocks(): number[] {
  const [low = 0, high = 0] = readFileSync('/proc/sys/net/ipv4/ip_local_port_range', 'utf8').split(/\s+/).map(Number);
  const length = Math.floor((65_536 - LOWEST_PORT) / BLOCK_SIZE);
  const all = Array.from({ length }, (_, index) => LOWEST_PORT + index * BLOCK_SIZE);
  const safe = all.filter((first) => first + BLOCK_SIZE <= low || first > high);
  return safe.length > 0 ? safe : all;
}

async function isFree(port: number): Promise<boolean> {
  const server = await occupy({ host: LOOPBACK, port });
  await server?.[Symbol.asyncDispose]();
  return server !== undefined;
}
