import { readFile } from 'node:fs/promises';
import { fileTypeFromFile } from 'file-type';
import sharp from 'sharp';
import t from 'tap';
import { DOCUMENT_PAIRS, PICTURES } from '../../core/catalog/document.ts';
import { epubOf, pdfOf, sheetXml, slideXml, useAuthor } from '../../test/support/document-files.ts';
import { entriesOf, entryOf, textOf } from '../../test/support/document-judges.ts';
import { useEngine } from '../../test/support/engine.ts';
import { startEngine } from './index.ts';

const WORDS = 'Grüße aus Łódź';
const { convert } = await useEngine(t, startEngine);
const save = await useAuthor(t);

function make(source) {
  if (source === 'pdf') return pdfOf(1);
  if (source === 'epub') return epubOf(WORDS);
  if (source === 'html') return Buffer.from(`<table><tr><td>${WORDS}</td></tr></table>`);
  if (['txt', 'md', 'csv', 'tsv'].includes(source)) return Buffer.from(`${WORDS}\n`);
  if (['xlsx', 'xls', 'ods'].includes(source)) return save(source, sheetXml('First', [[WORDS]]));
  return save(source, ['pptx', 'ppt', 'odp'].includes(source) ? slideXml(WORDS) : `<text:p>${WORDS}</text:p>`);
}

async function hasInk(image) {
  const [red] = (await sharp(image).stats()).channels;
  return red.min < 200 && red.max === 255;
}

for (const [source, pairs] of Map.groupBy(DOCUMENT_PAIRS, (pair) => pair.source)) {
  t.test(`${source} converts to each of its targets`, async (t) => {
    const input = await make(source);
    for (const { target } of pairs) {
      const output = await convert(input, source, target, { options: target === 'zip' ? { dpi: 72 } : {} });
      const isText = ['txt', 'md', 'html', 'csv'].includes(target);
      t.equal((await fileTypeFromFile(output))?.ext, isText ? undefined : target, `${target} is of its type`);
      if (target === 'html') t.match(await readFile(output, 'utf8'), /<html.*utf-8.*<body/is);
      if (target === 'zip') t.ok(await hasInk(entryOf(output, entriesOf(output).at(-1))), 'zip shows the page');
      else if (PICTURES.includes(target)) t.ok(await hasInk(output), `${target} shows the page`);
      else t.match(textOf(output), source === 'pdf' ? 'Page 1' : WORDS, `${target} holds the text`);
    }
  });
}
