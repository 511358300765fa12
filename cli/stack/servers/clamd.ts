import { spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { join } from 'node:path';
import { DEFAULT_LIMITS } from '../../../core/worker-protocol.ts';
import { readIfPresent, type Stack, StackError, writePrivate } from '../home.ts';
import { findProgram, installCommand } from '../packages.ts';
import { LOOPBACK } from '../ports.ts';
import { dataOf, run, type Server } from '../programs.ts';
import { pongs } from './probes.ts';
import type { Settings } from './services.ts';

/** The MD5 and length of the EICAR test file. clamd does not start without a signature. */
const EICAR_SIGNATURE = '44d88612fea8a8f36de82e1278abb02f:68:Eicar-Test-Signature\n';

/** clamd's own default, which leaves room for a second API beside the stack's. */
const LEAST_THREADS = 10;
/** A clamd that was killed leaves the files that it was scanning. The supervisor runs this at every start. */
const EMPTY_THEN_RUN = 'rm -rf -- "$1" && mkdir -m 700 -- "$1" && shift && exec "$@"';

export const clamd: Server = { name: 'clamd', isReady: ({ ports }) => pongs(ports.clamd, 'zPING\0') };

/** Without a folder of `signatures`, it knows the EICAR test file alone. */
export async function startClamd(stack: Stack, settings: Settings, signatures?: string): Promise<void> {
  const { maxUnpackedBytes = DEFAULT_LIMITS.unpackedBytes, maxArchiveEntries = DEFAULT_LIMITS.archiveEntries } =
    settings;
  const command = findProgram('clamd');
  if (!command) throw new StackError(`clamd is missing. Install it: ${installCommand(['clamav-daemon'])}`);
  const data = dataOf(stack.home, clamd.name);
  writePrivate(join(data, 'eicar/eicar.hdb'), EICAR_SIGNATURE);
  // Debian's AppArmor profile lets clamd read under a home folder, but write only under /tmp.
  const confined = readIfPresent('/sys/module/apparmor/parameters/enabled')?.startsWith('Y');
  const spool = confined ? `/tmp/remold-clamd-${hash('sha256', stack.home).slice(0, 16)}` : join(data, 'tmp');
  const lines = [
    'Foreground yes',
    `TCPAddr ${LOOPBACK}`,
    `TCPSocket ${stack.ports.clamd}`,
    `DatabaseDirectory ${signatures ?? join(data, 'eicar')}`,
    `TemporaryDirectory ${spool}`,
    `MaxThreads ${Math.max(LEAST_THREADS, Number(settings.scanSlots ?? 0))}`,
    // Past a limit clamd would answer OK without having looked, unless it is told to raise an alert.
    'AlertExceedsMax yes',
    'StreamMaxLength 2047M',
    'MaxFileSize 2047M',
    // It also counts the archive itself, and what lies inside its entries. A lower limit is the worker's to enforce.
    `MaxScanSize ${Math.ceil(Math.max(Number(maxUnpackedBytes), DEFAULT_LIMITS.unpackedBytes) / 2 ** 20) + 2048}M`,
    `MaxFiles ${2 * Math.max(Number(maxArchiveEntries), DEFAULT_LIMITS.archiveEntries)}`,
    'MaxScanTime 900000',
    // It would hash each file, and skip one that has the MD5 of an earlier clean one.
    'DisableCache yes',
    // clamd would decode every picture for a hash that only some of the official signatures ask for.
    ...(!signatures && canSkipImageHash(command) ? ['ScanImageFuzzyHash no'] : []),
  ];
  const text = `${lines.join('\n')}\n`;
  const config = writePrivate(join(stack.home, 'config/clamd.conf'), text);
  const args = ['-c', EMPTY_THEN_RUN, 'sh', spool, command, `--config-file=${config}`];
  // The hash makes a change in the file a change of the program, which restarts it.
  await run(stack, clamd, { command: '/bin/sh', args, env: { CONFIG_HASH: hash('sha256', text) } });
}

/** Before 1.4, clamd does not start with that option. */
function canSkipImageHash(command: string): boolean {
  const { stdout } = spawnSync(command, ['--version', '--config-file=/dev/null'], { encoding: 'utf8' });
  const version = /^ClamAV (\S+)/.exec(stdout)?.[1] ?? '0';
  return version.localeCompare('1.4', 'en', { numeric: true }) >= 0;
}
