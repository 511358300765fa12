import { readdirSync } from 'node:fs';
import { changeClass, getJson, whilePaused } from '../../support/classes.ts';
import { newClient, newV2Client, png, request } from '../../support/client.ts';
import { tool } from '../../support/image-judges.ts';
import { until } from '../../support/until.ts';
import { attemptsOf, workerOf } from '../../support/workers.ts';

export async function reuse(t, stack) {
  await changeClass(stack, 'image', { maxConversionsPerJob: 3, maxConcurrent: 1 });
  const widths = [11, 12, 13, 14];
  async function queueFor(client, inputs) {
    const ids = await client.bulk(inputs.map((file, index) => request(file, { options: { width: widths[index] } })));
    return { client, ids };
  }
  async function jobsOf({ client, ids }) {
    for (const id of ids) await client.settled(id);
    return Promise.all(ids.map(async (id) => (await attemptsOf(stack, id))[0].jobName));
  }

  await t.test('a Job serves one account, as often as its class allows', async (t) => {
    const [alice, bob] = [await newClient(stack), await newClient(stack)];
    const queues = await whilePaused(stack, 'image', async () => [
      await queueFor(alice, Array(4).fill(await alice.upload())),
      await queueFor(bob, Array(2).fill(await bob.upload())),
    ]);
    const [ofAlice, ofBob] = [await jobsOf(queues[0]), await jobsOf(queues[1])];
    const [a, b] = queues.map(({ ids }) => ids.map((id) => `${id}-1`));
    t.same(
      [ofAlice, ofBob],
      [
        [a[0], a[0], a[0], a[3]],
        [b[0], b[0]],
      ],
      "Bob does not get Alice's idle Job",
    );
    const outputs = await Promise.all(queues[0].ids.map((id) => alice.download(id)));
    t.same(
      outputs.map((bytes) => Number(tool('identify', ['-format', '%w', '-'], bytes))),
      widths,
    );
    t.has((await getJson(stack, 'job', a[0])).metadata.ownerReferences, [{ kind: 'ConverterClass' }]);
  });

  await t.test('nothing of one conversion is left for the next, and collecting it does not harm the Job', async (t) => {
    const client = await newClient(stack);
    const file = await client.upload();
    const first = await queueFor(client, [file]);
    const [job] = await jobsOf(first);
    const { env } = await workerOf(stack, job);
    const leftovers = () =>
      readdirSync(env.TMPDIR, { recursive: true }).filter((path) => /conversion-|input|output/.test(path));
    t.ok(await until(() => leftovers().length === 0, { seconds: 5 }));
    await stack.kubectl('delete', 'conversion', first.ids[0]);
    t.same(await jobsOf(await queueFor(client, [file])), [job]);
    await stack.kubectl('wait', '--for=condition=Complete', '--timeout=120s', `job/${job}`);
  });

  await t.test('a Job whose conversion failed takes no other', async (t) => {
    const client = await newClient(stack);
    const files = [await client.upload((await png()).subarray(0, 400)), await client.upload()];
    const queue = await whilePaused(stack, 'image', () => queueFor(client, files));
    t.same(
      await jobsOf(queue),
      queue.ids.map((id) => `${id}-1`),
    );
  });

  /** Each Job's number stands for it, in the order of first use. */
  async function jobNumbersOf(spec, bulks) {
    await changeClass(stack, 'image', spec);
    const client = await newV2Client(stack);
    const item = request(await client.upload());
    const ids = await whilePaused(stack, 'image', async () => {
      const queued = [];
      for (const [count, share_jobs] of bulks) {
        const { body } = await client.send('POST', '/conversions/bulk', { items: Array(count).fill(item), share_jobs });
        queued.push(...body.items.map(({ conversion_id }) => conversion_id));
      }
      return queued;
    });
    const jobs = await jobsOf({ client, ids });
    return jobs.map((job) => [...new Set(jobs)].indexOf(job));
  }

  await t.test('the Jobs of a bulk that shares serve that bulk alone, as often as the class allows', async (t) => {
    const bulks = [
      [1, false],
      [3, true],
      [1, true],
    ];
    t.same(await jobNumbersOf({ maxConversionsPerJob: 2, maxConversionsPerSharedJob: 2 }, bulks), [0, 1, 1, 2, 3]);
    t.same(
      await jobNumbersOf({ maxConversionsPerJob: 1, maxConversionsPerSharedJob: null }, [
        [3, true],
        [1, false],
      ]),
      [0, 0, 0, 1],
    );
    t.same(await jobNumbersOf({ maxConversionsPerSharedJob: 1 }, [[2, true]]), [0, 1]);
  });
}
