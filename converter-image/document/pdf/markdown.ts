/** PDF to Markdown, for programs that read text: no running heads, and no pictures. */
import { writeFile } from 'node:fs/promises';
import type { Task } from '../../engine.ts';
import { listed } from '../../findings.ts';
import { toMarkdown } from '../blocks.ts';
import type { Pdf } from './open.ts';
import { findStructure } from './structure/index.ts';

export async function writeMarkdown(task: Task, pdf: Pdf): Promise<void> {
  const { body, drawnPages } = await findStructure(task, pdf);
  await writeFile(task.output, toMarkdown(body.filter((block) => block.kind !== 'figure')));
  const pictured = new Set([...body.flatMap((block) => (block.kind === 'figure' ? block.page : [])), ...drawnPages]);
  for (const page of pdf.recognised ?? []) pictured.delete(page);
  if (pictured.size === 0) return;
  const pages = listed([...pictured].sort((a, b) => a - b));
  task.warn('content_omitted', `The pictures and drawings on page ${pages} are left out.`);
}
