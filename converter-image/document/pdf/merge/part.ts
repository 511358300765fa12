/** One input of a merge, with its objects in the editor that holds them all. */
import type { Task } from '../../../engine.ts';
import { type Dictionary, type Editor, type Included, isDictionary } from '../../../pdf/editor.ts';
import { type QpdfJob, runQpdf } from '../../../qpdf.ts';
import { damaged, locked } from '../../failures.ts';
import { isCutShort, openPdf } from '../open.ts';
import { withRealPages } from '../placeholders.ts';

/** qpdf mends what it can, and only warns of a page or a part of one that it had to leave out. */
const LOSS = /Pages tree includes non-dictionary|not found in file after regenerating|unable to recover stream/;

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
  if (included.pages.length === 0) throw damaged(task);
  const dictionaries = [...editor.reach(catalog)].filter(isDictionary);
  return { ...included, title, catalog, dictionaries, warn: (...warning) => task.warn(...warning) };
}

async function include(task: Task, editor: Editor, path: string): Promise<Included> {
  if (isCutShort(path)) throw damaged(task);
  const onErrorLine = (line: string): void => {
    if (LOSS.test(line)) throw damaged(task);
  };
  return editor.include(path, async (job: QpdfJob) => {
    const password = task.params.input_password;
    // A file that only forbids printing or copying opens with no password, and not with another file's.
    let outcome = await runQpdf(task, job, { onErrorLine });
    if (outcome === 'locked' && password !== undefined)
      outcome = await runQpdf(task, { ...job, password }, { onErrorLine });
    if (outcome !== 'done') throw outcome === 'locked' ? locked(task) : damaged(task);
  });
}
