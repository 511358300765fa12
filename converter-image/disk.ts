/**
 * On a full disk, engines write half a file and say nothing, or call the input damaged. Some then delete what they wrote,
 * so the disk looks fine afterwards. So no engine is believed unless the disk had room for all the time that it ran.
 */
import { statfsSync } from 'node:fs';
import { Interruption, type Task } from './engine.ts';

const RESERVE_BYTES = 16e6;
const RESERVE_FILES = 100;
/** No engine writes faster. The next look comes before one could use up what is free, and clean up again. */
const FASTEST_BYTES_PER_MS = 2e6;
const LONGEST_PAUSE_MS = 1000;

/** Stops `work` when the disk runs short, and then throws an `Interruption`, whatever `work` made of it. */
export async function withRoomOnDisk(task: Task, work: (task: Task) => Promise<void>): Promise<void> {
  const full = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const look = (): number => {
    const free = freeBytes(task.directory);
    if (free < RESERVE_BYTES) full.abort(new Interruption('the disk of its work folder is full'));
    return free;
  };
  const watch = (): void => {
    // An abandoned attempt loses its folder while its engine may still run.
    if (task.signal.aborted || full.signal.aborted) return;
    timer = setTimeout(watch, Math.min(look() / FASTEST_BYTES_PER_MS, LONGEST_PAUSE_MS));
  };
  try {
    watch();
    full.signal.throwIfAborted();
    await work({ ...task, signal: AbortSignal.any([task.signal, full.signal]) });
  } finally {
    clearTimeout(timer);
    look();
    full.signal.throwIfAborted();
  }
}

/** A file system that does not count its blocks or files gives a total of 0. */
function freeBytes(directory: string): number {
  const { blocks, bavail, bsize, files, ffree } = statfsSync(directory);
  if (files > 0 && ffree < RESERVE_FILES) return 0;
  return blocks > 0 ? bavail * bsize : Infinity;
}
