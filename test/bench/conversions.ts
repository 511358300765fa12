/** Remold and the bare engine take turns on the same input. The first round of each warms up, and is not counted. */
import { randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { changeClass } from '../support/classes.ts';
import { podProcesses, readyStandby } from '../support/workers.ts';
import { calm, median, megabytesOf, time } from './measure.ts';

/** `atOnce` is the bare side's. Remold has `slots`, and as many standbys. */
export const BULKS = [
  { of: 'thumbnail', name: '100 small PNGs', count: 100, atOnce: 4, slots: 3, most: 3 },
  { of: 'letter', name: '20 DOCX', count: 20, atOnce: 1, slots: 2, most: 0.25 },
];

/** No cache can know these bytes. Every format here ignores a few bytes after its end. */
function unseen(bytes, path) {
  const copy = Buffer.from(bytes);
  // A zip must end in its directory, so there a local header's time changes instead.
  if (path.endsWith('.docx')) randomBytes(4).copy(copy, 10);
  return path.endsWith('.docx') ? copy : Buffer.concat([copy, Buffer.from(`\n%${randomBytes(7).toString('hex')}`)]);
}

async function check({ folder }, work, output) {
  const path = join(folder, `output.${work.target}`);
  await writeFile(path, output);
  await work.check(path);
}

export async function withClass({ stack }, type, spec, work) {
  await changeClass(stack, type, spec);
  await work();
  await changeClass(stack, type, { standby: 0, maxConversionsPerJob: 1 });
}

export async function ready({ stack }, type, standby) {
  const seen = [];
  while (seen.length < standby) seen.push((await readyStandby(stack, type, seen)).name);
  await calm();
}

/** Only the usual conditions have targets. */
export async function single(bench, { standby = 1, variant = '' } = {}) {
  for (const [key, work] of Object.entries(bench.work).filter(([name]) => bench.wants(name))) {
    const path = await bench.inputOf(key);
    const bytes = await readFile(path);
    const [ours, theirs] = [[], []];
    await withClass(bench, work.type, { standby }, async () => {
      for (let round = 0; round <= (standby ? work.rounds : Math.min(work.rounds, 3)); round += 1) {
        await ready(bench, work.type, standby);
        ours.push(await bench.steps.convert(work, path, unseen(bytes, path)));
        await ready(bench, work.type, standby);
        theirs.push(await time(() => work.bare(path)));
      }
    });
    await check(bench, work, ours.shift().output);
    bench.report.ratio(
      work.name + variant,
      ours.map(({ ms }) => ms),
      theirs.slice(1),
      variant ? undefined : work.most,
    );
    const laps = Object.keys(ours[0].laps).map(
      (step) => `${step} ${Math.round(median(ours.map((run) => run.laps[step])))}`,
    );
    console.log(`    ms: ${laps.join(', ')}`);
  }
}

export async function oneCall(bench) {
  const [work, path] = [bench.work.thumbnail, await bench.inputOf('thumbnail')];
  const bytes = await readFile(path);
  const [once, stepwise] = [[], []];
  let output;
  await withClass(bench, work.type, { standby: 1 }, async () => {
    for (let round = 0; round <= work.rounds; round += 1) {
      await ready(bench, work.type, 1);
      once.push(await time(async () => (output = await bench.steps.convertOnce(work, path, unseen(bytes, path)))));
      await ready(bench, work.type, 1);
      stepwise.push(await time(() => bench.steps.convert(work, path, unseen(bytes, path))));
    }
  });
  await check(bench, work, output);
  bench.report.ratio('One call beside the five steps', once.slice(1), stepwise.slice(1), 1);
}

/** With the official signatures clamd also hashes the look of each picture, which it skips for EICAR alone. */
export async function withImageHash(bench) {
  const { stack, work, wants } = bench;
  const path = join(stack.home, 'config/clamd.conf');
  const config = await readFile(path, 'utf8');
  const restartWith = (text) => writeFile(path, text).then(() => stack.restart('clamd'));
  await restartWith(config.replace('ScanImageFuzzyHash no', ''));
  const pictures = (key) => wants(key) && work[key].type === 'image';
  await single({ ...bench, wants: pictures }, { variant: ", with clamd's image hash" });
  await restartWith(config);
}

export async function bulks(bench, reuse) {
  for (const { of, name, count, atOnce, slots, most } of BULKS.filter((bulk) => bench.wants(bulk.of))) {
    const [work, path] = [bench.work[of], await bench.inputOf(of)];
    const bytes = await readFile(path);
    const files = await pLimit(4).map(Array(count).fill(path), () => bench.steps.upload(path, bytes));
    const [ours, theirs] = [[], []];
    let snapshots;
    await work.bare(path);
    await withClass(
      bench,
      work.type,
      { standby: slots, maxConcurrent: slots, maxConversionsPerJob: reuse ? 100 : 1 },
      async () => {
        for (let round = 0; round < (reuse ? 5 : 1); round += 1) {
          await ready(bench, work.type, slots);
          ours.push(await time(async () => (snapshots = await bench.steps.bulk(work, files))));
          await ready(bench, work.type, slots);
          theirs.push(await time(() => pLimit(atOnce).map(files, () => work.bare(path))));
        }
      },
    );
    await check(bench, work, await bench.steps.download(snapshots.at(-1)));
    bench.report.ratio(
      `A bulk of ${name}, ${reuse ? 'with' : 'without'} reuse`,
      ours,
      theirs,
      reuse ? most : undefined,
    );
  }
}

/** The resident memory of a worker and its engine's processes together, sampled every 25 ms. */
export async function memory(bench) {
  for (const [key, work] of Object.entries(bench.work).filter(([name]) => bench.wants(name))) {
    const peaks = [];
    for (const path of [await bench.inputOf(key), await work.make(10)]) {
      const bytes = await readFile(path);
      await calm();
      peaks.push(await peakOfWorkers(bench, () => bench.steps.convert(work, path, bytes)));
    }
    bench.report.figure(
      `${work.name}, memory at 10 times`,
      peaks[1] / peaks[0],
      undefined,
      `${peaks[1]} beside ${peaks[0]} MB`,
    );
  }
}

/** The most that the workers' processes hold together during `work`, in MB. */
export async function peakOfWorkers({ stack }, work) {
  let [peak, last] = [0, 0];
  const resident = () => podProcesses(stack).reduce((sum, { pid }) => sum + megabytesOf(pid, 'VmRSS'), 0);
  // A process that forks counts twice for a moment, so a peak must last for two samples.
  const sampler = setInterval(() => {
    const now = resident();
    [peak, last] = [Math.max(peak, Math.min(now, last)), now];
  }, 25);
  await work().finally(() => clearInterval(sampler));
  return Math.round(peak);
}
