/** The scanner under a rush of finalizes, and under one account's heavy archives. */
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildZip } from '../support/archive-builders.ts';
import { newClient, png } from '../support/client.ts';
import { startStack } from '../support/stack.ts';
import { onStack } from './stage.ts';

const CALM_FINALIZES = 40;
const MAX_PACE_RATIO = 1.5;
const MAX_NEIGHBOUR_SECONDS = 10;
const GIVE_UP_MS = 900_000;

/** All of a rush must pass, each at about the cost that it has in a smaller one. */
export async function finalizes({ finalizes: count, finalizeBytes }) {
  return onStack(await startStack(undefined), async (stack) => {
    const client = await newClient(stack);
    const side = Math.ceil(Math.sqrt(finalizeBytes / 3));
    const bytes = await png(side, side);
    const rush = async (size) => finalizeAll(client, await stageMany(client, size, bytes, 'image/png', 'a.png'));
    const calm = await rush(Math.min(CALM_FINALIZES, Math.ceil(count / 2)));
    const crowded = await rush(count);
    const ratio = crowded.seconds / crowded.count / (calm.seconds / calm.count);
    console.log(`  ${calm.summary}\n  ${crowded.summary}; each cost ${ratio.toFixed(2)} times as much`);
    const slow =
      ratio > MAX_PACE_RATIO ? [`A finalize costs more than ${MAX_PACE_RATIO} times as much in the rush`] : [];
    return [...calm.problems, ...crowded.problems, ...slow];
  });
}

/** Another account's small files must pass quickly, for as long as the archives are being scanned. */
export async function zips({ zips: count, zipEntries }) {
  return onStack(await startStack(undefined), async (stack) => {
    const [heavy, neighbour] = [await newClient(stack), await newClient(stack)];
    const entries = Array.from({ length: zipEntries }, (_, index) => ({
      name: `${index}.txt`,
      text: randomBytes(50).toString('hex'),
    }));
    const slots = await stageMany(heavy, count, buildZip(entries), 'application/zip', 'many.zip');
    let isOver = false;
    const scanned = finalizeAll(heavy, slots).finally(() => (isOver = true));
    const small = [];
    do {
      small.push(await finalizeAll(neighbour, await stageMany(neighbour, 1, await png(), 'image/png', 'a.png')));
      await sleep(1000);
    } while (!isOver);
    const { summary, problems } = await scanned;
    const slowest = Math.max(...small.map(({ seconds }) => seconds));
    console.log(`  ${summary}; the slowest of another account's ${small.length} took ${slowest.toFixed(1)} s`);
    if (slowest > MAX_NEIGHBOUR_SECONDS) problems.push(`Another account waited over ${MAX_NEIGHBOUR_SECONDS} s`);
    return [...problems, ...small.flatMap((one) => one.problems)];
  });
}

async function stageMany(client, count, bytes, mime, name) {
  const slots = [];
  while (slots.length < count) slots.push({ ...(await client.stage(bytes, mime, name)), mime });
  return slots;
}

/** Finalizes all at once, as clients that honour Retry-After. Only a busy scanner is a reason to repeat. */
async function finalizeAll(client, slots) {
  const began = performance.now();
  let repeats = 0;
  const finalize = async ({ file_id, storage_key, mime }) => {
    for (; ; repeats += 1) {
      const answer = await client.send('POST', `/files/${file_id}/finalize`, { storage_key, declared_mime: mime });
      if (!answer.body.error?.details?.busy || performance.now() - began > GIVE_UP_MS) return answer;
      await sleep(answer.headers.get('retry-after') * 1000);
    }
  };
  const failed = (await Promise.all(slots.map(finalize))).filter(({ status }) => status !== 201);
  const seconds = (performance.now() - began) / 1000;
  return {
    count: slots.length,
    seconds,
    summary: `${slots.length} finalizes at once took ${seconds.toFixed(1)} s, with ${repeats} repeats`,
    problems: failed.length > 0 ? [`${failed.length} of ${slots.length} finalizes failed: ${failed[0].text}`] : [],
  };
}
