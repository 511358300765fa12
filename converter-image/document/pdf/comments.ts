/** Poppler reads the text of a comment box or a stamp as if it stood on the page. */
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Task } from '../../engine.ts';
import { type Dictionary, dictionariesIn, findObjects } from './objects.ts';
import { qpdf } from './qpdf.ts';

/** The annotations whose appearance may hold words. Form fields and watermarks are part of the page. */
const COMMENTS = ['/FreeText', '/Text', '/Stamp', '/Line'];
const HIDDEN = 2;

/** The path of the PDF, or of a copy in which its comments are hidden. */
export async function withoutComments(task: Task, inputFile: string): Promise<string> {
  const changed: Record<string, { value: unknown }> = {};
  for (const [key, value] of await findObjects(task, inputFile, COMMENTS)) {
    for (const comment of dictionariesIn(value).filter(isComment)) {
      comment['/F'] = HIDDEN;
      changed[key] = { value };
    }
  }
  if (Object.keys(changed).length === 0) return inputFile;
  const [updateFromJson, outputFile] = [join(task.directory, 'hide.json'), join(task.directory, 'uncommented.pdf')];
  await writeFile(updateFromJson, JSON.stringify({ qpdf: [{ jsonversion: 2 }, changed] }));
  await qpdf(task, { inputFile, updateFromJson, decrypt: '', streamData: 'preserve', outputFile });
  return outputFile;
}

/** The typewriter tool is how a form without fields gets filled in. */
function isComment({ '/Subtype': kind, '/Rect': box, '/IT': intent }: Dictionary): boolean {
  return box !== undefined && COMMENTS.includes(String(kind)) && !/typewriter/i.test(String(intent));
}
