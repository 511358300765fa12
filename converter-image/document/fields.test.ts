import t from 'tap';
import { docxOf, odfOf, slideXml, useAuthor } from '../../test/support/document-files.ts';
import { entryOf, insidesOf, textOf } from '../../test/support/document-judges.ts';
import { useEngine } from '../../test/support/engine.ts';
import { p, paragraph, run, W, withParts, withRelated } from '../../test/support/word-files.ts';
import { startEngine } from './index.ts';

const { convert } = await useEngine(t, startEngine);
const save = await useAuthor(t);

const mark = (type, more = '') => `<w:r><w:fldChar w:fldCharType="${type}" ${more}/></w:r>`;
const code = (text) => `<w:r><w:instrText xml:space="preserve">${text}</w:instrText></w:r>`;
const field = (instruction, result, more) =>
  mark('begin', more) + instruction + mark('separate') + run(result) + mark('end') + run(' ');
const bookmark = `<w:bookmarkStart w:id="1" w:name="Here"/>${run('Target')}<w:bookmarkEnd w:id="1"/>`;
const rtfField = (instruction, result) => `{\\field{\\*\\fldinst {\\b ${instruction}}}{\\fldrslt {${result}}}} `;
const STORED = 'Annex 27 Lease.doc 3 May 2021';

async function docWithStoredResults() {
  const fields = `<text:bookmark-ref text:reference-format="text" text:ref-name="Here">Annex 28</text:bookmark-ref> <text:file-name text:display="name-and-extension">flat.xml</text:file-name>`;
  const doc = await save(
    'doc',
    p('<text:bookmark-start text:name="Here"/>Annex 28<text:bookmark-end text:name="Here"/>') + p(fields),
  );
  doc.write('Annex 27', doc.lastIndexOf('Annex 28', undefined, 'utf16le'), 'utf16le');
  return doc;
}

t.test('fields show their stored results', async (t) => {
  const inputs = {
    docx: await docxOf(
      paragraph(
        field(code(' RE') + code('F Gone \\h'), 'Annex'),
        field(code('PAGEREF Gone'), '27'),
        `<w:fldSimple w:instr="FILENAME \\p">${run('Lease.doc ')}</w:fldSimple>`,
        field(code('DATE \\@ "d MMMM yyyy"'), '3 May 2021'),
      ),
    ),
    rtf: Buffer.from(
      `{\\rtf1 ${rtfField('REF Gone \\\\h', 'Annex')}${rtfField('PAGEREF Gone', '27')}${rtfField('FILENAME', 'Lease.doc')}${rtfField('DATE', '3 May 2021')}\\par}`,
    ),
    odt: await odfOf(
      'text',
      p(`<text:bookmark-ref text:reference-format="text" text:ref-name="Gone">Annex</text:bookmark-ref>
<text:reference-ref text:reference-format="page" text:ref-name="Gone">27</text:reference-ref>
<text:file-name text:display="full">Lease.doc</text:file-name> <text:date>3 May 2021</text:date>`),
    ),
  };
  for (const target of ['pdf', 'txt', 'odt']) {
    for (const [source, input] of Object.entries(inputs)) {
      t.equal(textOf(await convert(input, source, target)), STORED, `${source} to ${target}`);
    }
    const fromDoc = await convert(await docWithStoredResults(), 'doc', target);
    t.equal(textOf(fromDoc), 'Annex 28 Annex 27 flat.xml', `doc to ${target}`);
  }
});

t.test('a reference stays a link in a PDF, and a field in a docx', async (t) => {
  const input = await docxOf(paragraph(bookmark) + paragraph(field(code('REF Here \\h'), 'Stored')));
  const pdf = await convert(input, 'docx', 'pdf');
  t.equal(textOf(pdf), 'Target Stored');
  t.match(insidesOf(pdf), '/Subtype /Link');
  t.match(String(entryOf(await convert(input, 'docx', 'docx'), 'word/document.xml')), 'REF Here');
});

t.test('a field is calculated where the file asks for it, and one in an instruction is not shown', async (t) => {
  const condition = field(
    code('IF ') + field(code('MERGEFIELD Sex'), 'f').replace(run(' '), '') + code('= "f" "Madam" "Sir"'),
    'Madam',
  );
  const input = await docxOf(
    paragraph(bookmark) + paragraph(field(code('REF Here'), 'Stale', 'w:dirty="true"'), condition),
  );
  t.equal(textOf(await convert(input, 'docx', 'pdf')), 'Target Target Madam');
});

t.test('a footer counts its pages, and keeps its stored file name', async (t) => {
  const footer = `<w:ftr ${W}>${paragraph(field(code('FILENAME'), 'Lease.doc'), field(code('PAGE'), '9'))}</w:ftr>`;
  const body = `${paragraph(run('One'), '<w:r><w:br w:type="page"/></w:r>')}${paragraph(run('Two'))}
<w:sectPr><w:footerReference w:type="default" r:id="footer1.xml"/></w:sectPr>`;
  const docx = await withRelated(await docxOf(body), [['footer', 'footer1.xml', footer]]);
  const rtf = `{\\rtf1{\\footer ${rtfField('FILENAME', 'Lease.doc')}${rtfField('PAGE', '9')}\\par}One\\par\\page Two\\par}`;
  for (const output of [await convert(docx, 'docx', 'pdf'), await convert(Buffer.from(rtf), 'rtf', 'pdf')]) {
    t.same(textOf(output).match(/Lease\.doc \d/g), ['Lease.doc 1', 'Lease.doc 2']);
  }
});

t.test('a slide shows its stored file name and date', async (t) => {
  const fields = '<text:file-name text:display="full">Deck.odp</text:file-name> <text:date>3 May 2021</text:date>';
  const odp = await odfOf('presentation', slideXml(fields));
  t.equal(textOf(await convert(odp, 'odp', 'pdf')), 'Deck.odp 3 May 2021');
  const stored = (type, text) =>
    `<a:fld id="{00000000-0000-0000-0000-000000000000}" type="${type}"><a:t>${text}</a:t></a:fld>`;
  const pptx = await withParts(await save('pptx', slideXml('Text')), {
    'ppt/slides/slide1.xml': (xml) =>
      xml.replace('</a:r>', `$&${stored('file', ' Deck')}${stored('datetime1', ' 5/3/2021')}`),
  });
  t.equal(textOf(await convert(pptx, 'pptx', 'pdf')), 'Text Deck 5/3/2021');
});

t.test("a link to a neighbouring file does not name the worker's folder", async (t) => {
  const link = `<w:hyperlink r:id="next">${run('Next')}</w:hyperlink>`;
  const input = await docxOf(paragraph(link), [['next', 'hyperlink', 'notes/next.docx']]);
  for (const target of ['pdf', 'md', 'rtf', 'odt', 'docx']) {
    const insides = insidesOf(await convert(input, 'docx', target));
    t.same(insides.match(/remold-test|desk\/|notes\/next/g)?.slice(0, 1), ['notes/next'], target);
  }
});
