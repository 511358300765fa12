import { readFileSync } from 'node:fs';
import t from 'tap';
import { pagesOf, textOf, tool } from '../../../../test/support/document-judges.ts';
import { useEngine } from '../../../../test/support/engine.ts';
import { viaFiles } from '../../../../test/support/image-inputs.ts';
import { build, lines } from '../../../../test/support/pdf-pages.ts';
import { startEngine } from '../../index.ts';

const { examineAll } = await useEngine(t, startEngine);
const merge = (files, more) => examineAll(Object.entries(files), 'pdf', more);
const pages = (...words) => words.map((word) => lines(50, 700, word));
const plain = (...words) => build(pages(...words));
const json = (path, key) => JSON.parse(tool('qpdf', '--json', `--json-key=${key}`, path))[key];
const locked = (pdf, user, owner = user) =>
  viaFiles(pdf, ['pdf', 'pdf'], (from, to) => tool('qpdf', '--encrypt', user, owner, '256', '--', from, to));

/** Two pages (objects 9 and 11), with a bookmark, links and a filled field whose names every such file shares. */
function rich(word, { font = 'Helvetica', field = '' } = {}) {
  const link = (y, way) => `<< /Subtype /Link /Rect [40 ${y - 5} 300 ${y + 12}] ${way} >>`;
  const links = [
    link(700, '/Dest (end)'),
    link(686, '/A << /S /GoTo /D /old >>'),
    link(672, '/Dest [11 0 R /Fit]'),
    link(658, '/A << /S /URI /URI (https://example.com/) >>'),
  ];
  return build([lines(50, 700, `${word}1`, 'old', 'direct', 'web'), lines(50, 700, `${word}2`)], {
    catalog: `/Outlines 3 0 R /Names << /Dests << /Kids [7 0 R] >> >> /Dests << /old << /D [11 0 R /Fit] >> >>
      /AcroForm << /Fields [6 0 R] /NeedAppearances true /DA (/F1 12 Tf 0 g) /DR << /Font << /F1 8 0 R >> >> >>`,
    page: [`/Annots [${links.join(' ')} 6 0 R]`, ''],
    extra: [
      '<< /First 4 0 R /Last 4 0 R /Count 2 >>',
      `<< /Title (${word} chapter) /Parent 3 0 R /Dest [9 0 R /Fit] /First 5 0 R /Last 5 0 R /Count 1 >>`,
      `<< /Title (${word} end) /Parent 4 0 R /A << /S /GoTo /D (end) >> >>`,
      `<< /Subtype /Widget /FT /Tx /T (name) /V (${word}-value) /Rect [50 500 300 520] /F 4 /P 9 0 R ${field} >>`,
      '<< /Limits [(end) (end)] /Names [(end) [11 0 R /XYZ 0 800 0]] >>',
      `<< /Type /Font /Subtype /Type1 /BaseFont /${font} /Encoding /WinAnsiEncoding >>`,
    ],
  });
}

t.test('bookmarks, links, named places and fields survive, though two inputs use the same names', async (t) => {
  const files = { 'Ärger.pdf': rich('a'), 'plain.PDF': plain('middle'), 'b.pdf': rich('b', { font: 'Courier' }) };
  const { path, ...found } = await merge(files);
  t.hasStrict(found, { input: { pages: 5 }, output: { pages: 5 } });
  t.same(found.warnings, []);
  t.match(tool('qpdf', '--check', path), /No syntax or stream encoding errors/);
  t.equal(textOf(path), 'a1 old direct web a-value a2 middle b1 old direct web b-value b2');

  const outline = (items) => items.map((item) => [item.title, item.destpageposfrom1, ...outline(item.kids)]);
  t.strictSame(outline(json(path, 'outlines')), [
    ['Ärger', 1, ['a chapter', 1, ['a end', 2]]],
    ['plain', 3],
    ['b', 4, ['b chapter', 4, ['b end', 5]]],
  ]);
  const links = tool('pdftohtml', '-xml', '-stdout', '-i', path).matchAll(/<a href="(?:[^"]*#)?([^"]*)"/g);
  const targets = Array.from(links, ([, target]) => target).join(' ');
  t.equal(targets, '2 2 2 https://example.com/ 5 5 5 https://example.com/');
  const places = tool('pdfinfo', '-dests', path).matchAll(/^ *(\d+) .*"(.*)"/gm);
  t.strictSame(Object.fromEntries(places.map(([, page, name]) => [name, Number(page)])), {
    end: 2,
    old: 2,
    end_2: 5,
    old_2: 5,
  });
  t.strictSame(
    json(path, 'acroform').fields.map((field) => [field.fullname, field.value, field.pageposfrom1]),
    [
      ['name', 'u:a-value', 1],
      ['name_2', 'u:b-value', 4],
    ],
  );
  t.match(tool('qpdf', '--qdf', path, '-'), '/DA (/F1_2 12 Tf 0 g)');
});

t.test('what a merge breaks in a form is told, with the name of its file', async (t) => {
  const scripted = rich('b', { field: '/AA << /C << /S /JavaScript /JS (getField\\("name"\\)) >> >>' });
  const signed = build(pages('signed'), {
    page: '/Annots [3 0 R]',
    extra: ['<< /Subtype /Widget /FT /Sig /T (mark) /Rect [0 0 0 0] /V << /ByteRange [0 1 2 3] /Contents <00> >> >>'],
  });
  const { warnings } = await merge({ 'a.pdf': rich('a'), 'b.pdf': scripted, 'c.pdf': signed });
  t.match(warnings, [{ message: /^Input 2 \("b.pdf"\).*end in _2: name/ }, { message: /^Input 3 .*signature/ }]);
});

t.test('hidden layers stay hidden, and tags, page labels and attachments stay with their pages', async (t) => {
  const layered = (word) =>
    build([`/P << /MCID 0 >> BDC ${lines(50, 700, word)} EMC /OC /L BDC ${lines(50, 600, 'hidden')} EMC`], {
      catalog: `/OCProperties << /OCGs [3 0 R] /D << /BaseState /OFF >> >> /StructTreeRoot 4 0 R /MarkInfo << /Marked true >>
        /PageLabels << /Nums [0 << /S /r >>] >> /Names << /EmbeddedFiles << /Names [(a.txt) << /F (a.txt) /EF << /F 6 0 R >> >>] >> >>`,
      resources: '/Properties << /L 3 0 R >>',
      page: '/StructParents 0',
      extra: [
        '<< /Type /OCG /Name (notes) >>',
        '<< /Type /StructTreeRoot /K 5 0 R /ParentTree << /Nums [0 [5 0 R]] >> >>',
        '<< /Type /StructElem /S /P /P 4 0 R /Pg 7 0 R /K 0 >>',
        '<< /Length 2 >>\nstream\nhi\nendstream',
      ],
    });
  const { path } = await merge({ 'a.pdf': layered('one'), 'b.pdf': layered('two'), 'c.pdf': plain('three') });
  t.equal(textOf(path), 'one two three');
  t.match(tool('pdfinfo', '-struct-text', path), /"one"[^]*"two"/);
  t.match(tool('qpdf', '--qdf', path, '-'), /\/StructParents 0[^]*\/StructParents 1/);
  t.match(json(path, 'pagelabels'), [{ label: { '/S': '/r' } }, { label: { '/S': '/r' } }, { label: { '/St': 3 } }]);
  t.match(tool('pdfdetach', '-list', path), /^2 embedded files/);
});

t.test('a protected or damaged input fails the merge, which says which', async (t) => {
  const files = { 'a.pdf': locked(plain('one'), '', 'owner'), 'secret.pdf': locked(plain('two'), 'pw') };
  await t.rejects(merge(files), { code: 'password_required', message: /^Input 2 \("secret.pdf"\): .*protected/ });
  await t.rejects(merge(files, { options: { input_password: 'no' } }), { message: /secret.pdf.*does not open/ });
  t.equal(textOf((await merge(files, { options: { input_password: 'pw' } })).path), 'one two');

  const whole = plain('one', 'two');
  const without = (object) => Buffer.from(whole.toString('latin1').replace(`${object} 0 obj`, 'xxxxxxx'), 'latin1');
  for (const bad of [whole.subarray(0, 400), Buffer.from('%PDF-1.7\ntrailer\n%%EOF'), without(5), without(6)]) {
    const failure = { code: 'invalid_input', message: /^Input 2 \("bad.pdf"\): .*damaged/ };
    await t.rejects(merge({ 'a.pdf': whole, 'bad.pdf': bad, 'c.pdf': whole }), failure);
  }
});

t.test("the target's presets and options, and the limit on pages, are of the whole", async (t) => {
  const files = { 'a.pdf': plain('one', 'two'), 'b.pdf': plain('three') };
  const options = { page_range: '2-', footer: '{page}/{pages}' };
  const stamped = await merge(files, { preset: 'linearize', options });
  t.equal(textOf(stamped.path), 'two 1/2 three 2/2');
  t.match(tool('pdfinfo', stamped.path), /Optimized: +yes/);
  t.equal(pagesOf((await merge(files, { preset: 'compress' })).path).count, 3);
  t.match(readFileSync((await merge(files, { preset: 'pdfa' })).path, 'latin1'), '<pdfaid:part>2');
  const { path } = await merge(files, { options: { password: 'pw' } });
  t.match(tool('pdfinfo', '-upw', 'pw', path), /Encrypted: +yes/);
  await t.rejects(merge(files, { limits: { pages: 2 } }), { code: 'limit_exceeded', message: /b.pdf.* 2 pages/ });
});
