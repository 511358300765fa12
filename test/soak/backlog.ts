/** What a create, a poll and an admission cost behind a long queue, beside a short one. */
import { newClient, request } from '../support/client.ts';
import { startStack } from '../support/stack.ts';
import { until } from '../support/until.ts';
import { onStack } from './stage.ts';

const SHORT_QUEUE = 100;
const BULK = 100;
const MAX_RESOURCES = 2000;
const MAX_RATIO = 2;
const SAMPLES = { create: 100, poll: 300, admission: 40 };

export async function backlog({ queued, accounts }) {
  // No node takes these pods, so the one slot stays taken until its conversion is cancelled, and no engine runs.
  const classes = { image: { maxConcurrent: 1, nodeSelector: { nowhere: 'true' } } };
  return onStack(await startStack(undefined, { classes }), async (stack, stored) => {
    const users = [];
    while (users.length < accounts) {
      const client = await newClient(stack);
      users.push({ client, file: await client.upload() });
    }
    await fill(users, stored, SHORT_QUEUE);
    // The first round warms the programs up, which would else flatter the long queue.
    await measure(users, stored);
    await fill(users, stored, SHORT_QUEUE);
    const short = await measure(users, stored);
    await fill(users, stored, queued);
    const resources = (await stored.list('conversions')).filter(({ status }) => status.phase === 'Queued').length;
    const long = await measure(users, stored);

    const problems = resources > MAX_RESOURCES + accounts ? [`Kubernetes holds ${resources} resources`] : [];
    console.log(`  ${queued} queued over ${accounts} accounts: ${resources} unfinished resources in Kubernetes`);
    for (const name of Object.keys(SAMPLES)) {
      const ratio = long[name] / short[name];
      console.log(
        `  ${name}: ${short[name].toFixed(1)} ms, then ${long[name].toFixed(1)} ms, ratio ${ratio.toFixed(2)}`,
      );
      if (ratio > MAX_RATIO) problems.push(`${name} costs more than ${MAX_RATIO} times as much`);
    }
    return problems;
  });
}

/** Tops the queue up, and waits until the controller has said of each resource why it waits. */
async function fill(users, stored, length) {
  let missing = length - (await stored.records.countDocuments({ active: true }));
  const size = Math.min(BULK, Math.ceil(missing / users.length));
  for (let turn = 0; missing > 0; turn += 1, missing -= size) {
    const { client, file } = users[turn % users.length];
    await client.bulk(Array.from({ length: Math.min(size, missing) }, () => request(file)));
  }
  const untold = { active: true, backlog: false, waiting: { $exists: false } };
  await until(async () => (await stored.records.countDocuments(untold)) === 0, { seconds: 900 });
}

/** The median of each, in milliseconds. */
async function measure(users, stored) {
  const clientOf = (accountId) => users.find(({ client }) => client.accountId === accountId).client;
  const cancel = (client, id) => client.send('POST', `/conversions/${id}/cancel`);
  const admitted = () => until(() => stored.records.findOne({ active: true, 'job.name': { $exists: true } }));
  const polled = await admitted();
  return {
    poll: await median(
      SAMPLES.poll,
      async () => (await timed(() => clientOf(polled.accountId).snapshot(polled._id))).ms,
    ),
    create: await median(SAMPLES.create, async (turn) => {
      const { client, file } = users[turn % users.length];
      const { ms, result: id } = await timed(() => client.convert(file));
      await cancel(client, id);
      return ms;
    }),
    // From the end of one conversion until the next has its Job, by the times in their records.
    admission: await median(SAMPLES.admission, async () => {
      const { _id, accountId } = await admitted();
      await cancel(clientOf(accountId), _id);
      return (await admitted()).job.boundAt - (await stored.record(_id)).finishedAt;
    }),
  };
}

async function timed(action) {
  const began = performance.now();
  return { result: await action(), ms: performance.now() - began };
}

async function median(count, sample) {
  const values = [];
  while (values.length < count) values.push(await sample(values.length));
  return values.sort((a, b) => a - b)[count >> 1];
}
