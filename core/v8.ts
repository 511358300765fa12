/** Fits V8 to a service that is idle most of the time, and should answer its next call quickly all the same. */
import { performance } from 'node:perf_hooks';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const LOOK_MS = 10_000;
const IDLE_UTILIZATION = 0.02;
/** A collection stops the process for a few tenths of a second, so it must have something to give back. */
const WORTH_COLLECTING_BYTES = 20e6;

/** Call it once start-up is over. */
export function tuneV8(): void {
  // Most functions are called too seldom for V8 to compile them by itself, and a call takes a tenth longer interpreted.
  setFlagsFromString('--always-sparkplug');
  setFlagsFromString('--heap-growing-percent=25');
  setFlagsFromString('--expose-gc');
  collectWhenIdle();
}

/** An idle process allocates too little to bring on a full collection, so it would keep the garbage of its last rush. */
function collectWhenIdle(): void {
  let least = collect();
  let before = performance.eventLoopUtilization();
  setInterval(() => {
    const isIdle = performance.eventLoopUtilization(before).utilization < IDLE_UTILIZATION;
    const resident = process.memoryUsage.rss();
    least = isIdle && resident > least + WORTH_COLLECTING_BYTES ? collect() : Math.min(least, resident);
    before = performance.eventLoopUtilization();
  }, LOOK_MS).unref();
}

/** Gives the resident bytes that are left. */
function collect(): number {
  runInNewContext("gc({ type: 'major', execution: 'sync', flavor: 'last-resort' })");
  return process.memoryUsage.rss();
}
