import { readFileSync, writeFileSync } from 'node:fs';
import t from 'tap';
import { pdfOf } from '../../../test/support/document-files.ts';
import { entriesOf, entryOf, pagesOf, textOf, tool } from '../../../test/support/document-judges.ts';
import { useEngine } from '../../../test/support/engine.ts';
import { framesOf, identify } from '../../../test/support/image-judges.ts';
import { build, FONT, lines, stream } from '../../../test/support/pdf-pages.ts';
import { startEngine } from '../index.ts';
import { inReadingOrder } from './columns.ts';

const { examine } = await useEngine(t, startEngine);
const picture = (width, height) =>
  `q ${width} 0 0 ${height} 0 0 cm BI /W 900 /H 900 /BPC 1 /CS /G /F /AHx ID ${'0f'.repeat(113 * 900)}> EI Q `;

function withFiles(files, catalog = '') {
  const names = Object.keys(files).map(
    (name, index) => `(${name}) << /Type /Filespec /F (${name}) /EF << /F ${3 + index} 0 R >> >>`,
  );
  return build([lines(50, 500, 'Cover')], {
    catalog: `${catalog} /Names << /EmbeddedFiles << /Names [${names.join(' ')}] >> >>`,
    extra: Object.values(files).map((file) => stream(String(file), '/Type /EmbeddedFile')),
  });
}

t.test('a range past the end gives the pages that exist, and the facts count both', async (t) => {
  const to = (target, page_range = '2-9') => examine(pdfOf(3), 'pdf', target, { options: { page_range } });
  const pdf = await to('pdf');
  t.equal(textOf(pdf.path), 'Page 2 Page 3');
  t.same([pdf.input, pdf.output, pdf.codes], [{ pages: 3 }, { pages: 2 }, []]);
  t.equal(textOf((await to('txt')).path), 'Page 2 Page 3');
  t.same((await to('zip')).output, { entries: 2 });
  t.same((await to('png', '3')).output, { width: 300, height: 150 });
});

t.test('the pages that LibreOffice wrote are counted', async (t) => {
  const rtf = Buffer.from(String.raw`{\rtf1 One\page Two\page Three}`);
  const plain = await examine(rtf, 'rtf', 'pdf');
  t.same([plain.input.pages, plain.output.pages, pagesOf(plain.path).count], [3, 3, 3]);
  const part = await examine(rtf, 'rtf', 'pdf', { options: { page_range: '3-5' } });
  t.same([part.input.pages, part.output.pages, textOf(part.path)], [3, 1, 'Three']);
});

t.test('a zip takes a format, a quality and grey', async (t) => {
  const firstOf = async (options) => {
    const { path } = await examine(pdfOf(1), 'pdf', 'zip', { options });
    const [name] = entriesOf(path);
    writeFileSync(`${path}-${name}`, entryOf(path, name));
    return `${name} ${identify(`${path}-${name}`, options.image_format ? '%m %[colorspace] %Q' : '%m %[colorspace]')}`;
  };
  t.equal(await firstOf({ image_format: 'jpeg' }), 'page-001.jpg JPEG sRGB 82');
  t.equal(await firstOf({ image_format: 'jpg', jpeg_quality: 30, grayscale: true }), 'page-001.jpg JPEG Gray 30');
  t.equal(await firstOf({ grayscale: true }), 'page-001.png PNG Gray');
});

t.test('scans are named, stamped or not, and blank or short pages are not', async (t) => {
  const outlines = Array.from({ length: 30 }, (_, index) => `${50 + 14 * index} 400 6 12 re f `).join('');
  const input = build([
    lines(50, 500, 'Title') + picture(600, 800),
    picture(600, 800),
    '',
    picture(600, 800) + lines(50, 770, 'Exhibit 4') + lines(290, 30, 'Page 4'),
    lines(50, 770, 'The end') + picture(60, 60),
    outlines,
    '20 20 560 760 re S',
  ]);
  const reported = [];
  const { warnings } = await examine(input, 'pdf', 'txt', { progress: (done) => reported.push(Math.round(7 * done)) });
  t.match(warnings, { length: 1, 0: { code: 'pages_without_text', message: /^Pages 2, 4 and 6 are/ } });
  t.same(reported, [0, 1, 2, 3, 4, 5, 6, 7]);
  t.same((await examine(input, 'pdf', 'txt', { options: { page_range: '5,3,1' } })).codes, []);
});

t.test('a portfolio gives the pages of its PDFs, and names its other files', async (t) => {
  const files = { 'a.pdf': build([lines(50, 500, 'Survey')]), 'b.pdf': pdfOf(2) };
  const whole = await examine(withFiles(files, '/Collection << >>'), 'pdf', 'txt');
  t.same([textOf(whole.path), whole.codes], ['Survey Page 1 Page 2', []]);
  const mixed = await examine(withFiles({ ...files, 'c.csv': '1,2' }, '/Collection << >>'), 'pdf', 'zip');
  t.equal(entriesOf(mixed.path).length, 3);
  t.match(mixed.warnings, [{ code: 'content_omitted', message: /left out: c.csv\./ }]);
  await t.rejects(examine(withFiles({ 'c.csv': '1,2' }, '/Collection << >>'), 'pdf', 'png'), { code: 'invalid_input' });
});

t.test('attachments stay in a PDF, and are missed in a text', async (t) => {
  const input = withFiles({ 'sums.csv': '1,2' });
  t.match((await examine(input, 'pdf', 'txt')).warnings, [{ code: 'content_omitted', message: /sums.csv/ }]);
  const kept = await examine(input, 'pdf', 'pdf', { options: { page_range: '1' } });
  t.same([tool('pdfdetach', '-list', kept.path), kept.codes], ['1 embedded files\n1: sums.csv\n', []]);
});

t.test('a dynamic form converts only to PDF, and a static one to anything', async (t) => {
  const form = (text, more = '') =>
    build([lines(50, 500, text)], {
      catalog: `${more} /AcroForm << /Fields [] /XFA 3 0 R >>`,
      extra: [stream('<xdp/>')],
    });
  for (const [input, target] of [
    [form('Bitte warten', '/NeedsRendering true'), 'txt'],
    [form('Please wait...'), 'png'],
  ]) {
    await t.rejects(examine(input, 'pdf', target), { code: 'invalid_input', message: /XFA/ });
    t.match(tool('pdfinfo', (await examine(input, 'pdf', 'pdf')).path), /Form: +XFA/);
  }
  t.same((await examine(form('Tax return'), 'pdf', 'txt')).codes, []);
});

t.test('filled values come along, and comments stay out of a text', async (t) => {
  const box = (y, entries) => `<< /Type /Annot /F 4 /Rect [50 ${y} 300 ${y + 40}] /DA (/F 20 Tf 0 g) ${entries} >>`;
  const field = box(400, '/Subtype /Widget /FT /Tx /T (name) /V (Ada)');
  const form = {
    catalog: `/AcroForm << /Fields [3 0 R] /DR << ${FONT} >> >>`,
    page: '/Annots [3 0 R]',
    extra: [field],
  };
  const annotations = [
    box(200, '/Subtype /FreeText /Contents (Inline)'),
    box(100, '/Subtype /FreeText /IT /FreeTextTypeWriter /Contents (Typed)'),
  ];
  const commented = {
    ...form,
    page: `/Annots [3 0 R 4 0 R ${annotations.join(' ')}]`,
    extra: [field, box(300, '/Subtype /FreeText /Contents (Doubtful)')],
  };
  t.equal(textOf((await examine(build([lines(50, 500, 'Name')], commented), 'pdf', 'txt')).path), 'Name Ada Typed');
  const [drawn] = framesOf((await examine(build([''], form), 'pdf', 'png', { options: { dpi: 36 } })).path);
  t.ok(drawn.data.filter((value) => value < 128).length > 30);
});

const prose = (name) => [1, 2, 3, 4].map((line) => `and the ${name} goes on in line ${line}`);

t.test('columns are read in turn, between a title and a table that keep their rows', async (t) => {
  const columns = ['first', 'second', 'third'].map((name, index) =>
    lines(30 + 190 * index, 700 - 7 * (index % 2), ...prose(name)),
  );
  const table = lines(30, 560, 'Walk', 'Marsh') + lines(220, 560, 'Length', '3 km') + lines(410, 560, 'Going', 'easy');
  const { path, codes } = await examine(
    build([lines(30, 760, 'News') + lines(500, 760, 'May') + columns.join('') + table]),
    'pdf',
    'txt',
  );
  t.equal(
    textOf(path),
    ['News May', ...['first', 'second', 'third'].flatMap(prose), 'Walk Length Going Marsh 3 km easy'].join(' '),
  );
  t.match(readFileSync(path, 'utf8'), /Marsh +3 km +easy/);
  t.same(codes, []);
});

const beside = (left, right) =>
  `${left.map((line, index) => `${line.padEnd(40)}${right[index]}`.trimEnd()).join('\n')}\n\f`;

t.test('Chinese columns are read from the left, and Hebrew ones from the right', async (t) => {
  const thrice = (line) => [line, line, line];
  const [east, west] = [thrice('河边的小路四月重新开放欢迎'), thrice('果园将在本月举行修剪活动日')];
  t.equal(inReadingOrder(beside(east, west)), `${[...east, '', ...west].join('\n')}\n\f`);
  const [second, first] = [
    thrice('\u202bהשביל נפתח שוב בחודש אפריל\u202c'),
    thrice('\u202bהמתנדבים הניחו קרשים חדשים\u202c'),
  ];
  t.same(
    inReadingOrder(beside(second, first))
      .trim()
      .split(/\s*\n\s*/),
    [...first, ...second],
  );
});

t.test('a table of long cells keeps its rows', async (t) => {
  const cells = (name) =>
    [1, 2, 3].flatMap((row) => [`The ${name} of row ${row} is long and`, 'goes on into a second line', '']);
  const short = (name) => [1, 2, 3, 4].map((row) => `The ${name} of row ${row} is one line`);
  for (const page of [beside(cells('task'), cells('remark')), beside(short('task'), short('remark'))])
    t.equal(inReadingOrder(page), page);
});

t.test('prose is read apart from a listing beside it, and stays beside the terms of a glossary', async (t) => {
  const text = [...prose('first'), ...prose('second'), ...prose('third')];
  const listing = text.map((_, line) => (line < 3 ? `Figure 1 Shows The Loop, Part ${line}` : `x = ${line};`));
  t.equal(inReadingOrder(beside(text, listing)), `${[...text, '', ...listing].join('\n')}\n\f`);
  const glossary = beside(
    text.map((_, line) => (line % 4 ? '' : `Term ${line}`)),
    text,
  );
  t.equal(inReadingOrder(glossary), glossary);
});

t.test('a PDF whose signature a conversion breaks is warned of', async (t) => {
  const field =
    '<< /Subtype /Widget /FT /Sig /T (mark) /Rect [0 0 0 0] /V << /ByteRange [0 1 2 3] /Contents <00> >> >>';
  const signed = build([lines(50, 700, 'Agreed')], { page: '/Annots [3 0 R]', extra: [field] });
  for (const options of [{}, { footer: 'Copy' }]) {
    t.match((await examine(signed, 'pdf', 'pdf', { options })).warnings, [{ message: /signature/ }]);
  }
});
