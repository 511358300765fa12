import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import t from 'tap';
import { docxOf, odfOf, picture, slideXml, useAuthor } from '../../test/support/document-files.ts';
import { entriesOf, entryOf, textOf, tool } from '../../test/support/document-judges.ts';
import { scratch, useEngine } from '../../test/support/engine.ts';
import { p, paragraph, run, withParts, withRelated, WORD_FORMATS } from '../../test/support/word-files.ts';
import { startEngine } from './index.ts';

const { convert, examine } = await useEngine(t, startEngine);
const save = await useAuthor(t);

/** Two inches wide: green on the left, red on the right. */
const SVG = `<svg xmlns="http://www.w3.org/2000/svg" width="192" height="96"><path d="M0 0h192v96H0z" fill="#0f0"/>
<path d="M100 0h92v96h-92z" fill="#f00"/><text x="110" y="50">Secret</text></svg>`;
const halves = (format) => sharp(Buffer.from(SVG)).withDensity(96).toFormat(format).toBuffer();
const head = `<office:automatic-styles><style:style style:name="half" style:family="graphic">
<style:graphic-properties fo:clip="rect(0in, 1in, 0in, 0in)"/></style:style></office:automatic-styles>`;
const frame = (inside, more = '') =>
  `<draw:frame ${more} text:anchor-type="as-char" svg:x="1cm" svg:y="5cm" svg:width="1in" svg:height="1in">${inside}</draw:frame>`;
const embedded = (bytes) =>
  `<draw:image><office:binary-data>${bytes.toString('base64')}</office:binary-data></draw:image>`;
const cropped = (bytes) => frame(embedded(bytes), 'draw:style-name="half"');
const slideWith = (shapes) => slideXml('Text').replace('</draw:page>', `${shapes}$&`);

/** For each picture that the file stores: whether it is square, and all green. */
async function storedPictures(t, path) {
  const directory = await scratch(t);
  if (path.endsWith('.pdf')) tool('pdfimages', '-png', path, join(directory, 'picture'));
  const inline = readFileSync(path, 'latin1').matchAll(/data:image\/[\w+]+;base64,([\w+/=]+)/g);
  const files = [
    ...readdirSync(directory).map((name) => join(directory, name)),
    ...[...inline].map(([, data]) => Buffer.from(data, 'base64')),
    ...(/\.(epub|odt)$/.test(path) ? entriesOf(path) : [])
      .filter((name) => /\.(png|jpe?g)$/.test(name))
      .map((name) => entryOf(path, name)),
  ];
  const seen = [];
  for (const file of files) {
    const [{ width, height }, { channels }] = [await sharp(file).metadata(), await sharp(file).stats()];
    const isMask = channels.every(({ mean }) => mean === channels[0].mean);
    if (!isMask) seen.push(Math.abs(width / height - 1) < 0.05 && channels[0].max < 100 ? 'green square' : 'more');
  }
  return seen;
}

t.test('what was cropped from a picture is not in the output', async (t) => {
  for (const source of WORD_FORMATS) {
    const bytes = await halves(source === 'odt' ? 'jpeg' : 'png');
    const rtf = `{\\rtf1{\\pict\\piccropr1440\\picwgoal2880\\pichgoal1440\\pngblip ${bytes.toString('hex')}}}`;
    const input = source === 'rtf' ? Buffer.from(rtf) : await save(source, p(cropped(bytes)), { head });
    for (const target of source === 'docx' ? ['pdf', 'md', 'html', 'epub'] : ['pdf', 'md']) {
      const { path, warnings } = await examine(input, source, target);
      t.same([await storedPictures(t, path), warnings], [['green square'], []], `${source} to ${target}`);
    }
  }
});

t.test('nor is it from a group on a slide', async (t) => {
  for (const source of ['pptx', 'ppt', 'odp']) {
    const input = await save(source, slideWith(`<draw:g>${cropped(await halves('png'))}</draw:g>`), { head });
    t.same(await storedPictures(t, await convert(input, source, 'pdf')), ['green square'], source);
  }
});

t.test('nor from a drawing, whose words would be found', async (t) => {
  const output = await convert(await save('odt', p(`Text${cropped(Buffer.from(SVG))}`), { head }), 'odt', 'pdf');
  t.same([await storedPictures(t, output), textOf(output)], [['green square'], 'Text']);
});

t.test('nor from a picture that was cropped to a shape', async (t) => {
  const pptx = await withParts(await save('pptx', slideWith(cropped(await halves('png'))), { head }), {
    'ppt/slides/slide1.xml': (xml) => xml.replace(/(<p:pic>.*prst=")rect/s, '$1ellipse'),
  });
  t.same(await storedPictures(t, await convert(pptx, 'pptx', 'pdf')), ['green square']);
});

t.test('a target that is edited keeps the whole picture, to be cropped anew', async (t) => {
  const input = await save('docx', p(cropped(await halves('png'))), { head });
  t.same(await storedPictures(t, await convert(input, 'docx', 'odt')), ['more']);
});

t.test('a linked picture is warned of, where the target does not keep the link', async (t) => {
  const linked = frame('<draw:image xlink:href="../photos/absent.png"/>');
  const drawing = `<w:r><w:drawing><wp:inline><wp:extent cx="360000" cy="360000"/><wp:docPr id="1" name="p"/><a:graphic>
<a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/picture"><pic:pic><pic:blipFill><a:blip r:link="photo"/>
</pic:blipFill><pic:spPr/></pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>`;
  const inputs = {
    odt: await odfOf('text', p(`Text${linked}`)),
    docx: await docxOf(paragraph(run('Text'), drawing), [['photo', 'image', 'photos/absent.png']]),
    rtf: Buffer.from('{\\rtf1 Text{\\field{\\*\\fldinst INCLUDEPICTURE "photos/absent.png" \\\\d}{\\fldrslt}}}'),
    odp: await odfOf('presentation', slideWith(linked)),
  };
  for (const [source, input] of Object.entries(inputs)) {
    for (const target of source === 'odp' ? ['pdf'] : ['pdf', 'html', 'epub']) {
      const { path, codes } = await examine(input, source, target);
      t.same(codes, ['links_not_fetched'], `${source} to ${target}`);
      t.notMatch(textOf(path) + readFileSync(path, 'latin1'), /remold-test|desk\//);
    }
  }
  t.match((await examine(inputs.odp, 'odp', 'pdf')).warnings[0].message, 'on slide 1');
  for (const target of ['odt', 'txt']) t.same((await examine(inputs.odt, 'odt', target)).codes, [], target);
});

t.test('a video and an embedded file are warned of', async (t) => {
  const video = frame('<draw:plugin xlink:href="../clip.mp4" draw:mime-type="application/vnd.sun.star.media"/>');
  const slides = await examine(await odfOf('presentation', slideWith(video)), 'odp', 'pdf');
  t.match(slides.warnings, [{ code: 'content_omitted', message: /video.*slide 1/ }]);
  const icon = `<w:r><w:object xmlns:o="urn:schemas-microsoft-com:office:office"><v:shape id="s" style="width:40pt;height:40pt" o:ole="">
<v:imagedata r:id="icon.png"/></v:shape><o:OLEObject Type="Embed" ProgID="Package" ShapeID="s" DrawAspect="Icon" r:id="file.bin"/></w:object></w:r>`;
  const input = await withRelated(await docxOf(paragraph(run('Text'), icon)), [
    ['image', 'icon.png', await picture()],
    ['oleObject', 'file.bin', await save('doc', p('Attached'))],
  ]);
  t.same((await examine(input, 'docx', 'pdf')).codes, ['content_omitted']);
  t.same((await examine(input, 'docx', 'docx')).codes, []);
});
