/** Finds the pods of a stack, and the processes that run in them. */
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { FRESH_MS } from '../../controller/gateway/assignments.ts';
import { getJson } from './classes.ts';
import { graphql } from './client.ts';
import { until } from './until.ts';

/** The workers and engines of a stack, which all have their TMPDIR inside its home. */
export function podProcesses({ home }) {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        const environment = readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
        if (!environment.some((entry) => entry.startsWith(`TMPDIR=${home}/`))) return [];
        return [{ pid: Number(pid), environment, args: readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0') }];
      } catch {
        return [];
      }
    });
}

export async function attemptsOf(stack, id) {
  return (await graphql(stack, 'query($id: ID!) { conversion(id: $id) { attempts { jobName } } }', { id })).conversion
    .attempts;
}

/** Waits for a standby that has loaded its engine, other than those named in `except`. */
export function readyStandby(stack, type, except = []) {
  return until(async () => {
    const { items } = await getJson(stack, 'jobs', '-l', `remold.dev/worker-type=${type},!remold.dev/account`);
    const job = items.find(({ metadata, status }) => status.active && !except.includes(metadata.name));
    const worker = await workerOf(stack, job.metadata.name);
    return stack.log(`pods/${worker.pod}`).includes('"msg":"ready"') && { job, name: job.metadata.name, ...worker };
  });
}

/** Stops a worker's process, and waits until its last poll no longer shows that it is alive. */
export async function freeze({ pid }) {
  process.kill(pid, 'SIGSTOP');
  await sleep(10 * FRESH_MS);
}

export async function workerOf(stack, jobName) {
  const pod = (await getJson(stack, 'pods', '-l', `job-name=${jobName}`)).items[0].metadata.name;
  const pid = stack.pid(`pods/${pod}`);
  const { environment } = podProcesses(stack).find((candidate) => candidate.pid === pid);
  return { pod, pid, env: Object.fromEntries(environment.map((entry) => entry.split(/=(.*)/s, 2))) };
}
