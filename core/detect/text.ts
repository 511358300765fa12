import iconv from 'iconv-lite';
import { FORMATS, formatOfMime } from '../catalog/formats.ts';
import { has } from './bytes.ts';
import { type Fit, mimesOf } from './fit.ts';

export const TEXT_TYPES = mimesOf('txt', 'md', 'csv', 'tsv', 'html');

const BYTE_ORDER_MARKS = [
  ['\xff\xfe\0\0', 'utf-32le'],
  ['\0\0\xfe\xff', 'utf-32be'],
  ['\xff\xfe', 'utf-16le'],
  ['\xfe\xff', 'utf-16be'],
  ['\xef\xbb\xbf', 'utf-8'],
] as const;

/** Backspace, the kinds of white space, DOS's end of file, escape, and the separators of records and fields. */
const ORDINARY_CONTROLS = new Set([8, 9, 10, 11, 12, 13, 26, 27, 30, 31]);
/** A twelfth of random bytes are other control characters. */
const MAX_STRAY_SHARE = 0.02;
const SPREADSHEET_2003 = 'urn:schemas-microsoft-com:office:spreadsheet';
const PROLOG_PART = /\s+|<\?[^>]*>|<!--.*?-->|<!doctype[^>[]*(\[.*?\]\s*)?>/isy;

export interface Text {
  /** Good enough to find markup in: single-byte and East Asian encodings are all read as Latin-1. */
  content: string;
  /** Its start is too clean for any binary format's header. */
  certain: boolean;
}

/** The start of a file as text, unless it is binary. */
export function readText(head: Buffer): Text | undefined {
  const marked = BYTE_ORDER_MARKS.find(([mark]) => has(head, mark))?.[1];
  const decoded = marked ? iconv.decode(head, marked) : head.toString('latin1');
  const content = withoutPadding(decoded);
  if (isReadable(content) && (!marked || marked === 'utf-8' || isPlausibleUnicode(content))) {
    return { content, certain: hasFewStrays(decoded.slice(0, 512), 0) };
  }
  const wide = ['utf-16le', 'utf-16be']
    // Most binary files show themselves early, which spares decoding all of the head.
    .filter((encoding) => hasFewStrays(iconv.decode(head.subarray(0, 16_384), encoding), 0))
    .map((encoding) => iconv.decode(head, encoding))
    .find((text) => hasFewStrays(text, 0) && /[\n ,]|^[!-~]+$/.test(text) && isPlausibleUnicode(text));
  return wide === undefined ? undefined : { content: wide, certain: false };
}

/** Some programs fill a file's last block with zeros. */
function withoutPadding(text: string): string {
  let end = text.length;
  while (text[end - 1] === '\0') end--;
  return end > 0 ? text.slice(0, end) : text;
}

function isReadable(text: string): boolean {
  return hasFewStrays(text, text.length * MAX_STRAY_SHARE);
}

/** Nearly any bytes decode as UTF-16, but into private and unassigned characters. The last may be cut in half. */
function isPlausibleUnicode(text: string): boolean {
  return (text.slice(0, -1).match(/[\p{Co}\p{Cn}\p{Cs}]/gu)?.length ?? 0) <= text.length * MAX_STRAY_SHARE;
}

function hasFewStrays(text: string, most: number): boolean {
  let strays = 0;
  for (let index = 0; index < text.length && strays <= most; index++) {
    const code = text.charCodeAt(index);
    if (code < 32 && !ORDINARY_CONTROLS.has(code)) strays++;
  }
  return strays <= most;
}

export function identifyText(text: string): Fit {
  if (/^\s*\{\\rtf/.test(text)) return { mime: FORMATS.rtf.mime, others: TEXT_TYPES };
  if (text.startsWith('%!PS')) return { mime: 'application/postscript', others: TEXT_TYPES };
  const others = [...TEXT_TYPES];
  // A drawing's root may follow a very long comment, and a PDF may be cut off after its first line.
  if (text.trimStart().startsWith('<') && /<(\w{1,20}:)?svg[\s>/]/.test(text)) others.push(FORMATS.svg.mime);
  if (text.startsWith('%PDF-')) others.push(FORMATS.pdf.mime);
  const [headers = ''] = text.trimStart().split(/\r?\n\r?\n/, 1);
  if (isWebArchive(headers)) return { mime: FORMATS.html.mime, others, byName: true, mayBeMail: true };
  const mayBeMail = /^(From |[\w-]+:)/.test(headers);
  if (mayBeMail) others.push(FORMATS.eml.mime);
  // A memo has From, To and Subject too, but none of these.
  const isMail = mayBeMail && /^(mime-version|message-id|received|return-path):/im.test(headers);
  return { mime: isMail ? FORMATS.eml.mime : (markupType(text) ?? FORMATS.txt.mime), others, byName: true };
}

/** MHTML is written as an e-mail is, but went to nobody. A page without pictures may be saved as a single part. */
function isWebArchive(headers: string): boolean {
  return (
    /^[\w-]+:/.test(headers) &&
    /^mime-version:/im.test(headers) &&
    /^content-type:\s*(multipart\/related|text\/html)/im.test(headers) &&
    !/^(to|cc|bcc|received|delivered-to):/im.test(headers)
  );
}

function markupType(text: string): string | undefined {
  let start = 0;
  for (PROLOG_PART.lastIndex = 0; PROLOG_PART.test(text);) start = PROLOG_PART.lastIndex;
  const root = /^<(?:[\w-]+:)?([\w-]+)[\s>/]/.exec(text.slice(start, start + 100))?.[1]?.toLowerCase() ?? '';
  if (root === 'svg') return FORMATS.svg.mime;
  if (/<!doctype html/i.test(text.slice(0, start)) || /^(html|head|body|meta|title|style|table|div|p|h1)$/.test(root)) {
    return FORMATS.html.mime;
  }
  if (root === 'workbook' && text.includes(SPREADSHEET_2003)) return FORMATS.xls.mime;
  if (text.startsWith('<?xml')) return 'application/xml';
  // A table that was exported for Excel may follow any scrap of markup.
  return /^(br?|font|center|link|script|form|span|img|h[2-6])$/.test(root) && /<table[\s>]/i.test(text)
    ? FORMATS.html.mime
    : undefined;
}

/** A type outside the catalog whose files are text. */
export function isTextType(mime: string): boolean {
  const textual = /^(text|message)\/[\w.+-]{1,127}$|^\w+\/([\w.+-]{1,120}\+)?(json|xml)$/;
  return !formatOfMime(mime) && textual.test(mime);
}
