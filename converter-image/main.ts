/** The worker: `remold-worker CLASS`, in a Job. */
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type BuiltInClass, isBuiltInClass } from '../core/catalog/types.ts';
import { threadsFor } from './container.ts';
import { Interruption, type StartEngine } from './engine.ts';
import { Gateway } from './gateway.ts';
import { log } from './log.ts';
import { serve } from './serve.ts';

/** An image holds only its own family, so none is imported before it is asked for. */
const ENGINES: Record<BuiltInClass, () => Promise<{ startEngine: StartEngine }>> = {
  image: () => import('./image/index.ts'),
  audio: () => import('./media/audio.ts'),
  video: () => import('./media/video.ts'),
  document: () => import('./document/index.ts'),
  archive: () => import('./archive/index.ts'),
  browser: () => import('./browser/index.ts'),
  ocr: () => import('./ocr/index.ts'),
};

const [, , className = ''] = process.argv;
const load = isBuiltInClass(className) ? ENGINES[className] : () => import('./command/index.ts');
const { REMOLD_GATEWAY_URL, REMOLD_TOKEN_FILE, REMOLD_WARM, REMOLD_CPU_LIMIT = '' } = process.env;
if (!className || !REMOLD_GATEWAY_URL || !REMOLD_TOKEN_FILE) {
  log('error', 'Usage: remold-worker CLASS, with REMOLD_GATEWAY_URL and REMOLD_TOKEN_FILE set.');
  process.exit(2);
}

const terminated = new AbortController();
process.on('SIGTERM', () => terminated.abort(new Interruption('the pod was told to end')));

const threads = threadsFor(REMOLD_CPU_LIMIT);
const { startEngine } = await load();
const [home, warm] = [await mkdtemp(join(tmpdir(), 'engine-')), REMOLD_WARM === 'true'];
const engine = await startEngine({ home, threads, warm });
log('info', 'ready', { workerType: className, threads });

const gateway = new Gateway(REMOLD_GATEWAY_URL, REMOLD_TOKEN_FILE);
const ending = await serve({ className, engine, gateway, threads, terminated: terminated.signal }).finally(() =>
  engine.close?.(),
);
// An exit would wait for the threads of an engine that is still at work.
if (ending === 'abandoned') process.kill(process.pid, 'SIGKILL');
process.exit(0);
