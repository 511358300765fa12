import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { docxOf, pdfOf, picture, useAuthor } from '../../../test/support/document-files.ts';
import { entryOf, picturesIn, textOf, tool } from '../../../test/support/document-judges.ts';
import { scratch, useEngine } from '../../../test/support/engine.ts';
import { scannedPdf, scanOf } from '../../../test/support/scans.ts';
import { startEngine } from '../index.ts';

const { convert, examine } = await useEngine(t, startEngine);
const save = await useAuthor(t);
const folder = await scratch(t);

/** What a reader of Markdown makes of a file. */
const htmlOf = (path, format = 'gfm') =>
  tool('pandoc', `--from=${format}`, '--to=html', '--wrap=none', path)
    .replaceAll(/ (id|class|type|style)="[^"]*"/g, '')
    .replaceAll('\n', '');
const printed = async (markdown) => convert(await convert(Buffer.from(markdown), 'md', 'docx'), 'docx', 'pdf');

const LONG = `It’s a “well-known” fact – and an old one — that ${'the ferry leaves when the ice allows it, '.repeat(5)}and no sooner.`;
const REPORT = `# The harbour

${LONG}

## Prices

- Cars
  - Small ones
- Bicycles

Then, in this order:

1. Book
2. Pay

| Ticket | Price | Note |
| --- | --- | --- |
| Single | 12 | “cash” |
| Return | −20 | a\\|b |
| Season | 300 | – |

Signs such as \\*stars\\*, \\<b>, \\[x\\](y) and \\$5 or \\$6 stay text. See the [timetable](https://example.com/times) first.
`;
const report = await printed(REPORT);
writeFileSync(join(folder, 'report.md'), REPORT);

t.test('headings, lists, tables, links and typography come back as they were written', async (t) => {
  const { path, codes, input } = await examine(report, 'pdf', 'md');
  t.equal(htmlOf(path), htmlOf(join(folder, 'report.md')));
  t.same([codes, input], [[], { pages: 1 }]);
});

t.test('a docx has the same in flowing paragraphs, and the pictures', async (t) => {
  const path = await convert(report, 'pdf', 'docx');
  t.match(htmlOf(path, 'docx'), `<h1>The harbour</h1><p>${LONG}</p><h2>Prices</h2><ul><li>`);
  t.match(htmlOf(path, 'docx'), '<td>Return</td><td>−20</td><td>a|b</td>');
  t.notMatch(entryOf(path, 'word/document.xml').toString(), /framePr|txbx|<w:br/);
  const pictured = await printed(
    `Above.\n\n![](data:image/png;base64,${(await picture('png', 300, 200)).toString('base64')})\n\nBelow.`,
  );
  const docx = await examine(pictured, 'pdf', 'docx');
  t.match(htmlOf(docx.path, 'docx'), /^<p>Above.<\/p><p><img[^>]*><\/p><p>Below.<\/p>$/);
  t.same([picturesIn(docx.path), docx.codes], [1, []]);
  t.same((await examine(pictured, 'pdf', 'md')).codes, ['content_omitted']);
});

t.test('columns and pages are read in turn, without their running heads', async (t) => {
  const head = `<office:automatic-styles><style:page-layout style:name="page">
<style:page-layout-properties fo:page-width="21cm" fo:page-height="15cm" fo:margin="1cm"><style:columns fo:column-count="2" fo:column-gap="1cm"/></style:page-layout-properties>
<style:header-style><style:header-footer-properties fo:margin-bottom="1cm"/></style:header-style>
<style:footer-style><style:header-footer-properties fo:margin-top="1cm"/></style:footer-style></style:page-layout>
<style:style style:name="p" style:family="paragraph"><style:paragraph-properties fo:margin-bottom="3mm"/></style:style></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="page">
<style:header><text:p>Harbour office</text:p></style:header>
<style:footer><text:p>Page <text:page-number>1</text:page-number></text:p></style:footer></style:master-page></office:master-styles>`;
  const paragraphs = Array.from({ length: 14 }, (_, index) => `Notice ${index}: ${LONG}`);
  const body = paragraphs.map((text) => `<text:p text:style-name="p">${text}</text:p>`).join('');
  const pdf = await convert(await save('odt', body, { head }), 'odt', 'pdf');
  t.match(textOf(pdf), /Harbour office.*Page 3/);
  t.same(readFileSync(await convert(pdf, 'pdf', 'md'), 'utf8').match(/.+/g), paragraphs);
  t.equal(textOf(await convert(pdf, 'pdf', 'docx')), ['Harbour office', ...paragraphs].join(' '));
  t.match(textOf(await convert(pdf, 'pdf', 'md', { options: { page_range: '3,1' } })), /Notice 13.*Notice 0/);
});

t.test('Hebrew is in the order of reading, and Japanese lines join without a space', async (t) => {
  const [hebrew, japanese] = [
    'שלום עולם, זהו מסמך משנת 2024 עם המילה Open Office באמצע.',
    '今日は東京の図書館で本を読みました。'.repeat(5),
  ];
  const docx = await docxOf(
    `<w:p><w:pPr><w:bidi/></w:pPr><w:r><w:t>${hebrew}</w:t></w:r></w:p><w:p/><w:p><w:r><w:t>${japanese}</w:t></w:r></w:p>`,
  );
  const { path, codes } = await examine(await convert(docx, 'docx', 'pdf'), 'pdf', 'md');
  t.same(readFileSync(path, 'utf8').match(/.+/g), [hebrew, japanese]);
  t.same(codes, ['appearance_changed']);
});

t.test('a hyphen goes where it only broke a word', async (t) => {
  const lines = [
    'The conversion of a well-known file is one more con-',
    'version, and the result of that is as well-',
    'known.',
  ];
  const drawing = `BT /F 12 Tf 14 TL 80 180 Td ${lines.map((line) => `(${line}) '`).join(' ')} ET`;
  const pdf = await scannedPdf(await scanOf([]).jpeg().toBuffer(), { drawing });
  t.match(textOf(await convert(pdf, 'pdf', 'md')), 'one more conversion, and the result of that is as well-known.');
});

t.test('scans, passwords, limits and damage get the answers that txt and zip give', async (t) => {
  const [scan, mixed, locked] = ['scan', 'mixed', 'locked'].map((name) => join(folder, `${name}.pdf`));
  writeFileSync(scan, await scannedPdf(await scanOf().jpeg().toBuffer()));
  tool('qpdf', '--warning-exit-0', '--empty', '--pages', report, scan, '--', mixed);
  tool('qpdf', '--encrypt', 'secret', 'secret', '256', '--', report, locked);
  for (const target of ['md', 'docx']) {
    t.match((await examine(mixed, 'pdf', target)).warnings[0], {
      code: 'pages_without_text',
      message: /Page 2 .* ocr/,
    });
    await t.rejects(convert(scan, 'pdf', target), { code: 'invalid_input', message: /preset ocr/ });
    await t.rejects(convert(locked, 'pdf', target), { code: 'password_required' });
    t.match(textOf(await convert(locked, 'pdf', target, { options: { input_password: 'secret' } })), LONG);
    await t.rejects(convert(pdfOf(3), 'pdf', target, { limits: { pages: 2 } }), { code: 'limit_exceeded' });
    await t.rejects(convert(pdfOf(3).subarray(0, 900), 'pdf', target), { code: 'invalid_input' });
  }
});
