/** Takes a planned job through the service, as one pipeline. */
import { type Pipeline, RemoldError, type StepRequest } from '../../client/index.ts';
import { failureOf } from '../../client/pipelines.ts';
import type { Outcome, Task } from '../convert/task.ts';
import { Uploads } from '../convert/uploads.ts';
import { cancelQuietly, cleanUp, keep, outcomeOf, type World } from '../convert/world.ts';
import { Failure, reasonOf } from '../failure.ts';
import { filesOf, lineageOf, type Plan } from './plan.ts';

export async function runJob(plan: Plan, reference: string | undefined, world: World): Promise<void> {
  const uploads = new Uploads(world);
  // A step whose output is there already runs only if a later one needs it.
  const needed = new Set([...plan.tasks.keys()].flatMap((name) => lineageOf(name, plan.steps)));
  const steps = plan.steps.filter((step) => needed.has(step));
  try {
    const request = { reference, steps: await upload(steps, plan, uploads) };
    const { id } = await world.client.pipelines.create(request, { signal: world.stop.signal });
    const pipeline = await follow(id, plan, world);
    for (const [name, task] of plan.tasks) world.report.settle(task, await collect(name, task, pipeline, plan, world));
    await cleanUp(outputsOf(pipeline), world);
  } catch (error) {
    for (const [name, task] of plan.tasks) {
      world.report.settle(task, outcomeOf(inOwnWords(error, name, plan), task, world));
    }
    // Other uploads may be under way.
    world.stop.abort();
  }
  await uploads.cleanUp();
}

async function upload(steps: StepRequest[], { sources }: Plan, uploads: Uploads): Promise<StepRequest[]> {
  const keys = new Set(steps.flatMap(filesOf));
  const sending = [...sources].filter(([key]) => keys.has(key));
  const ids = new Map(
    await Promise.all(sending.map(async ([key, source]) => [key, await uploads.share(source)] as const)),
  );
  return steps.map(({ inputs, assets, ...step }) => ({
    ...step,
    inputs: inputs.map((input) => (input.file ? { file: ids.get(input.file) } : input)),
    assets: assets && Object.fromEntries(Object.entries(assets).map(([link, key]) => [link, ids.get(key) ?? ''])),
  }));
}

/** Gives the pipeline once it has ended, in whatever way, and shows a bar for each step meanwhile. */
async function follow(id: string, { steps, titles }: Plan, world: World): Promise<Pipeline> {
  const { client, report, stop } = world;
  const bars = new Map(steps.map(({ name }) => [name, { path: titles.get(name) ?? name }]));
  function draw(pipeline: Pipeline): void {
    for (const { name, status, conversion } of pipeline.steps) {
      const bar = bars.get(name);
      if (bar) report.progress(bar, { step: 'pipeline', status, share: (conversion?.progress_pct ?? 0) / 100 });
    }
  }
  try {
    const options = { signal: stop.signal, onProgress: report.isLive ? draw : undefined };
    if (report.isLive) draw(await client.pipelines.get(id, options));
    return await client.pipelines.waitFor(id, options);
  } catch (error) {
    if (error instanceof RemoldError && error.pipeline) return error.pipeline;
    const cancelled = await cancelQuietly(id, (options) => client.pipelines.cancel(id, options), report);
    if (cancelled) await cleanUp(outputsOf(cancelled), world);
    throw error;
  } finally {
    for (const bar of bars.values()) report.progress(bar, undefined);
  }
}

function outputsOf({ steps }: Pipeline): string[] {
  return steps.flatMap(({ conversion }) => conversion?.output?.file_id ?? []);
}

/** An output answers for the steps that it needs: their warnings and their failures are its own. */
async function collect(name: string, task: Task, pipeline: Pipeline, plan: Plan, world: World): Promise<Outcome> {
  const names = new Set(lineageOf(name, plan.steps).map((step) => step.name));
  const steps = pipeline.steps.filter((step) => names.has(step.name));
  const conversion = steps.at(-1)?.conversion;
  try {
    if (conversion?.status !== 'completed') throw inOwnWords(failureOf(pipeline, steps), name, plan);
    const warnings = pipeline.warnings
      .filter(({ step }) => names.has(step))
      .map(({ step, code, message }) => ({ code, message: from(step, name, plan) + message }));
    return await keep(task, { ...conversion, warnings }, world);
  } catch (error) {
    return { ...outcomeOf(error, task, world), conversionId: conversion?.id };
  }
}

/** Turns `Step "merge.2": …` into `scan.jpg: …`. */
function inOwnWords(error: unknown, name: string, plan: Plan): unknown {
  const step = error instanceof RemoldError ? error.details?.step : undefined;
  if (typeof step !== 'string') return error;
  const { code, message } = reasonOf(error);
  return new Failure(code, from(step, name, plan) + message.replace(/^Step "(\\.|[^"])*": /, ''));
}

function from(step: string, name: string, { titles }: Plan): string {
  return step === name ? '' : `${titles.get(step) ?? step}: `;
}
