import t from 'tap';
import { docxOf, slideXml, useAuthor } from '../../test/support/document-files.ts';
import { insidesOf, picturesIn, textOf } from '../../test/support/document-judges.ts';
import { useEngine } from '../../test/support/engine.ts';
import { p, paragraph, WORD_FORMATS } from '../../test/support/word-files.ts';
import { startEngine } from './index.ts';

const { convert, examine } = await useEngine(t, startEngine);
const save = await useAuthor(t);

t.test('a chart in a docx becomes one picture', async (t) => {
  const chart = `<office:document office:mimetype="application/vnd.oasis.opendocument.chart" office:version="1.3"
xmlns:chart="urn:oasis:names:tc:opendocument:xmlns:chart:1.0"><office:body><office:chart>
<chart:chart chart:class="chart:bar" svg:width="4cm" svg:height="3cm"><chart:plot-area/></chart:chart>
</office:chart></office:body></office:document>`;
  const input = await save(
    'docx',
    `<text:p>Sales<draw:frame text:anchor-type="as-char" svg:width="4cm" svg:height="3cm">
<draw:object>${chart}</draw:object></draw:frame></text:p>`,
  );
  t.ok(input.includes('word/charts/'));
  const output = await convert(input, 'docx', 'md');
  t.equal(picturesIn(output), 1);
  t.match(textOf(output), /^Sales ?!\[[^\]]*\]\([^)]*\)$/);
});

t.test("a form's check boxes and choices become text", async (t) => {
  const field = (label, code, data) => `<w:p><w:r><w:t>${label}:</w:t></w:r>
<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:name w:val="${label}"/>${data}</w:ffData></w:fldChar></w:r>
<w:r><w:instrText>${code}</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r></w:p>`;
  const choices = '<w:result w:val="1"/><w:listEntry w:val="Small"/><w:listEntry w:val="Large"/>';
  const input = await docxOf(
    field('Milk', 'FORMCHECKBOX', '<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>') +
      field('Sugar', 'FORMCHECKBOX', '<w:checkBox><w:default w:val="0"/></w:checkBox>') +
      field('Size', 'FORMDROPDOWN', `<w:ddList>${choices}</w:ddList>`),
  );
  t.equal(textOf(await convert(input, 'docx', 'txt')), 'Milk:☒ Sugar:☐ Size:Large');
});

t.test("a slide's comment loses its author, unless metadata is preserved", async (t) => {
  const comment = `<officeooo:annotation xmlns:officeooo="http://openoffice.org/2009/office">
<dc:creator>Ann Author</dc:creator><dc:date>2020-01-01T00:00:00</dc:date><text:p>Reword</text:p></officeooo:annotation>`;
  const input = await save('pptx', slideXml('Title').replace('</draw:page>', `${comment}</draw:page>`));
  const to = async (more) => insidesOf(await convert(input, 'pptx', 'pptx', more));
  t.same((await to()).match(/Ann Author|Reword/g), ['Reword']);
  t.match(await to({ preserveMetadata: true }), 'Ann Author');
});

const shape = (kind, height, text = '') =>
  `<draw:${kind} text:anchor-type="as-char" svg:width="3cm" svg:height="${height}">${text}</draw:${kind}>`;
const LINE = '<draw:line text:anchor-type="paragraph" svg:x1="0cm" svg:y1="0cm" svg:x2="5cm" svg:y2="1cm"/>';

t.test('a shape without text is warned of, where the target has no layout', async (t) => {
  for (const source of WORD_FORMATS) {
    const input = await save(source, p(`Text${shape('ellipse', '2cm')}`));
    t.same((await examine(input, source, 'html')).codes, ['content_omitted'], source);
    if (source === 'odt') t.same((await examine(input, source, 'pdf')).codes, []);
  }
});

t.test('rules, lines and shapes with text are not, and the text beside them stays', async (t) => {
  for (const source of WORD_FORMATS) {
    const input = await save(source, p(`Text${shape('rect', '0.05cm')}${shape('rect', '2cm', p('inside'))}${LINE}`));
    const { path, codes } = await examine(input, source, 'md');
    t.same([textOf(path), codes], ['Text inside', []], source);
  }
});

t.test("an equation's bars, open brackets and lone signs are drawn as they stand", async (t) => {
  const equations = ['=5', 'y=', '|x|', '[0,1)'];
  const body = equations.map((text) => paragraph(`<m:oMath><m:r><m:t>${text}</m:t></m:r></m:oMath>`));
  const drawn = async (...request) => textOf(await convert(...request, 'pdf')).replaceAll(/[ \u200b]/g, '');
  t.equal(await drawn(await docxOf(body.join('')), 'docx'), equations.join(''));
  const stack = '<m:oMath><m:eqArr><m:e><m:r><m:t>a&amp;=1</m:t></m:r></m:e></m:eqArr></m:oMath>';
  t.equal(await drawn(await docxOf(paragraph(stack)), 'docx'), 'a=1');
  t.equal(await drawn(Buffer.from('$P(A|B)$\n\n$\\left[x\\right]$'), 'md'), 'P(A|B)[x]');
});
