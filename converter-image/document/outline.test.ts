import { readFileSync } from 'node:fs';
import t from 'tap';
import { picture, sheetXml, useAuthor } from '../../test/support/document-files.ts';
import { tool } from '../../test/support/document-judges.ts';
import { useEngine } from '../../test/support/engine.ts';
import { startEngine } from './index.ts';

const { convert, examine } = await useEngine(t, startEngine);
const save = await useAuthor(t);

const htmlOf = (path) =>
  tool('pandoc', '--from=gfm', '--to=html', '--wrap=none', path)
    .replaceAll(/ (id|class|type|style)="[^"]*"|<\/?t(head|body)>/g, '')
    .replaceAll('\n', '');
const tableOf = (...rows) =>
  `<table>${rows.map((row, y) => `<tr>${row.map((cell) => (y ? `<td>${cell}</td>` : `<th>${cell}</th>`)).join('')}</tr>`).join('')}</table>`;

const PRESENTATION = 'xmlns:presentation="urn:oasis:names:tc:opendocument:xmlns:presentation:1.0"';
const at = (y, x = 1) => `svg:x="${x}cm" svg:y="${y}cm" svg:width="8cm" svg:height="2cm"`;
const box = (place, inside) => `<draw:frame ${place}><draw:text-box>${inside}</draw:text-box></draw:frame>`;
const p = (text) => `<text:p>${text}</text:p>`;
const list = (style, ...items) =>
  `<text:list text:style-name="${style}">${items.map((item) => `<text:list-item>${item}</text:list-item>`).join('')}</text:list>`;

t.test('slides give a heading each, with lists, tables and grouped text, and nothing that is hidden', async (t) => {
  const bullets = [1, 2].map((level) => `<text:list-level-style-bullet text:level="${level}" text:bullet-char="•"/>`);
  const head = `<office:automatic-styles ${PRESENTATION}><text:list-style style:name="dots">${bullets.join('')}</text:list-style>
<text:list-style style:name="count"><text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/></text:list-style>
<style:style style:name="title" style:family="presentation"/>
<style:style style:name="off" style:family="drawing-page"><style:drawing-page-properties presentation:visibility="hidden"/></style:style>
</office:automatic-styles>`;
  const cells = sheetXml(
    '',
    [
      ['Port', 'Ships'],
      ['Turku', '12'],
    ],
    { columns: '<table:table-column/>'.repeat(2) },
  );
  const image = `<draw:image><office:binary-data>${(await picture()).toString('base64')}</office:binary-data></draw:image>`;
  const slides = `<draw:page ${PRESENTATION}>${box(at(8), list('count', p('Book'), p('Pay')))}
${box(at(4), list('dots', p('Cars') + list('dots', p('Small *ones*')), p('Bicycles')))}
${box(`presentation:style-name="title" presentation:class="title" ${at(1)}`, p('The harbour'))}
${box(at(1, 90), p('Beside the slide'))}
<presentation:notes>${box(`presentation:class="notes" ${at(1)}`, p('Speak slowly'))}</presentation:notes></draw:page>
<draw:page draw:style-name="off">${box(at(1), p('Hidden slide'))}</draw:page>
<draw:page><draw:g><draw:rect ${at(1, 12)}>${p('Right')}</draw:rect><draw:g><draw:rect ${at(1)}>${p('Left')}</draw:rect></draw:g></draw:g>
<draw:frame ${at(5)}>${cells}</draw:frame><draw:frame ${at(10)}>${image}</draw:frame></draw:page>`;
  for (const format of ['pptx', 'ppt', 'odp']) {
    const { path, warnings, input } = await examine(await save(format, slides, { head }), format, 'md');
    const lists =
      '<ul><li>Cars<ul><li>Small *ones*</li></ul></li><li>Bicycles</li></ul><ol><li>Book</li><li>Pay</li></ol>';
    const last = `<h1>Slide 3</h1><p>Left</p><p>Right</p>${tableOf(['Port', 'Ships'], ['Turku', '12'])}`;
    t.equal(htmlOf(path), `<h1>The harbour</h1>${lists}${last}`, format);
    t.match([warnings, input], [[{ code: 'content_omitted', message: /on slide 3 / }], { pages: 3 }]);
  }
});

t.test('sheets give a heading and a table each, without what is hidden', async (t) => {
  const head = `<office:automatic-styles><style:style style:name="off" style:family="table">
<style:table-properties table:display="false"/></style:style></office:automatic-styles>`;
  const noted = `<table:table-cell office:value-type="string"><office:annotation>${p('A note')}</office:annotation>${p('two')}${p('lines')}</table:table-cell>`;
  const columns = `<table:shapes>${box(at(5), p('In a box'))}</table:shapes><table:table-column table:number-columns-repeated="2"/>
<table:table-column table:visibility="collapse"/><table:table-column table:number-columns-repeated="2"/>`;
  const rows = [
    [''],
    ['', 'Ships in 2024'],
    ['', 'Port', 'Cost', 'Ships', 'Remark'],
    ['', 'Gone', '1', '2', '3'],
    ['', 'Turku', '99', 'a|b', noted],
  ];
  const first = sheetXml('Ports', rows, { columns }).replace(
    /<table:table-row(?=>(?:(?!table-row).)*Gone)/,
    '$& table:visibility="collapse"',
  );
  const body =
    first +
    sheetXml('Secret', [['x']], { attributes: 'table:style-name="off"' }) +
    sheetXml('Crew', [['Name'], ['Åsa']]);
  const ports = `<h1>Ports</h1><p>Ships in 2024</p>${tableOf(['Port', 'Ships', 'Remark'], ['Turku', 'a|b', 'two<br>lines'])}<p>In a box</p>`;
  const crew = `<h1>Crew</h1>${tableOf(['Name'], ['Åsa'])}`;
  for (const format of ['xlsx', 'xls', 'ods']) {
    const { path, codes } = await examine(await save(format, body, { head }), format, 'md');
    t.same([htmlOf(path), codes], [ports + crew, []], format);
  }
  const locked = await save('xlsx', body, { head, password: 'secret' });
  await t.rejects(convert(locked, 'xlsx', 'md'), { code: 'password_required' });
  t.equal(htmlOf(await convert(locked, 'xlsx', 'md', { options: { input_password: 'secret', sheet: 'Crew' } })), crew);
  await t.rejects(convert((await save('xlsx', body, { head })).subarray(0, 900), 'xlsx', 'md'), {
    code: 'invalid_input',
  });
});

t.test('delimited text is one table, whose cells stay as typed', async (t) => {
  const path = await convert(
    Buffer.from('Code;Größe\r\n00123;=1+1;<b>\r\n\r\n_x_;"a\r\nb"\r\n', 'latin1'),
    'csv',
    'md',
  );
  t.equal(htmlOf(path), tableOf(['Code', 'Größe', ''], ['00123', '=1+1', '&lt;b&gt;'], ['_x_', 'a<br>b', '']));
  t.match(readFileSync(path, 'utf8'), /^\| Code \| Größe \|/);
});
