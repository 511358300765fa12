/** Long outages under the default settings: how soon calls are answered, and what a leader's death costs. */
import { setTimeout as sleep } from 'node:timers/promises';
import { newClient } from '../support/client.ts';
import { freeze, handLeadTo, kill, startReplica } from '../support/faults.ts';
import { prepareCalls, statusesWithout } from '../support/outage-calls.ts';
import { startStack } from '../support/stack.ts';
import { startGatedStack } from '../support/store-gate.ts';
import { onStack } from './stage.ts';

export const OUTAGES = ['mongod', 's3', 'clamd', 'kube-apiserver', 'etcd', 'controller', 'valkey', 'api', 'worker'];

const ANSWER_SECONDS = 10;
const FAILOVER_SECONDS = 20;
/** When the calls are made, as parts of the outage. The first meet connections that still seem to be alive. */
const ROUNDS = [0, 0.05, 0.4, 0.8];

const secondsSince = (began) => (performance.now() - began) / 1000;

export async function outages({ servers, seconds, stacks }) {
  const cases = servers.flatMap((server) => ['killed', 'frozen'].map((how) => ({ server, how })));
  const rows = {};
  const lanes = Array.from({ length: Math.min(stacks, cases.length) }, async () =>
    onStack(await startGatedStack(undefined), async (stack, stored) => {
      const problems = [];
      for (let next; (next = cases.shift());) {
        const name = `${next.server} ${next.how}`;
        const { row, faults } = await outage(stack, stored, next, seconds);
        console.log(`  ${name}: ${JSON.stringify(row)}`);
        rows[name] = row;
        problems.push(...faults.map((fault) => `${name}: ${fault}`));
      }
      return problems;
    }),
  );
  const problems = (await Promise.all(lanes)).flat();
  console.table(rows);
  return problems;
}

async function outage(stack, stored, { server, how }, seconds) {
  const client = await newClient(stack);
  const file = await client.upload();
  // One is about to store its output when the outage begins, and those of the calls follow during it.
  stack.gate.hold();
  const first = await client.convert(file);
  const rounds = await Promise.all((server === 'api' ? [] : ROUNDS).map(() => prepareCalls(client, file, first)));
  await stack.gate.reached(first);
  const name = server === 'worker' ? `pods/${(await stored.record(first)).attempts[0].pod.name}` : server;
  const restore = await harm(stack, name, how);
  stack.gate.release();
  const answering = Promise.all(
    rounds.map((calls, index) => sleep(ROUNDS[index] * seconds * 1000).then(() => calls())),
  );
  await Promise.all([sleep(seconds * 1000), Promise.race([answering, sleep((seconds + ANSWER_SECONDS) * 1000)])]);

  const back = performance.now();
  await restore();
  const answers = (await answering).flat();
  const made = answers.filter(({ status }) => status === 202).map(({ body }) => body.id);
  const ids = [first, ...made, await client.convert(await client.upload())];
  const ends = await Promise.all(ids.map((id) => client.settled(id)));
  const slowest = (which) => Math.max(0, ...answers.filter(which).map((answer) => Number(answer.seconds.toFixed(1))));
  const expected = statusesWithout(server);
  return {
    row: {
      'slowest 503 (s)': slowest(({ status }) => status === 503),
      'slowest other (s)': slowest(({ status }) => status !== 503),
      completed: `${ends.filter(({ status }) => status === 'completed').length}/${ends.length}`,
      'attempts lost': ends.reduce((sum, { attempt_count }) => sum + attempt_count - 1, 0),
      'all done after (s)': Number(secondsSince(back).toFixed(1)),
    },
    faults: [
      ...answers
        .filter((answer) => answer.status !== expected[answer.name] || answer.seconds >= ANSWER_SECONDS)
        .map((answer) => `${answer.name} got ${answer.status} after ${answer.seconds.toFixed(1)} s`),
      ...ends.filter(({ status }) => status !== 'completed').map(({ id, error_code }) => `${id}: ${error_code}`),
    ],
  };
}

function harm(stack, name, how) {
  if (how === 'frozen') return freeze(stack, name);
  if (!name.startsWith('pods/')) return kill(stack, name);
  process.kill(stack.pid(name), 'SIGKILL');
  return () => {};
}

/** From the signal to the leader until the other replica has given a new conversion its Job. */
export async function failover() {
  return onStack(await startStack(undefined), async (stack, stored) => {
    const client = await newClient(stack);
    const file = await client.upload();
    const problems = [];
    for (const signal of ['SIGTERM', 'SIGKILL', 'SIGSTOP']) {
      const leader = await startReplica(stack, 'controller');
      await handLeadTo(stack, leader);
      leader.signal(signal);
      const began = Date.now();
      if (signal !== 'SIGSTOP') await leader.exitCode;
      const id = await client.convert(file);
      await client.download(id);
      const seconds = ((await stored.record(id)).job.boundAt - began) / 1000;
      console.log(`  ${signal}: admitted after ${seconds.toFixed(1)} s`);
      if (seconds >= FAILOVER_SECONDS) problems.push(`${signal} cost ${FAILOVER_SECONDS} s or more`);
      leader.signal('SIGKILL');
    }
    return problems;
  });
}
