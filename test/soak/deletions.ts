/** Deleting an input, and erasing an account, under a long queue. */
import { graphql, newClient, request } from '../support/client.ts';
import { startStack } from '../support/stack.ts';
import { until } from '../support/until.ts';
import { onStack } from './stage.ts';

const BULK = 100;
const MAX_SECONDS = 5;

export async function deletions({ doomed }) {
  const classes = { image: { paused: true } };
  return onStack(await startStack(undefined, { classes }), async (stack, stored) => {
    const deleted = await endQueue('A delete', doomed, stack, stored, (client, file) =>
      client.send('DELETE', `/files/${file.id}`),
    );
    const failed = await stored.records.countDocuments({ status: 'failed', 'error.code': 'input_deleted' });
    const erased = await endQueue('An erasure', doomed, stack, stored, ({ accountId }) =>
      graphql(stack, `mutation { eraseAccount(id: "${accountId}") { id } }`),
    );
    const left = (await stored.records.countDocuments()) - doomed;
    return [
      ...deleted,
      ...(failed === doomed ? [] : [`${failed} of ${doomed} conversions failed with input_deleted`]),
      ...erased,
      ...(left === 0 ? [] : [`The erasure left ${left} records`]),
    ];
  });
}

/** Queues conversions of one file of a new account, times `end`, and waits until Kubernetes shows what it did. */
async function endQueue(name, count, stack, stored, end) {
  const client = await newClient(stack);
  const file = await client.upload();
  for (let missing = count; missing > 0; missing -= BULK) {
    await client.bulk(Array(Math.min(BULK, missing)).fill(request(file)));
  }
  const began = performance.now();
  await end(client, file);
  const seconds = (performance.now() - began) / 1000;
  const unfinished = await stored.records.countDocuments({ active: true });
  console.log(`  ${name} under ${count} queued conversions took ${seconds.toFixed(1)} s`);
  const hasEnded = ({ status }) => ['Failed', 'Cancelled'].includes(status?.phase);
  await until(async () => (await stored.list('conversions')).every(hasEnded), { seconds: 600 });
  return [
    ...(seconds > MAX_SECONDS ? [`${name} takes more than ${MAX_SECONDS} s`] : []),
    ...(unfinished > 0 ? [`${name} left ${unfinished} conversions unfinished`] : []),
  ];
}
