/** Keeps the logs of a home bounded. Programs write to their files directly, so they outlive whoever started them. */
import { closeSync, existsSync, fstatSync, openSync, readdirSync, readSync } from 'node:fs';
import { rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';

const MAX_SERVER_LOG_BYTES = 20e6;
const MAX_POD_LOG_BYTES = 1e6;
const POD_LOG_LIFE_MS = 3_600_000;
const MAX_ENDED_POD_LOGS = 1000;

export function logOf(home: string, name: string): string {
  return join(home, 'logs', `${name}.log`);
}

export function tailOf(path: string, bytes: number): string {
  if (!existsSync(path)) return '';
  const file = openSync(path, 'r');
  const buffer = Buffer.alloc(bytes);
  const length = readSync(file, buffer, 0, bytes, Math.max(0, fstatSync(file).size - bytes));
  closeSync(file);
  return buffer.toString('utf8', 0, length);
}

export function trimLogs(home: string): void {
  for (const log of logsIn(join(home, 'logs'))) rotate(log, MAX_SERVER_LOG_BYTES);
  const podLogs = logsIn(join(home, 'logs/pods'));
  for (const log of podLogs) rotate(log, MAX_POD_LOG_BYTES);
  const ended = podLogs.filter(({ path }) => !existsSync(join(home, 'run/pods', `${basename(path, '.log')}.pid`)));
  for (const [index, { path, written }] of ended.toSorted((a, b) => b.written - a.written).entries()) {
    if (index < MAX_ENDED_POD_LOGS && Date.now() - written < POD_LOG_LIFE_MS) continue;
    for (const file of [path, `${path}.1`]) rmSync(file, { force: true });
  }
}

interface Log {
  path: string;
  size: number;
  written: number;
}

function logsIn(folder: string): Log[] {
  return readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    const stats = name.endsWith('.log') && statSync(path, { throwIfNoEntry: false });
    return stats ? [{ path, size: stats.size, written: stats.mtimeMs }] : [];
  });
}

/** The writer holds the file open for appending, so it is emptied in place. */
function rotate({ path, size }: Log, maxBytes: number): void {
  if (size <= maxBytes) return;
  writeFileSync(`${path}.1`, tailOf(path, maxBytes), { mode: 0o600 });
  truncateSync(path);
}
