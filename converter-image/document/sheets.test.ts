import { readFile } from 'node:fs/promises';
import iconv from 'iconv-lite';
import t from 'tap';
import { picture, sheetXml, useAuthor, zipOf } from '../../test/support/document-files.ts';
import { entriesOf, entryOf, insidesOf, pagesOf, picturesIn, textOf } from '../../test/support/document-judges.ts';
import { sample, useEngine } from '../../test/support/engine.ts';
import { startEngine } from './index.ts';

const { convert } = await useEngine(t, startEngine);
const save = await useAuthor(t);
const read = async (path) => readFile(await path, 'utf8');
const number = (value) => `<table:table-cell office:value-type="float" office:value="${value}"/>`;

t.test('cells stay as typed through a workbook, and only plain numbers become numbers', async (t) => {
  const texts = '00123,1234567890123456789,=1+1,+49 30,1-2,1e5,TRUE,-0, é  <&> ,"a ""b""\nc"';
  const csv = `${texts},42,-1.50,123456789012345\n`;
  const xlsx = await convert(Buffer.from(csv), 'csv', 'xlsx');
  const sheet = entryOf(xlsx, 'xl/worksheets/sheet1.xml').toString();
  t.notMatch(sheet, /<f[ >]/);
  t.same(sheet.match(/(?<=t="n"><v>)[^<]+/g), ['42', '-1.5', '123456789012345']);
  t.equal(await read(convert(xlsx, 'xlsx', 'csv')), csv);
  t.equal(await read(convert(await convert(Buffer.from(csv), 'csv', 'ods'), 'ods', 'csv')), csv);
});

t.test('the ways that spreadsheets save a table give the same cells', async (t) => {
  const saved = (separator, end) => ['Prices', '', `Café${separator}"1,5 €"`, `Æble${separator}2`, ''].join(end);
  const inputs = [
    iconv.encode(saved(';', '\r\n'), 'windows-1252'),
    iconv.encode(saved('\t', '\r\n'), 'utf-16le', { addBOM: true }),
    iconv.encode(saved(',', '\r'), 'utf-8', { addBOM: true }),
  ];
  for (const input of inputs) t.equal(await read(convert(input, 'csv', 'csv')), 'Prices\n\nCafé,"1,5 €"\nÆble,2\n');
  const options = { input_separator: 'comma' };
  t.equal(await read(convert(Buffer.from('a;b;c,d'), 'csv', 'csv', { options })), 'a;b;c,d\n');
});

t.test('a wide table keeps every column on paper, and has no header of its own', async (t) => {
  const cells = [...Array.from({ length: 25 }, (_, index) => `Column${index}`), `${'word '.repeat(80)}end`];
  const print = (options) => convert(Buffer.from(cells.join()), 'csv', 'pdf', { options });
  const [plain, fitted] = [await print({}), await print({ fit_to_width: true, landscape: true })];
  for (const output of [plain, fitted]) t.equal(textOf(output).replaceAll(' ', ''), cells.join('').replaceAll(' ', ''));
  t.ok(pagesOf(plain).count > 1 && !pagesOf(plain).landscape);
  t.same(pagesOf(fitted), { count: 1, landscape: true });
});

t.test('narrow columns hide no text and no number', async (t) => {
  const rows = [['A sentence that is longer than its column', number(1234567890), 'Last']];
  const head = `<office:automatic-styles><style:style style:name="narrow" style:family="table-column">
<style:table-column-properties style:column-width="1cm"/></style:style></office:automatic-styles>`;
  for (const columns of ['', '<table:table-column table:style-name="narrow" table:number-columns-repeated="2"/>']) {
    const output = await convert(await save('xlsx', sheetXml('One', rows, { columns }), { head }), 'xlsx', 'pdf');
    t.match(textOf(output), /A sentence that is longer than its column ?1234567890 ?Last/);
  }
});

t.test('csv takes the first sheet and other targets all, unless sheet names one', async (t) => {
  const sheets = sheetXml('Intro', [['Erstes ü 日本']]) + sheetXml('1', [['Second']]) + sheetXml('End', [['Third']]);
  const input = await save('xlsx', sheets);
  const to = async (target, options) => textOf(await convert(input, 'xlsx', target, { options }));
  t.equal(await to('csv'), 'Erstes ü 日本');
  for (const [sheet, text] of [
    ['End', 'Third'],
    ['end', 'Third'],
    ['3', 'Third'],
    ['1', 'Second'],
  ]) {
    t.equal(await to('csv', { sheet }), text);
  }
  for (const target of ['pdf', 'html']) {
    t.match(await to(target), /Erstes ü.*Second.*Third/);
    t.same((await to(target, { sheet: 'End' })).match(/Erstes|Second|Third/g), ['Third']);
  }
  await t.rejects(to('csv', { sheet: '4' }), { code: 'invalid_option', message: /"Intro", "1", "End"/ });
});

t.test("a header loses the worker's name for the file, and keeps the rest", async (t) => {
  const head = `<office:automatic-styles><style:page-layout style:name="page"/></office:automatic-styles>
<office:master-styles><style:master-page style:name="Default" style:page-layout-name="page">
<style:header><text:p>Report <text:file-name/></text:p></style:header></style:master-page></office:master-styles>`;
  const input = await save('xlsx', sheetXml('One', [['Cell']]), { head });
  t.match(insidesOf(await convert(input, 'xlsx', 'xlsx')), '&amp;F');
  t.match(textOf(await convert(input, 'xlsx', 'pdf')), /^Report Cell/);
});

t.test("a sheet's pictures are inside its web page", async (t) => {
  const image = `<table:shapes><draw:frame svg:width="1cm" svg:height="1cm" svg:x="3cm" svg:y="0cm"><draw:image>
<office:binary-data>${(await picture()).toString('base64')}</office:binary-data></draw:image></draw:frame></table:shapes>`;
  t.equal(
    picturesIn(await convert(await save('ods', sheetXml('One', [['Cell']], { columns: image })), 'ods', 'html')),
    1,
  );
});

t.test('a protected workbook needs its input_password, and a truncated one is invalid', async (t) => {
  for (const source of ['xlsx', 'xls', 'ods']) {
    const input = await save(source, sheetXml('One', [['Inside']]), { password: 'secret' });
    await t.rejects(convert(input, source, 'xlsx'), { code: 'password_required' }, source);
    t.match(textOf(await convert(input, source, 'xlsx', { options: { input_password: 'secret' } })), 'Inside');
    const whole = await save(
      source,
      sheetXml(
        'One',
        Array.from({ length: 500 }, (_, row) => [`Row ${row}`]),
      ),
    );
    for (const bad of [whole.subarray(0, whole.length * 0.6), Buffer.from('Only some words')]) {
      await t.rejects(convert(bad, source, 'csv'), { code: 'invalid_input' }, source);
    }
  }
});

t.test('parts that an exporter spelt with backslashes or in another case are found', async (t) => {
  const xlsx = await convert(Buffer.from('Name,Café\n'), 'csv', 'xlsx');
  const parts = entriesOf(xlsx).map((name) => [name, entryOf(xlsx, name.replace('[', '[[]')).toString()]);
  const spellings = [(name) => name.replace('shared', 'Shared'), (name) => name.toLowerCase().replaceAll('/', '\\')];
  for (const spell of spellings) {
    const input = await zipOf(Object.fromEntries(parts.map(([name, xml]) => [spell(name), xml])));
    t.equal(await read(convert(input, 'xlsx', 'csv')), 'Name,Café\n');
  }
});

t.test('a table that a sheet cannot hold is refused, not cut', async (t) => {
  for (const csv of ['x,'.repeat(16_384), 'x'.repeat(32_768)]) {
    await t.rejects(convert(Buffer.from(csv), 'csv', 'xlsx'), { code: 'limit_exceeded' });
  }
});

const protectedXls = sample('protected.xls');
t.test('a workbook that Excel protected needs a password', { skip: protectedXls.skip }, async (t) => {
  await t.rejects(convert(protectedXls.path, 'xls', 'pdf'), { code: 'password_required' });
});
