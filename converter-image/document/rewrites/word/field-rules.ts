/**
 * LibreOffice calculates fields anew: a reference into another file becomes an error message, and a date or a file name
 * that of the worker. So a field becomes the plain text of its stored result, by these rules.
 */
import type { FormatName } from '../../../../core/catalog/formats.ts';

export const REFERENCES = ['REF', 'PAGEREF', 'NOTEREF'];
/** A header stores one result for all of its pages. */
export const BY_PAGE = ['PAGE', 'NUMPAGES', 'SECTION', 'SECTIONPAGES', 'STYLEREF', 'PAGEREF'];
/** These follow from the document itself, and whoever edits it needs them alive. */
const STRUCTURAL = [...REFERENCES, ...BY_PAGE, 'SEQ', 'MERGEFIELD', 'IF', '='];
const CIRCUMSTANTIAL = `FILENAME FILESIZE TEMPLATE DATE TIME CREATEDATE SAVEDATE PRINTDATE EDITTIME REVNUM AUTHOR
LASTSAVEDBY USERNAME USERINITIALS USERADDRESS TITLE SUBJECT KEYWORDS COMMENTS INFO DOCPROPERTY DOCVARIABLE NUMWORDS
NUMCHARS`.split(/\s/);

export const CALCULATED = [...STRUCTURAL, ...CIRCUMSTANTIAL];

export interface Field {
  /** Such as `REF`. */
  name: string;
  isInMargin: boolean;
  /** It refers to a bookmark that the document lacks. */
  isDangling: boolean;
}

export function isEditable(target: FormatName): boolean {
  return ['docx', 'odt', 'rtf', 'pptx', 'odp'].includes(target);
}

export function becomesText({ name, isInMargin, isDangling }: Field, target: FormatName): boolean {
  if (isDangling) return true;
  if (isInMargin && BY_PAGE.includes(name)) return false;
  return (isEditable(target) ? CIRCUMSTANTIAL : CALCULATED).includes(name);
}

/** Reads an instruction such as `REF _Ref12 \h`. */
export function readInstruction(instruction: string): { name: string; bookmark?: string } {
  const [, word = '', argument = ''] = /^\s*(=|[a-z]+)\s*"?([^\s"\\]*)/i.exec(instruction) ?? [];
  const name = word.toUpperCase();
  return REFERENCES.includes(name) ? { name, bookmark: argument } : { name };
}
