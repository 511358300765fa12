import { API, findAccess, savedVariables } from '../access.ts';
import { Remold, RemoldError } from '../../client/index.ts';
import { explain } from '../failure.ts';
import { needNode24 } from '../node-24.ts';
import type { Finding } from '../stack/diagnose.ts';
import { defaultHome } from '../stack/home.ts';
import { printTable } from '../terminal/table.ts';
import { printJson } from '../terminal/text.ts';

const PATIENCE_MS = 15_000;

export async function doctor({ json }: { json?: boolean }): Promise<void> {
  const findings = await examine();
  if (json) printJson(findings);
  else printTable(findings.flatMap(toRows));
  if (findings.some(({ level }) => level === 'error')) process.exitCode = 1;
}

/** Someone who uses a service elsewhere needs no stack on this machine. */
async function examine(): Promise<Finding[]> {
  const { REMOLD_URL: url, REMOLD_API_KEY: key } = process.env;
  const saved = savedVariables();
  if (url && url !== saved.REMOLD_URL) return [await checkService()];
  await needNode24();
  const findings = await (await import('../stack/diagnose.ts')).diagnose(defaultHome());
  return key && saved.REMOLD_URL && key !== saved.REMOLD_API_KEY ? [...findings, await checkService()] : findings;
}

async function checkService(): Promise<Finding> {
  const subject = 'service';
  try {
    const { url, secret } = findAccess(API);
    await new Remold({ url, apiKey: secret }).formats({
      signal: AbortSignal.timeout(PATIENCE_MS),
      shouldRetry: () => false,
    });
    return { subject, level: 'ok', message: `answers at ${url}, and accepts the key` };
  } catch (error) {
    if (error instanceof RemoldError && error.status === 429)
      return { subject, level: 'warning', message: error.message };
    const remedy = 'Check REMOLD_URL and REMOLD_API_KEY, or unset both to use the stack on this machine.';
    return { subject, level: 'error', message: error instanceof RemoldError ? error.message : explain(error), remedy };
  }
}

function toRows({ level, subject, message, remedy }: Finding): string[][] {
  return [[level, subject, message], ...(remedy ? [['', '', remedy]] : [])];
}
