import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import t from 'tap';
import { layBait } from '../../test/support/bait.ts';
import { bookOf, docxOf, odfOf, picture, sheetXml, slideXml } from '../../test/support/document-files.ts';
import { insidesOf, picturesIn, textOf } from '../../test/support/document-judges.ts';
import { useEngine } from '../../test/support/engine.ts';
import { startEngine } from './index.ts';

const { convert } = await useEngine(t, startEngine);
const bait = await layBait(t);
const image = join(bait.directory, 'marker.png');
await writeFile(image, await picture());

const images = [`${bait.url}/image.png`, `file://${image}`];
const texts = [`${bait.url}/text.txt`, `file://${bait.file}`];
const each = (addresses, markup) => addresses.map(markup).join('\n');

const html = `<p>Visible</p>
${each([...images, image], (src) => `<img src="${src}"><table background="${src}"><tr><td style="background: url(${src})">x</td></tr></table>`)}
${each(texts, (src) => `<link rel="stylesheet" href="${src}"/><style>@import "${src}";</style><iframe src="${src}"></iframe>`)}
${each(texts, (src) => `<object data="${src}"></object><video src="${src}"></video><img src="${src}"/>`)}`;

const odfImages = each(
  images,
  (href) =>
    `<draw:frame svg:width="1cm" svg:height="1cm" svg:x="0cm" svg:y="0cm"><draw:image xlink:href="${href}"/></draw:frame>`,
);

const odfBackgrounds = each(
  images,
  (href, index) => `<style:style style:name="back${index}" style:family="paragraph">
<style:paragraph-properties><style:background-image xlink:href="${href}"/></style:paragraph-properties></style:style>`,
);

const odfText = `<text:p>Visible${odfImages}</text:p>
${each(images, (_, index) => `<text:p text:style-name="back${index}">x</text:p>`)}
${each(texts, (href, index) => `<text:section text:name="s${index}"><text:section-source xlink:href="${href}" text:filter-name="Text"/><text:p/></text:section>`)}`;

const wordPicture = (
  _,
  index,
) => `<w:p><w:r><w:drawing><wp:inline><wp:extent cx="360000" cy="360000"/><wp:docPr id="${index + 1}" name="p"/>
<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/picture"><pic:pic><pic:blipFill>
<a:blip r:link="link${index}"/></pic:blipFill><pic:spPr/></pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>
<w:r><w:pict><v:shape style="width:9pt;height:9pt"><v:imagedata r:id="link${index}"/></v:shape></w:pict></w:r></w:p>`;

const formulas = [`WEBSERVICE(&quot;${texts[0]}&quot;)`, `'${texts[1]}'#$Sheet1.A1`].map(
  (formula) => `<table:table-cell table:formula="of:=${formula}"/>`,
);

const CASES = {
  html: [Buffer.from(html), ['pdf', 'docx', 'epub', 'md', 'html']],
  md: [
    Buffer.from(
      `---\ncss: ${bait.file}\ncover-image: ${image}\n---\n${each([...images, image], (src) => `![](${src})`)}\n\n${html}`,
    ),
    ['pdf', 'docx', 'epub', 'html'],
  ],
  epub: [await bookOf([html]), ['docx', 'epub']],
  docx: [
    await docxOf(
      `<w:p><w:r><w:t>Visible</w:t></w:r></w:p>${each(images, wordPicture)}`,
      images.map((target, index) => [`link${index}`, 'image', target]),
    ),
    ['pdf', 'rtf', 'epub'],
  ],
  rtf: [
    Buffer.from(
      `{\\rtf1 Visible${each(images, (src) => `{\\field{\\*\\fldinst INCLUDEPICTURE "${src}" \\\\d}{\\fldrslt}}`)}}`,
    ),
    ['pdf'],
  ],
  odt: [
    await odfOf('text', odfText, `<office:automatic-styles>${odfBackgrounds}</office:automatic-styles>`),
    ['pdf', 'docx', 'epub'],
  ],
  ods: [
    await odfOf(
      'spreadsheet',
      sheetXml('One', [['Visible', ...formulas]], { columns: `<table:shapes>${odfImages}</table:shapes>` }),
    ),
    ['pdf', 'xlsx', 'html'],
  ],
  odp: [await odfOf('presentation', slideXml('Visible').replace('</draw:page>', `${odfImages}$&`)), ['pdf', 'pptx']],
  csv: [Buffer.from(`Visible,=WEBSERVICE("${texts[0]}")`), ['pdf']],
};

for (const [source, [input, targets]] of Object.entries(CASES)) {
  t.test(`nothing that ${source} links to is opened`, async (t) => {
    for (const target of targets) {
      const output = await convert(input, source, target);
      t.match(textOf(output), 'Visible', `${target} is converted`);
      t.same(bait.requests.splice(0), [], `${target} causes no request`);
      t.notMatch(insidesOf(output), bait.marker, `${target} holds no local text`);
      t.equal(picturesIn(output), 0, `${target} holds no local image`);
    }
  });
}
