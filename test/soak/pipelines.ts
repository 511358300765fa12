/** A sample as a pipeline: two steps convert it side by side, and a third packs both outputs. */
import assert from 'node:assert/strict';
import { execa } from 'execa';
import { settledPipeline, startPipeline, statusesOf, step } from '../support/pipelines.ts';

/** Gives the id of the pipeline. */
export async function startTwice(client, { upload, order }) {
  const file = await client.upload(...upload);
  const twins = ['left', 'right'].map((name) => step(name, [file], order.target_format, order));
  return startPipeline(client, [...twins, step('both', ['left', 'right'], 'tar')]);
}

/** Tells `onStep` the id of each conversion, and gives the two outputs. */
export async function outputsOf(client, id, onStep) {
  const pipeline = await settledPipeline(client, id);
  for (const { conversion } of pipeline.steps) if (conversion) onStep(conversion.id);
  assert.equal(statusesOf(pipeline), 'completed: completed completed completed');
  const input = await client.download(pipeline.steps.at(-1).conversion.id);
  const { stdout: names } = await execa('bsdtar', ['-tf', '-'], { input, lines: true });
  assert.equal(names.length, 2);
  const options = { input, encoding: 'buffer', stripFinalNewline: false };
  return Promise.all(
    names.map(async (name) => Buffer.from((await execa('bsdtar', ['-xOf', '-', name], options)).stdout)),
  );
}
