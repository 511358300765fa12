import { join } from 'node:path';
import { type Stack, writePrivate } from '../home.ts';
import { LOOPBACK } from '../ports.ts';
import { run, type Server } from '../programs.ts';
import { pongs } from './probes.ts';

export const valkey: Server = {
  name: 'valkey',
  isReady: ({ ports, secrets }) => pongs(ports.valkey, `AUTH ${secrets.valkeyPassword}\r\nPING\r\nQUIT\r\n`),
};

export function redisUrl({ ports, secrets }: Stack): string {
  return `redis://:${secrets.valkeyPassword}@${LOOPBACK}:${ports.valkey}`;
}

export function startValkey(stack: Stack): Promise<void> {
  const lines = [
    `bind ${LOOPBACK}`,
    `port ${stack.ports.valkey}`,
    `requirepass ${stack.secrets.valkeyPassword}`,
    'appendonly yes',
    'save ""',
    // A title overwrites the environment, by which the stack knows its processes.
    'set-proc-title no',
  ];
  const config = writePrivate(join(stack.home, 'config/valkey.conf'), lines.join('\n'));
  return run(stack, valkey, { command: join(stack.tools, 'valkey-server'), args: [config] });
}
