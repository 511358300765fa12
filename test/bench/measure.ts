/** Timing, and what is printed of it. */
import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';

export async function time(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export function quantile(values, share) {
  const sorted = values.toSorted((a, b) => a - b);
  const place = (sorted.length - 1) * share;
  const [below, above] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
  return below + (above - below) * (place % 1);
}

export const median = (values) => quantile(values, 0.5);

/** Waits, for a few seconds at most, until the last round's pods have started and ended. Both sides get this. */
export async function calm() {
  const idleMs = () => cpus().reduce((sum, { times }) => sum + times.idle, 0) / cpus().length;
  for (let tries = 0; tries < 20; tries += 1) {
    const before = idleMs();
    await sleep(200);
    if (idleMs() - before > 170) return;
  }
}

/** A field of /proc/PID/status, in MB, or 0 if the process has ended. */
export function megabytesOf(pid, field) {
  try {
    return (
      (Number(new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) *
        1024) /
      1e6
    );
  } catch {
    return 0;
  }
}

/** User and system time. The kernel counts it in hundredths of a second. */
export function cpuMsOf(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) * 10;
}

/** Prints each figure as it comes, and keeps those that miss their target. */
export class Report {
  misses = [];

  figure(name, value, target, detail) {
    const isMissed = target !== undefined && !(value <= target);
    const verdict = target === undefined ? '' : `${isMissed ? 'MISSES' : 'within'} ${target}`;
    console.log(`${name.padEnd(52)} ${value.toFixed(2).padStart(7)}  ${verdict.padEnd(12)} ${detail}`);
    if (isMissed) this.misses.push(name);
  }

  /** The ratio of the medians, and the quartiles of the ratios of single rounds. */
  ratio(name, ours, theirs, target, unit = 'ms') {
    const ratios = ours.map((value, round) => value / theirs[round]);
    const spread = [0.25, 0.75].map((share) => quantile(ratios, share).toFixed(2)).join(' to ');
    const [a, b] = [ours, theirs].map((values) => Number(median(values).toPrecision(3)));
    this.figure(
      name,
      median(ours) / median(theirs),
      target,
      `(${spread}), ${a} beside ${b} ${unit}, ${ours.length} rounds`,
    );
  }
}
