/** What an xlsx shows in Excel, and LibreOffice does not read. */
import type { Task } from '../../../engine.ts';
import { listed } from '../../../findings.ts';
import type { Parts } from '../parts.ts';

const UNREAD: [part: RegExp, what: string][] = [
  [/^xl\/charts\/chartEx/i, 'charts of the newer kinds (such as waterfall or treemap)'],
  [/^xl\/slicers\//i, 'slicers'],
  [/^xl\/timelines\//i, 'timelines'],
  [/^xl\/(richData\/_rels\/richValueRel|cellimages)\.xml/i, 'pictures placed in cells'],
];

export async function warnOfLostObjects(parts: Parts, task: Task): Promise<void> {
  if (task.target === 'csv') return;
  const lost = UNREAD.filter(([part]) => parts.names(part).length > 0).map(([, what]) => what);
  if (lost.length > 0) {
    task.warn('content_omitted', `The workbook's ${listed(lost)} are left out. Paste them over the sheet as pictures.`);
  }
  for (const name of parts.names(/^xl\/pivotTables\/[^/]+\.xml$/i)) {
    if (/pivotTableStyleInfo\b[^<>]*\bname="[^"]/.test(String(await parts.read(name)))) {
      task.warn('appearance_changed', "Pivot tables are drawn without their styles' colours and lines.");
    }
  }
}
