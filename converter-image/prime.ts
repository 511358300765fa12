/** Engines load their codecs, filters and fonts, and V8 compiles our code, at first use. So a standby converts samples. */
import { mkdtempDisposable } from 'node:fs/promises';
import { join } from 'node:path';
import { type FormatName, FORMATS } from '../core/catalog/formats.ts';
import { planConversion } from '../core/catalog/plan.ts';
import { DEFAULT_LIMITS } from '../core/worker-protocol.ts';
import type { EngineSetup, Task } from './engine.ts';
import { collectFindings } from './findings.ts';

const PATIENCE_MS = 300_000;

/** Gives `work` a task that nobody waits for. It writes the task's input, and converts it. */
export async function withSampleTask(
  { home, threads }: EngineSetup,
  source: FormatName,
  target: FormatName,
  work: (task: Task) => Promise<void>,
): Promise<void> {
  await using scratch = await mkdtempDisposable(join(home, 'primer-'));
  const directory = scratch.path;
  await work({
    ...collectFindings().reporter,
    source,
    target,
    params: planConversion({ sourceMime: FORMATS[source].mime, target }).params,
    preserveMetadata: false,
    input: join(directory, `input.${source}`),
    output: join(directory, `output.${target}`),
    directory,
    limits: DEFAULT_LIMITS,
    threads,
    signal: AbortSignal.timeout(PATIENCE_MS),
    progress(): void {},
    log(): void {},
  });
}
