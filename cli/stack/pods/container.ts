/** A pod's command as a local process group. All that is known of it lies on disk, so it outlives the pod runner. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { makeFolder, readIfPresent } from '../home.ts';
import { logOf, tailOf } from '../logs.ts';
import { end, endMarked, isMarked, MARK, POD_MARKS } from '../processes.ts';
import { pidFileOf } from '../programs.ts';
import type { Exit, Pod } from './pod.ts';
import { environmentOf } from './volumes.ts';

const KEEPER = join(import.meta.dirname, 'keeper.sh');
const ADOPTED_POLL_MS = 500;
const MESSAGE_BYTES = 2048;
const KILLED = 137;

export interface Container {
  startedAt: Date;
  /** Settles when the command and all that it started have ended. */
  exited: Promise<Exit>;
}

export function folderOf(home: string, uid: string): string {
  return join(home, 'pods', uid);
}

export function volumesOf(home: string, pod: Pod): string {
  return join(folderOf(home, pod.metadata.uid), 'volumes');
}

export async function startContainer(home: string, pod: Pod): Promise<Container> {
  const [{ command = [], args = [] }] = pod.spec.containers;
  const folder = makeFolder(folderOf(home, pod.metadata.uid));
  const env = { PATH: process.env.PATH, HOME: folder, ...environmentOf(pod, volumesOf(home, pod)), [MARK]: folder };
  const log = openSync(logOf(home, nameOf(pod)), 'a', 0o600);
  const keeper = spawn('/bin/sh', [KEEPER, pidFileOf(home, nameOf(pod)), ...command, ...args], {
    cwd: folder,
    env,
    stdio: ['ignore', 'pipe', log],
    detached: true,
  });
  closeSync(log);
  const ended = new Promise((resolve) => keeper.once('exit', resolve));
  await once(keeper, 'spawn');
  if (keeper.stdout) await once(keeper.stdout.resume(), 'close');
  return { startedAt: new Date(), exited: ended.then(() => collect(home, pod)) };
}

/** The container that an earlier runner started for this pod, be it running, ended or lost with its stack. */
export function adoptContainer(home: string, pod: Pod): Container | undefined {
  const folder = folderOf(home, pod.metadata.uid);
  const file = join(folder, 'keeper.pid');
  const began = statSync(file, { throwIfNoEntry: false })?.mtime ?? pod.status?.startTime;
  if (!began) return undefined;
  const keeper = Number(readIfPresent(file));
  const wait = async (): Promise<Exit> => {
    while (isMarked(keeper, folder)) await sleep(ADOPTED_POLL_MS);
    return collect(home, pod);
  };
  return { startedAt: new Date(began), exited: wait() };
}

/** As under a kubelet, only the first process is asked to end. */
export async function stopContainer(home: string, pod: Pod, graceSeconds: number): Promise<void> {
  const pid = Number(readIfPresent(pidFileOf(home, nameOf(pod))));
  if (isMarked(pid, folderOf(home, pod.metadata.uid))) await end([pid], graceSeconds * 1000);
}

export function killAllIn(folder: string): Promise<void> {
  return endMarked(folder, { variables: POD_MARKS });
}

function nameOf(pod: Pod): string {
  return `pods/${pod.metadata.name}`;
}

async function collect(home: string, pod: Pod): Promise<Exit> {
  const finishedAt = new Date();
  const folder = folderOf(home, pod.metadata.uid);
  const log = logOf(home, nameOf(pod));
  await killAllIn(folder);
  // A log's time to live counts from here.
  if (statSync(log, { throwIfNoEntry: false })) utimesSync(log, finishedAt, finishedAt);
  rmSync(pidFileOf(home, nameOf(pod)), { force: true });
  const written = readIfPresent(join(folder, 'exit-code'));
  if (!written) return { code: KILLED, reason: 'ContainerStatusUnknown', message: 'The process was lost.', finishedAt };
  const code = Number(written);
  if (code === 0) return { code, reason: 'Completed', finishedAt };
  const quotesLog = pod.spec.containers[0].terminationMessagePolicy === 'FallbackToLogsOnError';
  return { code, reason: 'Error', message: quotesLog ? tailOf(log, MESSAGE_BYTES) : undefined, finishedAt };
}
