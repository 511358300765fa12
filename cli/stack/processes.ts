/** Finds and ends a stack's processes. Each is known by its environment, since a pid may by now be another's. */
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** Every process that a stack starts has a path in its home as the value of this variable. */
export const MARK = 'REMOLD_STACK_PROCESS';

/** An engine gets none of its worker's environment, but its folders lie in the pod's. */
export const POD_MARKS = [MARK, 'HOME', 'TMPDIR'];

const POLL_MS = 20;

function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    // It has ended, or is another user's.
    return '';
  }
}

/** Whether one of these variables of the process names `path`, or something below it. */
export function isMarked(pid: number, path: string, variables = [MARK]): boolean {
  const environment = `\0${readProc(pid, 'environ')}`;
  return variables.some(
    (name) => environment.includes(`\0${name}=${path}\0`) || environment.includes(`\0${name}=${path}/`),
  );
}

export function findMarked(path: string, variables = [MARK]): number[] {
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > 0 && pid !== process.pid && isMarked(pid, path, variables));
}

/** When a process began, which tells it from a later one with its pid. Undefined once it has ended. */
export function birthOf(pid: number): string | undefined {
  const stat = readProc(pid, 'stat');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  // A zombie with threads left still holds its ports and locks.
  return fields[0] === 'Z' && Number(fields[17]) <= 1 ? undefined : fields[19];
}

export function signal(pid: number, ...names: NodeJS.Signals[]): void {
  try {
    for (const name of names) process.kill(pid, name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

/** Asks processes to end, thawing any that are frozen, kills them after the grace, and waits until they are gone. */
export async function end(pids: number[], graceMs = 0): Promise<void> {
  await Promise.all(
    pids.map(async (pid) => {
      const birth = birthOf(pid);
      if (!birth) return;
      const deadline = performance.now() + graceMs;
      if (graceMs > 0) signal(pid, 'SIGTERM', 'SIGCONT');
      for (; birthOf(pid) === birth; await sleep(POLL_MS)) {
        if (performance.now() >= deadline) signal(pid, 'SIGKILL');
      }
    }),
  );
}

/** An orphan that has ended stays in the process table until init collects it, which some do late or never. */
export async function reaped(pids: number[], patienceMs: number): Promise<void> {
  const deadline = performance.now() + patienceMs;
  while (pids.some((pid) => readProc(pid, 'stat')) && performance.now() < deadline) await sleep(POLL_MS);
}

/** Ends all that are marked, and whatever they started meanwhile. */
export async function endMarked(path: string, { graceMs = 0, variables = [MARK] } = {}): Promise<void> {
  for (let pids; (pids = findMarked(path, variables)).length > 0;) await end(pids, graceMs);
}
