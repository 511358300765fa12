import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import iconv from 'iconv-lite';
import t from 'tap';
import { bookOf, docxOf, epubOf, picture, slideXml, useAuthor } from '../../test/support/document-files.ts';
import { insidesOf, picturesIn, textOf, tool } from '../../test/support/document-judges.ts';
import { sample, useEngine } from '../../test/support/engine.ts';
import { startEngine } from './index.ts';

const { convert } = await useEngine(t, startEngine);
const save = await useAuthor(t);
const png = (await picture()).toString('base64');
const p = (text) => `<text:p>${text}</text:p>`;
const missing = (text, words) => words.filter((word) => !text.includes(word));

t.test('headers, footers, boxes, notes, tables and images reach every kind of target', async (t) => {
  const head = `<office:styles><text:outline-style style:name="Outline">
<text:outline-level-style text:level="1" style:num-format="I" style:num-suffix="."/></text:outline-style></office:styles>
<office:automatic-styles><style:page-layout style:name="page"/></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="page">
<style:header>${p('Letterhead')}</style:header><style:footer>${p('Smallprint')}</style:footer>
</style:master-page></office:master-styles>`;
  const body = `<text:h text:outline-level="1">Chapter</text:h>
${p(`Body<text:note text:note-class="footnote"><text:note-body>${p('Aside')}</text:note-body></text:note>`)}
${p(`<draw:frame text:anchor-type="paragraph" svg:width="4cm"><draw:text-box>${p('Boxed')}</draw:text-box></draw:frame>`)}
${p(`<draw:frame text:anchor-type="as-char" svg:width="1cm" svg:height="1cm"><draw:image><office:binary-data>${png}</office:binary-data></draw:image></draw:frame>`)}
<table:table><table:table-column/><table:table-row><table:table-cell>${p('Cell')}</table:table-cell></table:table-row></table:table>`;
  const input = await save('docx', body, { head });
  for (const target of ['pdf', 'txt', 'md', 'html', 'epub']) {
    const output = await convert(input, 'docx', target);
    t.same(
      missing(textOf(output), ['Letterhead', 'Smallprint', 'Chapter', 'Body', 'Aside', 'Boxed', 'Cell']),
      [],
      target,
    );
    t.match(textOf(output), /I\. ?Chapter/);
    t.equal(picturesIn(output), target === 'txt' ? 0 : 1);
  }
});

t.test('a formula is drawn, and kept as a formula in Markdown', async (t) => {
  const run = (text) => `<m:r><m:t>${text}</m:t></m:r>`;
  const input = await docxOf(
    `<w:p><m:oMath><m:f><m:num>${run(355)}</m:num><m:den>${run(113)}</m:den></m:f></m:oMath></w:p>`,
  );
  t.match(textOf(await convert(input, 'docx', 'pdf')), /355.*113/);
  t.match(textOf(await convert(input, 'docx', 'md')), '\\frac{355}{113}');
});

t.test("the worker's name for the file is shown nowhere", async (t) => {
  const input = await docxOf('<w:p><w:r><w:t>Text</w:t></w:r><w:fldSimple w:instr="FILENAME \\p"/></w:p>');
  for (const target of ['pdf', 'html', 'epub']) {
    t.notMatch(insidesOf(await convert(input, 'docx', target)), /input\.docx|remold-test|>(input|saved|tree)/, target);
  }
});

t.test('other scripts get real glyphs, and Office fonts their metric twins', async (t) => {
  const named = ['Calibri', 'Cambria', 'Arial'].map((font) => `<p style="font-family: ${font}">${font}`).join('');
  const output = await convert(Buffer.from(`${named}<p>日本語<p>한국어<p>مرحبا<p>नमस्ते<p>สวัสดี`), 'html', 'pdf');
  const fonts = tool('pdffonts', output);
  for (const font of [/Carlito/, /Caladea/, /LiberationSans/, /CJK/, /Arabic|DejaVu/, /Devanagari/, /Thai/])
    t.match(fonts, font);
  t.match(textOf(output), '日本語');
});

t.test('HTML inside Markdown keeps its text, and text that looks like a tag stays', async (t) => {
  const webp = (await picture('webp')).toString('base64');
  const markdown = `---\ntitle: Heading\n---\nList<String> for $5 and $10[^a] ![](data:image/webp;base64,${webp})

<table><tr><td>Cell</table>

- [x] Done

[^a]: Aside`;
  const output = await convert(Buffer.from(markdown), 'md', 'pdf');
  t.same(missing(textOf(output), ['Heading', 'List<String> for $5 and $10', 'Cell', '☒', 'Aside']), []);
  t.equal(picturesIn(output), 1);
  for (const start of ['---\nNot: front: matter\n---\n', '---\nNot front matter\n---\n']) {
    t.match(textOf(await convert(Buffer.from(start), 'md', 'txt')), /Not.*matter/);
  }
});

t.test('a broken image does not fail its document', async (t) => {
  const markdown = Buffer.from('Text ![Description](data:image/webp;base64,AAAA)');
  t.equal(textOf(await convert(markdown, 'md', 'docx')), 'Text Description');
});

t.test('plain text is not taken for markup', async (t) => {
  const output = await convert(Buffer.from('# one *two* <b>\r\nthree'), 'txt', 'md');
  t.equal(tool('pandoc', '--from=gfm', '--to=plain', output), '# one *two* <b>\nthree\n');
});

t.test('a web page keeps what is wide, and what is outside its main part', async (t) => {
  const page = Buffer.from(`<nav>Outside</nav><main><table width="3000"><tr><td>Left<td align="right">Right</table>
<figure><img src="data:image/png;base64,${png}" width="3000"><p>Remark<figcaption>Caption</figcaption></figure></main>`);
  for (const target of ['pdf', 'md']) {
    const output = await convert(page, 'html', target);
    t.same(missing(textOf(output), ['Outside', 'Left', 'Right', 'Remark', 'Caption']), [], target);
    t.equal(picturesIn(output), 1);
  }
});

t.test('a page is read in the encoding that it declares, or in input_encoding', async (t) => {
  const declared = iconv.encode('<meta charset="koi8-r"><p>да', 'koi8-r');
  for (const target of ['html', 'docx', 'txt']) t.match(textOf(await convert(declared, 'html', target)), 'да');
  const options = { input_encoding: 'cp866' };
  t.equal(textOf(await convert(iconv.encode('да', 'cp866'), 'txt', 'txt', { options })), 'да');
});

t.test("a book's images and notes are kept", async (t) => {
  const book = epubOf(`# One\n\nText[^a] ![](data:image/png;base64,${png})\n\n[^a]: Aside`);
  for (const target of ['pdf', 'html']) {
    const output = await convert(book, 'epub', target);
    t.same(missing(textOf(output), ['One', 'Text', 'Aside']), []);
    t.equal(picturesIn(output), 1);
  }
});

t.test('a book keeps its pages outside the reading order, and all of a figure', async (t) => {
  const src = `data:image/png;base64,${png}`;
  const book = await bookOf([
    `<p>Before</p><main><figure><img src="${src}"/><p>Remark</p></figure></main>`,
    `<p>Endnote</p><svg><image xlink:href="${src}"/></svg>`,
  ]);
  const output = await convert(book, 'epub', 'html');
  t.same(missing(textOf(output), ['Before', 'Remark', 'Endnote']), []);
  t.equal(picturesIn(output), 2);
});

t.test('properties go unless they are preserved, and fields that quote them keep their text', async (t) => {
  const head = `<office:meta><dc:subject>Quoted</dc:subject><meta:initial-creator>Ann Author</meta:initial-creator>
<meta:keyword>Keyworded</meta:keyword><meta:user-defined meta:name="Client">Custom</meta:user-defined></office:meta>`;
  const comment = `<office:annotation><dc:creator>Ann Author</dc:creator>${p('Comment')}</office:annotation>`;
  const input = await save('odt', p(`<text:subject>Quoted</text:subject>${comment}`), { head });
  for (const target of ['pdf', 'docx', 'odt', 'rtf', 'html', 'epub']) {
    const output = await convert(input, 'odt', target);
    t.notMatch(insidesOf(output), /Ann Author|Keyworded|>Custom</, target);
    t.match(insidesOf(output), 'Quoted', target);
    t.match(insidesOf(await convert(input, 'odt', target, { preserveMetadata: true })), 'Ann Author', target);
  }
});

t.test('pdfa, linearize, page_range and password apply to office files', async (t) => {
  const slides = await save('pptx', ['One', 'Two', 'Three'].map(slideXml).join(''));
  const archived = await convert(slides, 'pptx', 'pdf', { preset: 'pdfa', options: { page_range: '2-' } });
  t.equal(textOf(archived), 'Two Three');
  t.match(tool('pdfinfo', '-meta', archived), /pdfaid:part>2</);
  const locked = await convert(slides, 'pptx', 'pdf', { preset: 'linearize', options: { password: 'secret' } });
  t.match(tool('pdfinfo', '-upw', 'secret', locked), /AES-256.*Optimized: +yes/s);
});

t.test('a protected file needs its input_password, and the output is open', async (t) => {
  for (const [source, target] of [
    ['docx', 'docx'],
    ['doc', 'odt'],
    ['odt', 'odt'],
    ['pptx', 'pptx'],
    ['odp', 'pdf'],
  ]) {
    const content = ['pptx', 'odp'].includes(source) ? slideXml('Inside') : p('Inside');
    const input = await save(source, content, { password: 'sésame' });
    const open = (options) => convert(input, source, target, { options });
    await t.rejects(open({}), { code: 'password_required' }, source);
    await t.rejects(open({ input_password: 'wrong' }), { code: 'password_required' }, source);
    t.match(textOf(await open({ input_password: 'sésame' })), 'Inside', source);
  }
});

t.test('a ppt marked as encrypted says what to do', async (t) => {
  const input = await save('ppt', slideXml('Inside'));
  input.write('dfc4d1f3', input.indexOf('140000005fc091e3', 'hex') + 4, 'hex');
  await t.rejects(convert(input, 'ppt', 'pdf'), { code: 'password_required', message: /without its password/ });
});

t.test('truncated files and junk are invalid input', async (t) => {
  const long = p(randomBytes(3000).toString('hex'));
  for (const source of ['docx', 'doc', 'odt', 'rtf', 'ppt', 'epub']) {
    const whole = source === 'epub' ? epubOf('Text') : await save(source, source === 'ppt' ? slideXml('Text') : long);
    for (const input of [whole.subarray(0, whole.length * 0.6), Buffer.from('Only some words')]) {
      await t.rejects(convert(input, source, 'pdf'), { code: 'invalid_input' }, source);
    }
  }
  await t.rejects(convert(await save('odt', long), 'xlsx', 'pdf'), { code: 'invalid_input' });
  await t.rejects(convert(await picture(), 'txt', 'pdf'), { code: 'invalid_input' });
  await t.rejects(convert(Buffer.from(' \n'), 'md', 'pdf'), { code: 'invalid_input' });
});

t.test('a package past the limits of archives is refused', async (t) => {
  for (const limits of [{ unpackedBytes: 100 }, { archiveEntries: 2 }]) {
    await t.rejects(convert(await docxOf('<w:p/>'), 'docx', 'pdf', { limits }), { code: 'limit_exceeded' });
  }
});

const office365 = sample('office365.docx');
t.test('a file from Office 365 converts', { skip: office365.skip }, async (t) => {
  const output = await convert(await readFile(office365.path), 'docx', 'pdf');
  t.equal(textOf(output), tool('pandoc', '--to=plain', office365.path).replaceAll(/\s+/g, ' ').trim());
});
