/** Pipelines, for a client of /v2. */
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';

/** An input is a file, or the name of a step. */
export function step(name, inputs, target_format, more) {
  const named = inputs.map((input) => (typeof input === 'string' ? { step: input } : { file: input.id }));
  return { name, inputs: named, target_format, ...more };
}

export async function startPipeline(client, steps, more) {
  const body = { steps, ...more };
  return (await client.expect(202, 'POST', '/pipelines', body, { 'idempotency-key': randomUUID() })).id;
}

/** Gives the pipeline once it has ended. */
export async function settledPipeline(client, id, seconds = 600) {
  for (const end = Date.now() + seconds * 1000; Date.now() < end;) {
    const pipeline = await client.expect(200, 'GET', `/pipelines/${id}?wait=60`);
    if (pipeline.status !== 'processing') return pipeline;
  }
  return assert.fail(`${id} has not finished after ${seconds} s`);
}

export function statusesOf({ status, steps }) {
  return `${status}: ${steps.map((one) => one.status).join(' ')}`;
}
