/** One input of a merge, with its objects in the editor that holds them all. */
import type { Task } from '../../../engine.ts';
import { type Dictionary, type Editor, type Included, isDictionary } from '../../../pdf/editor.ts';
import { type QpdfJob, runQpdf } from '../../../qpdf.ts';
import { damaged, locked } from '../../failures.ts';
import { isCutShort, openPdf } from '../open.ts';
import { withRealPages } from '../placeholders.ts';

export interface Part extends Included {
  title: string;
  catalog: Dictionary;
  /** Every dictionary that it uses. */
  dictionaries: Dictionary[];
  warn: Task['warn'];
}

export async function readPart(task: Task, editor: Editor, title: string): Promise<Part> {
  let included = await include(task, editor, task.input);
  const catalogOf = ({ trailer }: Included): Dictionary => editor.dictionary(trailer['/Root']);
  const own = catalogOf(included);
  if (own['/Collection'] || editor.dictionary(own['/AcroForm'])['/XFA']) {
    const opened = await openPdf(task, task.input);
    const { path } = await withRealPages(task, opened);
    if (path !== opened.path) included = await include(task, editor, path);
  }
  const catalog = catalogOf(included);
  // qpdf passes over a page that it cannot find.
  const stated = Number(editor.get(editor.dictionary(catalog['/Pages'])['/Count']));
  if (included.pages.length === 0 || included.pages.length < stated) throw damaged(task);
  const dictionaries = [...editor.reach(catalog)].filter(isDictionary);
  return { ...included, title, catalog, dictionaries, warn: (...warning) => task.warn(...warning) };
}

async function include(task: Task, editor: Editor, path: string): Promise<Included> {
  if (isCutShort(path)) throw damaged(task);
  return editor.include(path, async (job: QpdfJob) => {
    const password = task.params.input_password;
    // A file that only forbids printing or copying opens with no password, and not with another file's.
    let outcome = await runQpdf(task, job);
    if (outcome === 'locked' && password !== undefined) outcome = await runQpdf(task, { ...job, password });
    if (outcome !== 'done') throw outcome === 'locked' ? locked(task) : damaged(task);
  });
}
