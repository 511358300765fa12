import { rename } from 'node:fs/promises';
import { PICTURES } from '../../core/catalog/document.ts';
import type { FormatName } from '../../core/catalog/formats.ts';
import type { StartEngine, Task } from '../engine.ts';
import { confirmOutput } from './confirm.ts';
import { Office } from './office.ts';
import { convertPdf, describePages } from './pdf/index.ts';
import { countOfficePages } from './pdf/open.ts';
import { needsRewrite } from './pdf/rewrite.ts';
import { prime } from './prime.ts';

/** The targets that are made of a document's printed pages. */
const PRINTED: FormatName[] = ['pdf', 'zip', ...PICTURES];

export const startEngine: StartEngine = async (setup) => {
  const office = new Office(setup.home);
  const engine = {
    async convert(task: Task): Promise<void> {
      if (task.inputs) await (await import('./pdf/merge/index.ts')).mergePdfs(task);
      await (task.source === 'pdf' ? convertPdf(task, task.input) : fromDocument(office, task));
      confirmOutput(task);
    },
    close: (): Promise<void> => office.stop(),
  };
  if (setup.warm)
    await Promise.all([prime(setup, office, engine), import('./routes/index.ts'), import('./pdf/page-images.ts')]);
  return engine;
};

async function fromDocument(office: Office, task: Task): Promise<void> {
  const { convertDocument } = await import('./routes/index.ts');
  if (!PRINTED.includes(task.target)) return rename(await convertDocument(office, task, task.target), task.output);
  const path = await convertDocument(office, task, 'pdf');
  if (task.target !== 'pdf' || needsRewrite(task))
    return convertPdf(task, path, { printedAsPdfa: task.params.pdfa === true });
  const pages = await countOfficePages(task, path);
  describePages(task, pages);
  task.describeOutput({ pages });
  return rename(path, task.output);
}
