import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Assignment, Result } from '../core/worker-protocol.ts';
import { runAttempt, type Workplace } from './attempt.ts';
import { Dismissed, GatewayFault } from './gateway.ts';
import { log } from './log.ts';

/** Inside the pod's grace period. */
const LAST_WORDS_MS = 5000;

/** How a worker's life ended. Only after `done` is its engine known to be idle. */
export type Ending = 'done' | 'abandoned';

/** Takes assignments until it is told, or has reason, to stop. Only a completion lets it go on to another. */
export async function serve(workplace: Workplace): Promise<Ending> {
  const { gateway, terminated } = workplace;
  const silenced = later(terminated, LAST_WORDS_MS);
  for (let hasServed = false; !terminated.aborted;) {
    const orders = await gateway.askForOrders({ hasServed }, terminated).catch((error: unknown) => {
      if (!terminated.aborted) throw error;
    });
    if (!orders || orders.action === 'retire') break;
    if (orders.action === 'wait') continue;
    const result = await carryOut(workplace, orders.assignment, silenced);
    if (!result || result.outcome === 'interrupted' || (result.outcome === 'failed' && result.code === 'timeout')) {
      return 'abandoned';
    }
    if (result.outcome === 'failed' || !orders.assignment.reusable) break;
    hasServed = true;
  }
  return 'done';
}

/** Gives nothing if the attempt was taken away, or its result could not be told. */
async function carryOut(
  workplace: Workplace,
  assignment: Assignment,
  silenced: AbortSignal,
): Promise<Result | undefined> {
  const { conversionId, requestId, attempt, target } = assignment;
  const about = { conversionId, requestId, attempt };
  log('info', 'converting', { ...about, source: assignment.input.mime, target });
  const directory = mkdtempSync(join(tmpdir(), 'conversion-'));
  try {
    const result = await runAttempt(workplace, assignment, directory);
    // Findings quote the file, and no erasure reaches a collected log.
    log(result.outcome === 'completed' ? 'info' : 'warn', result.outcome, { ...about, ...result, findings: undefined });
    await workplace.gateway.report({ conversionId, attempt, result }, silenced);
    return result;
  } catch (error) {
    if (error instanceof Dismissed) log('info', 'the attempt is over', about);
    else if (error instanceof GatewayFault) log('error', 'the result is lost', { ...about, reason: error.message });
    else throw error;
    return undefined;
  } finally {
    rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Aborts some time after `signal` does. */
function later(signal: AbortSignal, ms: number): AbortSignal {
  const controller = new AbortController();
  signal.addEventListener('abort', () => setTimeout(() => controller.abort(), ms));
  return controller.signal;
}
