import { readFileSync } from 'node:fs';
import t from 'tap';
import { claimPorts, LOOPBACK, occupy } from './ports.ts';

t.test('stacks that start at once get different ports, none of them ephemeral', async (t) => {
  const first = await claimPorts();
  const claims = [first, ...(await Promise.all([1, 2, 3].map(() => claimPorts(first.ports))))];
  for (const { lock } of claims) lock.close();
  const ports = claims.flatMap((claim) => Object.values(claim.ports));
  t.equal(new Set(ports).size, ports.length);
  const [low, high] = readFileSync('/proc/sys/net/ipv4/ip_local_port_range', 'utf8').split(/\s+/).map(Number);
  t.same(
    ports.filter((port) => port >= low && port <= high),
    [],
  );
});

t.test('the former ports are kept while they are free, and given up when one is taken', async (t) => {
  const first = await claimPorts();
  await first.lock[Symbol.asyncDispose]();
  const second = await claimPorts(first.ports);
  t.same(second.ports, first.ports);

  const stranger = await occupy({ host: LOOPBACK, port: first.ports.mongod });
  await second.lock[Symbol.asyncDispose]();
  const third = await claimPorts(first.ports);
  t.not(third.ports.mongod, first.ports.mongod);
  stranger.close();
  third.lock.close();
});
