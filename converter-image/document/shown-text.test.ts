import { readFile } from 'node:fs/promises';
import t from 'tap';
import { docxOf, slideXml, useAuthor } from '../../test/support/document-files.ts';
import { insidesOf, textOf } from '../../test/support/document-judges.ts';
import { useEngine } from '../../test/support/engine.ts';
import { p, paragraph, run, style, table, W, withRelated, WORD_FORMATS } from '../../test/support/word-files.ts';
import { startEngine } from './index.ts';

const { convert, examine } = await useEngine(t, startEngine);
const save = await useAuthor(t);
const span = (name, text) => `<text:span text:style-name="${name}">${text}</text:span>`;
const note = (body) => `<text:note text:note-class="footnote"><text:note-body>${p(body)}</text:note-body></text:note>`;
const list = (items, name) =>
  `<text:list${name ? ` text:style-name="${name}"` : ''}>${items.map((item) => `<text:list-item>${item}</text:list-item>`).join('')}</text:list>`;
const level = (number, attributes) => `<text:list-level-style-number text:level="${number}" ${attributes}/>`;

t.test('hidden text stays out, however it is hidden', async (t) => {
  const none = 'text:display="none"';
  const head = `<office:styles>${style('Aside', 'text', none)}${style('Draft', 'paragraph', none)}</office:styles>
<office:automatic-styles>${style('direct', 'text', none)}</office:automatic-styles>`;
  const body = [
    p(`One${span('direct', ` Secret1${note('Secret2')}`)} two${span('Aside', ' Secret3')}`),
    p('Secret4', 'Draft'),
    `<text:h text:outline-level="1">Three${span('direct', ' Secret5')}</text:h>`,
    table(p('four'), p(span('direct', 'Secret6'))),
    p(`five${note(`six${span('direct', ' Secret7')}`)}`),
  ].join('');
  for (const source of WORD_FORMATS) {
    const input = await save(source, body, { head });
    for (const target of source === 'docx' ? ['pdf', 'txt', 'md', 'html', 'epub'] : ['pdf', 'md']) {
      const output = await convert(input, source, target);
      t.same(insidesOf(output).match(/Secret\d/g), null, `${source} to ${target}`);
      t.match(textOf(output), /One two.*Three.*four.*five.*six/);
    }
  }
});

t.test("OpenDocument's hidden sections and conditions hide their text too", async (t) => {
  const always = 'text:condition="ooow:1" text:is-hidden="true" xmlns:ooow="http://openoffice.org/2004/writer"';
  const body = `${p('One')}<text:section text:name="s" text:display="none">${table(p('Secret1'))}${p('Secret2')}${table(p('Secret3'))}</text:section>
${p(`<text:hidden-paragraph ${always}/>Secret4`)}${p(`two<text:hidden-text ${always} text:string-value="Secret5"/>`)}`;
  const input = await save('odt', body);
  for (const target of ['pdf', 'txt']) t.equal(textOf(await convert(input, 'odt', target)), 'One two', target);
});

t.test("a slide's notes and comments are not printed", async (t) => {
  const asides = `<presentation:notes xmlns:presentation="urn:oasis:names:tc:opendocument:xmlns:presentation:1.0">
<draw:frame presentation:class="notes" svg:width="9cm" svg:height="9cm"><draw:text-box>${p('Secret')}</draw:text-box></draw:frame></presentation:notes>
<officeooo:annotation xmlns:officeooo="http://openoffice.org/2009/office">${p('Secret')}</officeooo:annotation>`;
  for (const source of ['pptx', 'ppt', 'odp']) {
    const slides = await save(source, slideXml('One').replace('</draw:page>', `${asides}$&`) + slideXml('Two'));
    const { path, input, warnings } = await examine(slides, source, 'pdf');
    t.equal(textOf(path), 'One Two', source);
    t.notMatch(insidesOf(path), /Secret|005300650063007200650074/i);
    t.same({ input, warnings }, { input: { pages: 2 }, warnings: [] });
  }
});

t.test('clauses keep their numbers, also in a table', async (t) => {
  const head = `<office:automatic-styles><text:list-style style:name="clauses">${level(1, 'style:num-format="1" style:num-suffix="."')}
${level(2, 'style:num-format="1" text:display-levels="2"')}${level(3, 'style:num-format="a" style:num-prefix="(" style:num-suffix=")"')}</text:list-style>
<text:list-style style:name="articles">${level(1, 'style:num-format="I" style:num-prefix="Article "')}</text:list-style></office:automatic-styles>`;
  const terms = list([p('Pay') + list([p('now'), p('later')]), p('Return')]);
  const body = list([p('Hire') + terms, p('End')], 'clauses') + table(list([p('Scope')], 'articles'));
  for (const source of WORD_FORMATS) {
    const output = await convert(await save(source, body, { head }), source, 'txt');
    t.equal(textOf(output), '1. Hire 1.1 Pay (a) now (b) later 1.2 Return 2. End Article I Scope', source);
  }
  const page = await readFile(await convert(await save('odt', body, { head }), 'odt', 'html'), 'utf8');
  t.match(
    page,
    /<ol.*Hire.*1\.1 Pay.*\(b\) later.*1\.2 Return<\/p><\/li>\s*<li>(<p>)?End/s,
    'a plain level stays a list',
  );
});

t.test('a number without text beside it is kept, also alone in a cell', async (t) => {
  const head = `<office:automatic-styles><text:list-style style:name="articles">
${level(1, 'style:num-format="I" style:num-prefix="Article "')}</text:list-style></office:automatic-styles>`;
  const body = p('') + list([p(''), p('')], 'articles') + p('Scope') + table(list([p('')], 'articles'), p('End'));
  const output = await convert(await save('odt', body, { head }), 'odt', 'txt');
  t.equal(textOf(output), 'Article I Article II Scope Article I End');
});

t.test("a header that is switched off and a deleted row stay out, and a style's symbol font counts", async (t) => {
  const row = (cell, settings = '') => `<w:tr><w:trPr>${settings}</w:trPr><w:tc>${paragraph(cell)}</w:tc></w:tr>`;
  const change = 'w:id="1" w:author="Ann"';
  const deleted = row(`<w:del ${change}><w:r><w:delText>Secret</w:delText></w:r></w:del>`, `<w:del ${change}/>`);
  const body = `<w:tbl><w:tblGrid><w:gridCol w:w="5000"/></w:tblGrid>${row(run('One'))}${deleted}${row(run('Two'))}</w:tbl>
${paragraph(run('ü', '<w:rStyle w:val="Tick"/>'))}<w:sectPr><w:headerReference w:type="default" r:id="header1.xml"/>
<w:headerReference w:type="even" r:id="header2.xml"/></w:sectPr>`;
  const tick = '<w:name w:val="Tick"/><w:rPr><w:rFonts w:ascii="Wingdings" w:hAnsi="Wingdings"/></w:rPr>';
  const input = await withRelated(await docxOf(body), [
    ['header', 'header1.xml', `<w:hdr ${W}>${paragraph(run('Head'))}</w:hdr>`],
    ['header', 'header2.xml', `<w:hdr ${W}>${paragraph(run('Secret'))}</w:hdr>`],
    [
      'styles',
      'styles.xml',
      `<w:styles ${W}><w:style w:type="character" w:styleId="Tick">${tick}</w:style></w:styles>`,
    ],
  ]);
  t.equal(await readFile(await convert(input, 'docx', 'txt'), 'utf8'), 'Head\n\nOne\nTwo\n\n✔\n');
});

t.test('a word with a reading above it is kept, and the reading follows it', async (t) => {
  const body = p(
    '明日は<text:ruby><text:ruby-base>図書館</text:ruby-base><text:ruby-text>としょかん</text:ruby-text></text:ruby>へ',
  );
  for (const source of WORD_FORMATS) {
    t.equal(textOf(await convert(await save(source, body), source, 'txt')), '明日は図書館(としょかん)へ', source);
  }
});

t.test('the letters of symbol fonts become the characters that they show', async (t) => {
  const symbols = (font) => style(font, 'text', `fo:font-family="${font}" style:font-charset="x-symbol"`);
  const head = `<office:automatic-styles>${symbols('Wingdings')}${symbols('Symbol')}</office:automatic-styles>`;
  const body = p(
    `${span('Wingdings', '\uf0fe')} Tyres ${span('Wingdings', 'þ')} Lights ${span('Symbol', '\uf061\uf062')}`,
  );
  for (const source of WORD_FORMATS) {
    const output = await convert(await save(source, body, { head }), source, 'txt');
    t.match(textOf(output), /^[☑🗹] Tyres [☑🗹] Lights αβ$/u, source);
  }
});

t.test('parts in other formats stand where the docx has them', async (t) => {
  const chunks = {
    'a.html': '<meta charset="utf-8"><p>Wéb <b>page</b></p><ul><li>item</ul>',
    'b.rtf': '{\\rtf1 Rich\\par}',
    'c.txt': 'Plain <b>',
    'd.docx': await docxOf(paragraph(run('Inner'))),
  };
  const [first, ...others] = Object.keys(chunks).map((name) => `<w:altChunk r:id="${name}"/>`);
  const cell = `<w:tbl><w:tblGrid><w:gridCol w:w="5000"/></w:tblGrid><w:tr><w:tc>${first}<w:p/></w:tc></w:tr></w:tbl>`;
  const body = paragraph(run('Before')) + cell + others.join('') + paragraph(run('After'));
  const input = await withRelated(
    await docxOf(body),
    Object.entries(chunks).map((chunk) => ['aFChunk', ...chunk]),
  );
  for (const target of ['pdf', 'txt', 'odt']) {
    const { path, warnings } = await examine(input, 'docx', target);
    t.match(textOf(path), /^Before Wéb page\W+item Rich Plain (<|&lt;)b(>|&gt;) Inner After$/, target);
    t.same(warnings, []);
  }
});

t.test('a part that cannot be read is warned of', async (t) => {
  for (const content of ['PK junk', '<pkg:package/>']) {
    const docx = await docxOf(`${paragraph(run('Text'))}<w:altChunk r:id="part"/>`);
    const { path, codes } = await examine(await withRelated(docx, [['aFChunk', 'part', content]]), 'docx', 'pdf');
    t.same([textOf(path), codes], ['Text', ['content_omitted']], content);
  }
});
