/** Shared Jobs beside the operator's reuse, and how soon an event and a pipeline's next step come. */
import { readFile } from 'node:fs/promises';
import pLimit from 'p-limit';
import { clientFor, graphql } from '../support/client.ts';
import { settledPipeline, startPipeline, step } from '../support/pipelines.ts';
import { addWebhook, startReceiver, verified } from '../support/receiver.ts';
import { BULKS, ready, withClass } from './conversions.ts';
import { median, quantile, time } from './measure.ts';
import { stepsFor } from './steps.ts';

const EVENTS = 20;
const PIPELINES = 15;

const v2Of = (stack) => stack.url.replace(/v1$/, 'v2');

export async function sharedJobs(bench) {
  const [{ of, name, count, slots }] = BULKS;
  const [work, path] = [bench.work[of], await bench.inputOf(of)];
  const steps = stepsFor({ ...bench.stack, url: v2Of(bench.stack) });
  const bytes = await readFile(path);
  const files = await pLimit(4).map(Array(count).fill(path), () => steps.upload(path, bytes));
  const [shared, reused] = [[], []];
  const timeInto = (times, maxConversionsPerJob, more) =>
    withClass(bench, work.type, { standby: slots, maxConcurrent: slots, maxConversionsPerJob }, async () => {
      await ready(bench, work.type, slots);
      times.push(await time(() => steps.bulk(work, files, more)));
    });
  for (let round = 0; round < 5; round += 1) {
    await timeInto(shared, 1, { share_jobs: true });
    await timeInto(reused, 100, {});
  }
  bench.report.ratio(`A bulk of ${name}, share_jobs to reuse`, shared, reused, 1.1);
}

/** From the event's own timestamp, which is when the conversion completed. */
export async function events(bench) {
  const { stack, steps, report } = bench;
  const [work, path] = [bench.work.thumbnail, await bench.inputOf('thumbnail')];
  const [client, receiver] = [clientFor(v2Of(stack), stack.apiKey), await startReceiver(undefined)];
  const { id, secret } = await addWebhook(client, receiver.url);
  await withClass(bench, work.type, { standby: 1 }, async () => {
    for (let round = 1; round <= EVENTS; round += 1) {
      await ready(bench, work.type, 1);
      await steps.convert(work, path, await readFile(path));
      await receiver.received(round);
    }
  });
  await client.send('DELETE', `/webhooks/${id}`);
  receiver.close();
  const delays = receiver.calls.map((call) => call.at - Date.parse(verified(call, secret).timestamp));
  report.figure(
    'An event, after completed',
    median(delays),
    250,
    `ms, at most ${quantile(delays, 1)}, ${EVENTS} rounds`,
  );
}

/** From when one step has completed to when a worker has taken the next. */
export async function nextStep(bench) {
  const { stack, report } = bench;
  const client = clientFor(v2Of(stack), stack.apiKey);
  const steps = [step('first', [await client.upload()], 'jpg'), step('second', ['first'], 'webp')];
  const query = 'query ($id: ID!) { pipeline(id: $id) { steps { conversion { startedAt finishedAt } } } }';
  const waits = [];
  await withClass(bench, 'image', { standby: 2 }, async () => {
    while (waits.length < PIPELINES) {
      await ready(bench, 'image', 2);
      const { id } = await settledPipeline(client, await startPipeline(client, steps));
      const [first, second] = (await graphql(stack, query, { id })).pipeline.steps;
      waits.push(Date.parse(second.conversion.startedAt) - Date.parse(first.conversion.finishedAt));
    }
  });
  report.figure(
    'The wait between two steps',
    median(waits),
    200,
    `ms, at most ${quantile(waits, 1)}, ${PIPELINES} rounds`,
  );
}
