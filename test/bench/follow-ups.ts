/** Shared Jobs beside the operator's reuse, and how soon an event comes. */
import { readFile } from 'node:fs/promises';
import pLimit from 'p-limit';
import { clientFor } from '../support/client.ts';
import { addWebhook, startReceiver, verified } from '../support/receiver.ts';
import { BULKS, ready, withClass } from './conversions.ts';
import { median, quantile, time } from './measure.ts';
import { stepsFor } from './steps.ts';

const EVENTS = 20;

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
