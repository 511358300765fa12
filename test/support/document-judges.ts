/** Reads converted documents with programs other than those that wrote them. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { extname } from 'node:path';

export function tool(program, ...args) {
  return execFileSync(program, args, { encoding: 'utf8', maxBuffer: 1e8, stdio: 'pipe' });
}

export function entriesOf(path) {
  return tool('unzip', '-Z1', path).trim().split('\n');
}

export function entryOf(path, name) {
  return execFileSync('unzip', ['-p', path, name], { maxBuffer: 1e8 });
}

const TEXT_PARTS = {
  '.docx': 'word/*.xml',
  '.xlsx': 'xl/sharedStrings.xml',
  '.pptx': 'ppt/slides/*.xml',
  '.odt': 'content.xml',
  '.ods': 'content.xml',
  '.odp': 'content.xml',
  '.epub': '*.xhtml',
};

/** The words of a document, with one space between them. */
export function textOf(path) {
  return rawTextOf(path, extname(path)).replaceAll(/\s+/g, ' ').trim();
}

function rawTextOf(path, ending) {
  const untagged = (markup) => markup.replaceAll(/<\/(\w+:)?(p|td|si)>|&#9;/g, ' ').replaceAll(/<[^>]*>/g, '');
  if (ending === '.pdf') return tool('pdftotext', '-raw', path, '-');
  if (ending === '.rtf') return tool('pandoc', '--from=rtf', '--to=plain', '--wrap=none', path);
  if (ending in TEXT_PARTS) return untagged(tool('unzip', '-p', path, TEXT_PARTS[ending]));
  const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  return ending === '.html' ? untagged(text) : text;
}

/** All that a file holds, unpacked: for what must or must not be anywhere in it. */
export function insidesOf(path) {
  const bytes = readFileSync(path, 'latin1');
  if (bytes.startsWith('PK')) return tool('unzip', '-p', path);
  if (!bytes.startsWith('%PDF')) return bytes;
  return tool('pdfinfo', path) + textOf(path) + tool('qpdf', '--qdf', '--preserve-unreferenced', path, '-');
}

export function picturesIn(path) {
  if (path.endsWith('.pdf')) return tool('pdfimages', '-list', path).match(/^ *\d+ +\d+ image /gm)?.length ?? 0;
  const bytes = readFileSync(path, 'latin1');
  if (bytes.startsWith('PK')) return entriesOf(path).filter((name) => /\.(png|jpe?g|gif)$/.test(name)).length;
  return bytes.match(/data:image\/|\\pngblip/g)?.length ?? 0;
}

export function pagesOf(path) {
  const [, count, width, height] = /Pages: +(\d+).*Page size: +([\d.]+) x ([\d.]+)/s.exec(tool('pdfinfo', path));
  return { count: Number(count), landscape: Number(width) > Number(height) };
}
