/**
 * A standby goes through one attempt against a server of its own, before any user's file is near. V8 compiles each
 * function at its first call, which would otherwise add about a tenth to the attempt of a small image.
 */
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { copyFile, mkdtempDisposable } from 'node:fs/promises';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { DEFAULT_LIMITS, type Orders, type OutputAddress } from '../core/worker-protocol.ts';
import { runAttempt } from './attempt.ts';
import type { Engine } from './engine.ts';
import { Gateway } from './gateway.ts';
import { builtinHttp } from './http.ts';

const INPUT = Buffer.alloc(256 * 1024);
const PATIENCE_SECONDS = 5;
const COPIER: Engine = { convert: ({ input, output }) => copyFile(input, output) };

export async function rehearse(home: string, tokenFile: string): Promise<void> {
  await using server = builtinHttp.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const answers: Partial<Record<string, Buffer | string>> = {
    '/assignment': JSON.stringify(ordersFor(url)),
    '/input': INPUT,
    '/output': JSON.stringify({ url, contentType: 'image/png' } satisfies OutputAddress),
  };
  server.on('request', (request, response) =>
    request.resume().on('end', () => response.end(answers[request.url ?? ''])),
  );

  const [gateway, terminated] = [new Gateway(url, tokenFile), AbortSignal.timeout(PATIENCE_SECONDS * 1000)];
  const orders = await gateway.askForOrders({ hasServed: false }, terminated);
  if (orders.action !== 'convert') return;
  await using scratch = await mkdtempDisposable(join(home, 'rehearsal-'));
  const result = await runAttempt({ engine: COPIER, gateway, threads: 1, terminated }, orders.assignment, scratch.path);
  if (result.outcome !== 'completed') throw new Error(result.log);
}

function ordersFor(url: string): Orders {
  return {
    action: 'convert',
    assignment: {
      conversionId: 'rehearsal',
      attempt: 1,
      requestId: '',
      input: { url: `${url}/input`, mime: 'image/png', size: INPUT.length, sha256: hash('sha256', INPUT) },
      target: 'png',
      preset: 'web',
      options: {},
      preserveMetadata: false,
      limits: DEFAULT_LIMITS,
      timeoutSeconds: PATIENCE_SECONDS,
      heartbeatSeconds: PATIENCE_SECONDS,
      patienceSeconds: 0,
      reusable: false,
    },
  };
}
