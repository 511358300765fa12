import sharp from 'sharp';
import t from 'tap';
import { docxOf, sheetXml, slideXml, useAuthor } from '../../test/support/document-files.ts';
import { entriesOf, entryOf, tool } from '../../test/support/document-judges.ts';
import { useEngine } from '../../test/support/engine.ts';
import { p, paragraph, run, style, withParts, WORD_FORMATS } from '../../test/support/word-files.ts';
import { startEngine } from './index.ts';

const { convert, examine } = await useEngine(t, startEngine);
const save = await useAuthor(t);

const ORDINARY = ['Calibri', 'Calibri Light', 'Cambria', 'Arial', 'Times New Roman', 'Courier New', 'Noto Sans'];
const font = (name, more = '') => style(name.replaceAll(' ', ''), 'text', `fo:font-family="'${name}'" ${more}`);
const head = `<office:automatic-styles>${[...ORDINARY, 'Symbol', 'Harbour Grotesk', 'Unused'].map((name) => font(name)).join('')}
${font('Unseen', 'text:display="none"')}${style('cell', 'table-cell', 'fo:font-family="Harbour"')}</office:automatic-styles>`;
const set = (name, text = 'Words') => `<text:span text:style-name="${name.replaceAll(' ', '')}">${text}</text:span>`;
const inFont = (name, text) => paragraph(run(text, `<w:rFonts w:ascii="${name}" w:hAnsi="${name}"/>`));

t.test('a missing font is named only if visible text uses it', async (t) => {
  const ordinary = `${ORDINARY.map((name) => set(name)).join('')}${set('Symbol', '\uf0b7')}日本語${set('Unused', ' ')}.`;
  for (const source of [...WORD_FORMATS, 'pptx', 'ppt', 'odp']) {
    const body = (text) => (WORD_FORMATS.includes(source) ? p(text + set('Unseen')) : slideXml(text));
    const warningsOf = async (text) =>
      (await examine(await save(source, body(text), { head }), source, 'pdf')).warnings;
    t.same(await warningsOf(ordinary), [], source);
    const expected = [{ code: 'font_substituted', message: /^The font Harbour Grotesk is not installed/ }];
    t.match(await warningsOf(ordinary + set('Harbour Grotesk')), expected, source);
  }
});

t.test('a workbook gets the warning too, and a target without a layout does not', async (t) => {
  const cell = `<table:table-cell table:style-name="cell" office:value-type="string">${p('Words')}</table:table-cell>`;
  const workbook = await save('xlsx', sheetXml('One', [[cell]]), { head });
  t.match((await examine(workbook, 'xlsx', 'pdf')).warnings, [{ message: /font Harbour is/ }]);
  const input = await docxOf(inFont('Aptos', 'Words'));
  for (const target of ['pdf', 'zip'])
    t.same((await examine(input, 'docx', target)).codes, ['font_substituted'], target);
  for (const target of ['odt', 'md']) t.same((await examine(input, 'docx', target)).codes, [], target);
  t.same((await examine(Buffer.from('# Title\n\nText `code` 日本語'), 'md', 'pdf')).codes, []);
});

t.test('Calibri Light is set in the twin of Calibri', async (t) => {
  const output = await convert(await docxOf(inFont('Calibri Light', 'Words')), 'docx', 'pdf');
  t.same(tool('pdffonts', output).match(/(?<=\+)[a-z]+/gi), ['Carlito']);
});

t.test('a character that no font has is named', async (t) => {
  const expected = [{ code: 'font_substituted', message: /U\+10FFF0/ }];
  t.match((await examine(await docxOf(inFont('Arial', 'a\u{10fff0}')), 'docx', 'pdf')).warnings, expected);
  t.match((await examine(await save('pptx', slideXml('a\u{10fff0}')), 'pptx', 'pdf')).warnings, expected);
});

async function colouredDots(input) {
  const { path, warnings } = await examine(input, 'docx', 'zip', { options: { dpi: 72 } });
  const dots = await sharp(entryOf(path, entriesOf(path)[0]))
    .removeAlpha()
    .raw()
    .toBuffer();
  return { count: dots.filter((red, index) => index % 3 === 0 && red > dots[index + 2] + 100).length, warnings };
}

t.test('emoji are drawn', async (t) => {
  const { count, warnings } = await colouredDots(await docxOf(inFont('Calibri', 'Party 🎉📦')));
  t.ok(count > 20);
  t.same(warnings, []);
});

t.test("a title that is bound to the file's properties keeps its colour and size", async (t) => {
  const binding = `<w:dataBinding w:prefixMappings="xmlns:ns0='http://purl.org/dc/elements/1.1/' xmlns:ns1='http://schemas.openxmlformats.org/package/2006/metadata/core-properties'"
w:xpath="/ns1:coreProperties[1]/ns0:title[1]" w:storeItemID="{6C3C8BC8-F283-45AE-878A-BAB7291924A1}"/>`;
  const title = run('Harbour', '<w:color w:val="FF0000"/><w:sz w:val="64"/>');
  const docx = await docxOf(
    paragraph(`<w:sdt><w:sdtPr>${binding}<w:text/></w:sdtPr><w:sdtContent>${title}</w:sdtContent></w:sdt>`),
  );
  const core = 'http://schemas.openxmlformats.org/package/2006';
  const input = await withParts(docx, {
    '_rels/.rels': (xml) =>
      xml.replace(
        '</R',
        `<Relationship Id="core" Type="${core}/relationships/metadata/core-properties" Target="docProps/core.xml"/>$&`,
      ),
    'docProps/core.xml': `<coreProperties xmlns="${core}/metadata/core-properties"><title xmlns="http://purl.org/dc/elements/1.1/">Harbour</title></coreProperties>`,
  });
  t.ok((await colouredDots(input)).count > 300);
});
