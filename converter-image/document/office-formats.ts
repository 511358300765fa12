/** Converts between the formats that LibreOffice reads and writes. */
import { join } from 'node:path';
import type { FormatName } from '../../core/catalog/formats.ts';
import { headOf, tailOf } from '../bytes.ts';
import { ConversionFailure, type Task } from '../engine.ts';
import { damaged, locked } from './failures.ts';
import type { Filter, Office, OfficeAnswer, OfficeRequest } from './office.ts';

/** The application, then its filters. An encrypted xlsx has the container of an xls, and passes for one. */
const IMPORTS = {
  docx: ['writer', 'MS Word 2007 XML'],
  doc: ['writer', 'MS Word 97', 'MS Word 95', 'MS WinWord 6.0', 'MS Word 2007 XML'],
  odt: ['writer', 'writer8'],
  rtf: ['writer', 'Rich Text Format'],
  txt: ['writer', 'Text (encoded)'],
  html: ['writer', 'HTML (StarWriter)'],
  xlsx: ['calc', 'Calc MS Excel 2007 XML'],
  xls: ['calc', 'MS Excel 97', 'Calc MS Excel 2007 XML'],
  ods: ['calc', 'calc8'],
  fods: ['calc', 'OpenDocument Spreadsheet Flat XML'],
  xml2003: ['calc', 'MS Excel 2003 XML Orcus'],
  pptx: ['impress', 'Impress MS PowerPoint 2007 XML'],
  ppt: ['impress', 'MS PowerPoint 97', 'Impress MS PowerPoint 2007 XML'],
  odp: ['impress', 'impress8'],
} as const;

export type OfficeFormat = keyof typeof IMPORTS;

export interface OfficeFile {
  path: string;
  format: OfficeFormat;
}

/** The size and the token that start the `Current User` record of an encrypted presentation. */
const ENCRYPTED_PPT = '\x14\0\0\0\xdf\xc4\xd1\xf3';
const PDFA_2B = 2;

export function isOfficeFormat(format: string): format is OfficeFormat {
  return format in IMPORTS;
}

export function importFilters(format: OfficeFormat): Filter[] {
  const [, ...names] = IMPORTS[format];
  return names.map((FilterName) => (format === 'txt' ? { FilterName, FilterOptions: 'UTF8,LF' } : { FilterName }));
}

function exportFilter(format: OfficeFormat, target: FormatName, { params }: Task): Filter {
  if (target === 'csv' || target === 'md') return { FilterName: 'Text - txt - csv (StarCalc)' };
  if (target === 'html') return { FilterName: 'HTML (StarCalc)' };
  if (isOfficeFormat(target)) return { FilterName: IMPORTS[target][1] };
  const FilterData = {
    SelectPdfVersion: params.pdfa ? PDFA_2B : 0,
    ReduceImageResolution: false,
    // A thumbnail needs no page after its own.
    ...(params.longest_side && { PageRange: `1-${Number.parseInt(String(params.page_range ?? 1))}` }),
    ExportNotes: false,
    // A link to a neighbouring file would name the worker's folder.
    ExportLinksRelativeFsys: true,
  };
  return { FilterName: `${IMPORTS[format][0]}_pdf_Export`, FilterData };
}

/** Has LibreOffice save the file as `target`, under the task's options, and gives the new file's path. */
export async function saveAs(
  office: Office,
  task: Task,
  file: OfficeFile,
  target: FormatName,
  { flatten, inserts }: Pick<OfficeRequest, 'flatten' | 'inserts'> = {},
): Promise<string> {
  const { input_password, sheet, landscape, fit_to_width } = task.params;
  if (file.format === 'ppt') refuseEncryptedSlides(file.path);
  // The RTF reader takes any bytes for an empty document.
  if (file.format === 'rtf' && !headOf(file.path, 100).includes('{\\rt')) throw damaged(task);
  const output = join(task.directory, `saved.${target}`);
  const request: OfficeRequest = {
    source: task.source,
    target: task.target,
    input: file.path,
    importFilters: importFilters(file.format),
    password: input_password?.toString(),
    output,
    exportFilter: exportFilter(file.format, target, task),
    preserveMetadata: task.preserveMetadata,
    flatten,
    inserts,
    sheet: sheet?.toString(),
    landscape: landscape === undefined ? undefined : landscape === true,
    fitToWidth: fit_to_width === true,
  };
  // Drawing the pages, or Pandoc, takes about as long again.
  const share = task.target === 'zip' || flatten ? 0.5 : 0.9;
  const answer = await office.convert(task, request, (fraction) => task.progress(fraction * share));
  if (answer.refusal) throw failureOf(answer, task);
  for (const { code, message } of answer.warnings ?? []) task.warn(code, message);
  task.describeInput(answer.input ?? {});
  task.describeOutput(answer.output ?? {});
  task.progress(share);
  return output;
}

/** LibreOffice cannot decrypt the old PowerPoint format, and would call the file damaged. */
function refuseEncryptedSlides(path: string): void {
  if (![headOf(path, 1e6), tailOf(path, 1e6)].some((end) => end.includes(ENCRYPTED_PPT, 'latin1'))) return;
  const message = 'A protected ppt cannot be opened. Save it without its password, or as pptx and send input_password.';
  throw new ConversionFailure('password_required', message);
}

function failureOf({ refusal, sheets = [] }: OfficeAnswer, task: Task): ConversionFailure {
  if (refusal === 'protected') return locked(task);
  if (refusal === 'fixed_sheets') {
    const message =
      "The workbook's structure is protected, so sheet works only for csv. Unprotect it, or leave sheet out.";
    return new ConversionFailure('invalid_option', message);
  }
  if (refusal !== 'no_such_sheet') return damaged(task);
  const names = sheets.map((name) => JSON.stringify(name)).join(', ');
  const listed = names.length > 500 ? `${names.slice(0, 500)}…` : names;
  return new ConversionFailure(
    'invalid_option',
    `sheet names no sheet of this file. It has ${sheets.length}: ${listed}.`,
  );
}
