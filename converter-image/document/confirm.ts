import type { FormatName } from '../../core/catalog/formats.ts';
import { headOf, tailOf } from '../bytes.ts';
import type { Task } from '../engine.ts';
import { damaged, textless } from './failures.ts';

type Shape = [start: string, nearEnd: string];

const odf = (kind: string): Shape => [`mimetypeapplication/vnd.oasis.opendocument.${kind}`, 'content.xml'];

/** What a whole file of each kind holds at its ends. A zip lists its entries last. */
const SHAPES: Partial<Record<FormatName, Shape>> = {
  pdf: ['%PDF-', '%%EOF'],
  docx: ['PK', 'word/document.xml'],
  xlsx: ['PK', 'xl/worksheets/'],
  pptx: ['PK', 'ppt/presentation.xml'],
  odt: odf('text'),
  ods: odf('spreadsheet'),
  odp: odf('presentation'),
  epub: ['mimetypeapplication/epub+zip', '.xhtml'],
  zip: ['PK', 'page-'],
  rtf: ['{\\rtf', '}'],
  png: ['\x89PNG', 'IEND'],
  webp: ['WEBPVP8', ''],
  jpg: ['\xff\xd8', '\xff\xd9'],
};

/** Throws unless the output is of the target type and holds something. */
export function confirmOutput(task: Task): void {
  const head = headOf(task.output, 2e6).toString('latin1');
  const tail = tailOf(task.output, 2e6).toString('latin1');
  const shape = SHAPES[task.target];
  if (shape && !(head.slice(0, 100).includes(shape[0]) && tail.includes(shape[1]))) throw damaged(task);
  if (!/[^\t-\r ]/.test(head + tail)) throw textless(task);
}
