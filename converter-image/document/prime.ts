import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Engine, EngineSetup } from '../engine.ts';
import { withSampleTask } from '../prime.ts';
import type { Office } from './office.ts';

const PAGE = '<h1>Heading</h1><p>Some <b>bold</b> <i>text</i><ul><li>item</ul><table border="1"><tr><td>cell</table>';

/** Starts LibreOffice, has it write a small docx, and converts that to PDF the way that a user's file goes. */
export function prime(setup: EngineSetup, office: Office, engine: Engine): Promise<void> {
  return withSampleTask(setup, 'docx', 'pdf', async (task) => {
    const page = join(task.directory, 'page.html');
    await writeFile(page, PAGE);
    const { refusal } = await office.convert(task, {
      input: page,
      importFilters: [{ FilterName: 'HTML (StarWriter)' }],
      output: task.input,
      exportFilter: { FilterName: 'MS Word 2007 XML' },
      preserveMetadata: false,
    });
    if (refusal) throw new Error(`LibreOffice cannot convert html to docx (${refusal}). Is Writer installed?`);
    await engine.convert(task);
  });
}
