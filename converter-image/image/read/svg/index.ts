/** Rewrites what browsers draw and librsvg skips, and warns of what is still missing. */
import type { Task } from '../../../engine.ts';
import { cascadeOf } from './cascade.ts';
import { drawLabels } from './labels.ts';
import { warnOfLinks } from './links.ts';
import { recodePictures } from './pictures.ts';
import { parseDrawing, writeDrawing } from './tree.ts';
import { resolveVariables } from './variables.ts';

export async function rewriteDrawing(task: Task, text: string): Promise<string> {
  const drawing = parseDrawing(text);
  const styleOf = cascadeOf(drawing);
  warnOfLinks(task, drawing);
  await recodePictures(task, drawing);
  if (text.includes('var(')) resolveVariables(drawing, styleOf);
  drawLabels(task, drawing, styleOf);
  return writeDrawing(drawing);
}
