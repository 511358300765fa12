/** Several images to one PDF. Each is read only when its turn comes, so memory holds one at a time. */
import { open } from 'node:fs/promises';
import type { Task } from '../engine.ts';
import { eachInput, refuseBeyondTotal } from '../inputs.ts';
import { finishOutput, readSource, withMending } from './convert.ts';
import { explain } from './failures.ts';
import { PdfWriter } from './formats/pdf.ts';
import { layOut } from './geometry.ts';
import { pixelsOf } from './limits.ts';
import { copyMetadata } from './metadata.ts';
import type { Stills } from './picture.ts';
import { readSettings, type Settings } from './settings.ts';
import { addPages } from './write/pdf.ts';

export async function joinImages(task: Task): Promise<void> {
  const settings = readSettings(task);
  const pages = await writePages(task, settings);
  const [first] = task.inputs ?? [];
  if (task.preserveMetadata && first) await copyMetadata({ ...task, input: first.path }, undefined, settings);
  await finishOutput(task);
  task.describeInput({ pages });
  task.describeOutput({ pages });
}

async function writePages(task: Task, settings: Settings): Promise<number> {
  await using file = await open(task.output, 'w');
  const pdf = new PdfWriter(file);
  await pdf.start();
  const pages: string[] = [];
  let pixels = 0;
  async function add(part: Task): Promise<void> {
    // No reader gives an animation to a target that has pages.
    const source = (await readSource(part)) as Stills;
    const outputs = source.pages.map((picture) => layOut(picture, settings).output);
    pixels += Math.max(pixelsOf(source.pages), pixelsOf(outputs));
    refuseBeyondTotal(pixels, task.limits.pixels, 'pixels');
    refuseBeyondTotal(pages.length + source.pages.length, task.limits.pages, 'pages');
    pages.push(...(await withMending(part, source, (whole) => addPages(part, pdf, whole, settings))));
  }
  await eachInput(task, (part) => add(part).catch((error: unknown) => Promise.reject(explain(part, error))));
  await pdf.finish(pages);
  return pages.length;
}
