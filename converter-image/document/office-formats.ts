/** Converts between the formats that LibreOffice reads and writes. */
import { join } from 'node:path';
import type { FormatName } from '../../core/catalog/formats.ts';
import { ConversionFailure, type Task } from '../engine.ts';
import { damaged, locked } from './failures.ts';
import type { Filter, Office, OfficeAnswer, OfficeRequest } from './office.ts';

const IMPORTS = {
  docx: ['writer', 'MS Word 2007 XML'],
  doc: ['writer', 'MS Word 97', 'MS Word 95', 'MS WinWord 6.0'],
  odt: ['writer', 'writer8'],
  rtf: ['writer', 'Rich Text Format'],
  txt: ['writer', 'Text (encoded)'],
  html: ['writer', 'HTML (StarWriter)'],
  xlsx: ['calc', 'Calc MS Excel 2007 XML'],
  xls: ['calc', 'MS Excel 97'],
  ods: ['calc', 'calc8'],
  fods: ['calc', 'OpenDocument Spreadsheet Flat XML'],
  pptx: ['impress', 'Impress MS PowerPoint 2007 XML'],
  ppt: ['impress', 'MS PowerPoint 97'],
  odp: ['impress', 'impress8'],
} as const;

export type OfficeFormat = keyof typeof IMPORTS;

export interface OfficeFile {
  path: string;
  format: OfficeFormat;
}

/** Commas, double quotes, UTF-8, and cells as they are shown. */
const CSV: Filter = { FilterName: 'Text - txt - csv (StarCalc)', FilterOptions: '44,34,76,1,,0,false,true,true' };
const PDFA_2B = 2;

export function isOfficeFormat(format: string): format is OfficeFormat {
  return format in IMPORTS;
}

function importFilters(format: OfficeFormat): Filter[] {
  const [, ...names] = IMPORTS[format];
  return names.map((FilterName) => (format === 'txt' ? { FilterName, FilterOptions: 'UTF8,LF' } : { FilterName }));
}

function exportFilter(format: OfficeFormat, target: FormatName, { params }: Task): Filter {
  if (target === 'csv') return CSV;
  if (target === 'html') return { FilterName: 'HTML (StarCalc)' };
  if (isOfficeFormat(target)) return { FilterName: IMPORTS[target][1] };
  const FilterData = { SelectPdfVersion: params.pdfa ? PDFA_2B : 0, ReduceImageResolution: false };
  return { FilterName: `${IMPORTS[format][0]}_pdf_Export`, FilterData };
}

/** Has LibreOffice save the file as `target`, under the task's options, and gives the new file's path. */
export async function saveAs(
  office: Office,
  task: Task,
  file: OfficeFile,
  target: FormatName,
  { flatten }: Pick<OfficeRequest, 'flatten'> = {},
): Promise<string> {
  const { input_password, sheet, landscape, fit_to_width } = task.params;
  const output = join(task.directory, `saved.${target}`);
  const answer = await office.convert(task, {
    input: file.path,
    importFilters: importFilters(file.format),
    password: input_password?.toString(),
    output,
    exportFilter: exportFilter(file.format, target, task),
    preserveMetadata: task.preserveMetadata,
    flatten,
    sheet: sheet?.toString(),
    landscape: landscape === undefined ? undefined : landscape === true,
    fitToWidth: fit_to_width === true,
  });
  if (answer.refusal) throw failureOf(answer, task);
  task.progress(0.5);
  return output;
}

function failureOf({ refusal, sheets = [] }: OfficeAnswer, task: Task): ConversionFailure {
  if (refusal === 'protected') return locked(task);
  if (refusal !== 'no_such_sheet') return damaged(task);
  const names = sheets.map((name) => JSON.stringify(name)).join(', ');
  const listed = names.length > 500 ? `${names.slice(0, 500)}…` : names;
  return new ConversionFailure(
    'invalid_option',
    `sheet names no sheet of this file. It has ${sheets.length}: ${listed}.`,
  );
}
