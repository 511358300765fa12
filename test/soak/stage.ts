import { cpSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openStored } from '../support/stored.ts';

/** Runs a part, which gives its problems, and removes its stack. If there are any, the logs are kept. */
export async function onStack(stack, part) {
  const stored = openStored(undefined, stack);
  const problems = await part(stack, stored).catch((error) => [error.stack]);
  if (problems.length > 0) {
    const kept = mkdtempSync(join(tmpdir(), 'remold-soak-logs-'));
    cpSync(join(stack.home, 'logs'), kept, { recursive: true });
    problems.push(`The logs are in ${kept}`);
  }
  await stored.close();
  await stack.remove();
  return problems;
}
