/** ClamAV's official signatures: those that the machine keeps, else a copy that freshclam fetches into the cache. */
import { execFile } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { makeFolder, type Stack, writePrivate } from '../home.ts';
import { logOf } from '../logs.ts';
import { findProgram } from '../packages.ts';

const SYSTEM_SIGNATURES = '/var/lib/clamav';
const FETCH_TIMEOUT_MS = 60_000;
/** ClamAV's mirrors block those who ask more often. */
const FETCH_INTERVAL_MS = 3_600_000;

export const EICAR_WARNING =
  'clamd has no official signatures, so it knows the EICAR test file and no real malware. ' +
  'Run `sudo freshclam` with a connection to the internet, then start the stack again.';

export function findSignatures({ tools }: Pick<Stack, 'tools'>): string | undefined {
  return [SYSTEM_SIGNATURES, cacheOf(tools)].find((folder) =>
    ['main', 'daily'].every((name) => ['cvd', 'cld'].some((type) => existsSync(join(folder, `${name}.${type}`)))),
  );
}

export async function fetchSignatures(
  stack: Pick<Stack, 'home' | 'tools'>,
  say: (line: string) => void,
): Promise<void> {
  const freshclam = findProgram('freshclam');
  if (!freshclam || findSignatures(stack) === SYSTEM_SIGNATURES) return;
  const config = join(makeFolder(cacheOf(stack.tools)), 'freshclam.conf');
  const lastTry = statSync(config, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Date.now() - lastTry < FETCH_INTERVAL_MS) return;
  const lines = [
    `DatabaseDirectory ${cacheOf(stack.tools)}`,
    `DatabaseOwner ${userInfo().username}`,
    'DatabaseMirror database.clamav.net',
    'ConnectTimeout 5',
    'ReceiveTimeout 15',
    'MaxAttempts 1',
    'TestDatabases no',
  ];
  writePrivate(config, `${lines.join('\n')}\n`);
  say(`Fetching ClamAV's signatures, for at most ${FETCH_TIMEOUT_MS / 1000} s`);
  const options = { timeout: FETCH_TIMEOUT_MS, killSignal: 'SIGKILL' } as const;
  const output = await promisify(execFile)(freshclam, [`--config-file=${config}`], options).then(
    ({ stdout }) => stdout,
    String,
  );
  writePrivate(logOf(stack.home, 'freshclam'), output);
}

/** Beside the tools, so that all homes share one download. */
function cacheOf(tools: string): string {
  return join(tools, '../../signatures');
}
