import iconv from 'iconv-lite';
import sharp from 'sharp';
import t from 'tap';
import { BROWSER_PAIRS } from '../../core/catalog/browser.ts';
import { picture } from '../../test/support/document-files.ts';
import { entriesOf, insidesOf, picturesIn, textOf, tool } from '../../test/support/document-judges.ts';
import { useEngine } from '../../test/support/engine.ts';
import { MAILS, SHOWN } from '../../test/support/mail-files.ts';
import { startEngine } from './index.ts';

const { convert, examine } = await useEngine(t, startEngine, { warm: true, classes: ['browser'] });
const print = (html, options, more) => examine(Buffer.from(html), 'html', 'pdf', { options, ...more });
const THREE = ['Alder', 'Birch', 'Cedar'].map((name) => `<h1 style="break-after: page">${name}</h1>`).join('');

const millimetres = (points) => Math.round((points * 25.4) / 72);
const paperOf = (path) => /Page size: +([\d.]+) x ([\d.]+)/.exec(tool('pdfinfo', path)).slice(1).map(millimetres);

/** Where each word starts, in millimetres. */
function placesIn(path) {
  const words = tool('pdftotext', '-bbox', path, '-').matchAll(/xMin="(\S+)" yMin="(\S+)".*>(.+)</g);
  return Object.fromEntries(words.map(([, x, y, word]) => [word, { x: millimetres(x), y: millimetres(y) }]));
}

async function pixelOf(image, left, top) {
  return [...(await sharp(image).extract({ left, top, width: 1, height: 1 }).removeAlpha().raw().toBuffer())];
}

t.test('every pair converts under its first preset', async (t) => {
  for (const { source, target } of BROWSER_PAIRS) {
    const { path, codes, output } = await examine(MAILS[source] ?? Buffer.from('Grüße aus Łódź'), source, target);
    t.same(codes, source in MAILS ? ['content_omitted'] : [], `${source} to ${target}`);
    if (source in MAILS) t.match([textOf(path), picturesIn(path), output.pages], [SHOWN, 1, 1]);
    else if (target === 'pdf') t.match(textOf(path), 'Grüße aus Łódź');
    else if (target === 'zip') t.same(entriesOf(path), ['page-001.png']);
    else t.equal(tool('identify', '-format', '%m', path), { png: 'PNG', jpg: 'JPEG', webp: 'WEBP' }[target]);
  }
});

t.test('a page keeps its layout, backgrounds, links and headings, and is tagged', async (t) => {
  const { path, codes, output } = await print(`<!DOCTYPE html><body style="margin: 0">
<div style="display: flex; justify-content: space-between; height: 50mm; background: #00f"><p>Seller<p>Number</div>
<a href="https://example.com/pay">Pay</a> <a href="#terms">Read</a> <a href="other.html">Other</a>
<h1 id="terms" style="break-before: page">Terms</h1><h2>Returns</h2>`);
  const { Seller, Number } = placesIn(path);
  t.ok(Seller.y === Number.y && Number.x > 170);
  tool('pdftoppm', '-png', '-r', '25.4', '-singlefile', path, path);
  t.same(await pixelOf(`${path}.png`, 100, 50), [0, 0, 255]);
  t.same(tool('pdfinfo', '-url', path).match(/http\S+/g), ['https://example.com/pay']);
  t.match(tool('pdfinfo', '-dests', path), /2 .*"terms"/);
  t.match(JSON.parse(tool('qpdf', '--json', '--json-key=outlines', path)).outlines, [
    { title: 'Terms', kids: [{ title: 'Returns' }] },
  ]);
  t.match(tool('pdfinfo', path), /Tagged: +yes/);
  t.same([codes, output], [[], { pages: 2 }]);
});

t.test("the options overrule the page's @page, which overrules the defaults", async (t) => {
  const own = '@page { size: 200mm 100mm; margin: 30mm }';
  for (const [css, options, paper, margin] of [
    ['', {}, [210, 297], 10],
    ['', { paper: 'letter', landscape: true, margin: 0 }, [279, 216], 0],
    [own, {}, [200, 100], 30],
    [own, { paper: 'a5' }, [210, 148], 30],
    [`${own} @page :first { margin: 40mm }`, { landscape: false, margin: 5 }, [100, 200], 5],
  ]) {
    const { path } = await print(`<style>${css}</style><body style="margin: 0">Word`, options);
    t.same([paperOf(path), placesIn(path).Word.x], [paper, margin], JSON.stringify([css, options]));
  }
});

t.test('pages are chosen, locked and zipped as those of any document', async (t) => {
  const { path, output } = await print(THREE, { page_range: '3,1', password: 'sesame' }, { preset: 'linearize' });
  t.match(tool('pdftotext', '-upw', 'sesame', path, '-'), /^Cedar\s+Alder\s+$/);
  t.match(tool('pdfinfo', '-upw', 'sesame', path), /Encrypted: +yes.*Optimized: +yes/s);
  t.same(output, { pages: 2 });
  await t.rejects(print(THREE, { page_range: '4' }), { code: 'invalid_option' });
  const zip = (limits) => convert(Buffer.from(THREE), 'html', 'zip', { options: { dpi: 20 }, limits });
  t.equal(entriesOf(await zip()).length, 3);
  await t.rejects(zip({ pages: 2 }), { code: 'limit_exceeded' });
  await t.rejects(print('<p style="height: 9000000px">Long'), { code: 'limit_exceeded', message: /5000/ });
});

t.test('a header and a footer stand once on each page, clear of its text', async (t) => {
  const { path } = await print(THREE, { header: 'Head', footer: '{page}/{pages}', margin: 0, page_range: '2-' });
  t.same(textOf(path).split(' ').toSorted(), ['1/2', '2/2', 'Birch', 'Cedar', 'Head', 'Head']);
  const { Head, Cedar } = placesIn(path);
  t.ok(Head.y + 5 < Cedar.y);
});

t.test("PDF/A keeps the browser's pages", async (t) => {
  const { path, codes } = await print(THREE, { paper: 'a5' }, { preset: 'pdfa' });
  t.same([textOf(path), paperOf(path), codes], ['Alder Birch Cedar', [148, 210], []]);
  t.match(tool('pdfinfo', '-meta', path), /pdfaid:part(="|>)2/);
});

t.test('what the owner sees is printed, and nothing else', async (t) => {
  const { path, codes } = await print(`<style>@media print { .screen { display: none } } body { opacity: 0 }
@keyframes in { to { opacity: 1 } }</style><p>seen1<p hidden>gone1<p class="screen">gone2<p style="opacity: 0">gone3</p>
<div style="max-height: 0; overflow: hidden">gone4</div><div style="font-size: 1px">gone5<p style="font-size: 9pt">seen2</div>
<p style="position: absolute; left: -9999px">gone6<p style="opacity: 0; animation: in 60s 60s forwards">seen3</p>
<span style="position: absolute; width: 1px; height: 1px; overflow: hidden; clip: rect(0 0 0 0)">gone7</span>
<div style="height: 20px; overflow: auto"><p style="margin-top: 90px">seen4</div><input value="seen5">
<pre style="overflow: auto">${'long '.repeat(200)}seen6</pre><noscript>seen7</noscript>
<details><summary>More</summary>seen8</details><div style="font-size: 0"><style>.off { display: none }</style></div><p class="off">gone8`);
  t.equal(
    textOf(path)
      .match(/(?<=seen)\d/g)
      .toSorted()
      .join(''),
    '12345678',
  );
  t.notMatch(insidesOf(path), /gone\d/);
  t.same(codes, []);
});

t.test('a page that scrolls inside the window is printed to its end', async (t) => {
  const { path } = await print(`<!DOCTYPE html><style>html, body, main, div { height: 100%; overflow: hidden }</style>
<main><div style="overflow-y: auto">${'<p>Line'.repeat(99)}<p>End`);
  t.match(textOf(path), /^(Line ){99}End$/);
});

t.test('a table that is wider than the paper keeps its last column', async (t) => {
  const cells = Array.from({ length: 40 }, (_, index) => `<td>column${index}`).join('');
  const { path } = await print(`<div style="overflow-x: auto"><table><tr>${cells}</table></div>`);
  t.match(textOf(path), /column0.*column39/);
  const letter = '<div style="width: 700px; display: flex; justify-content: space-between"><p>first<p>last</div>';
  const narrow = await examine(Buffer.from(letter), 'html', 'pdf', { options: { paper: 'a5', margin: 25 } });
  t.match(textOf(narrow.path), /first.*last/, 'so does a page that is too wide only for a narrow paper');
});

t.test('encodings, XHTML, symbol fonts and web archives read as they do elsewhere', async (t) => {
  const text = async (...request) => textOf((await print(...request)).path);
  t.equal(await text(iconv.encode('<meta charset="koi8-r"><p>Привет', 'koi8-r')), 'Привет');
  t.equal(await text(iconv.encode('<meta charset="iso-8859-1"><p>Grüße', 'utf-16')), 'Grüße');
  t.equal(await text(iconv.encode('<p>Łódź', 'windows-1250'), { input_encoding: 'windows-1250' }), 'Łódź');
  t.equal(await text('<?xml version="1.0"?><html><head><title/></head><body>Shown</body></html>'), 'Shown');
  t.equal(await text('<p>5 <font face="Symbol">m</font>g'), '5 μg');
  const part = (type, address, body) =>
    `--cut\r\nContent-Type: ${type}\r\nContent-Location: https://example.com/${address}\r\nContent-Transfer-Encoding: base64\r\n\r\n${Buffer.from(body).toString('base64')}\r\n`;
  const { path, codes } = await print(
    [
      'MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=cut\r\n\r\n',
      part('text/html', 'page', '<link rel="stylesheet" href="css/site.css"><p>Saved'),
      part('text/css', 'css/site.css', 'p { height: 99px; background: url(tile.png) no-repeat }'),
      part('image/png', 'css/tile.png', await picture()),
      '--cut--\r\n',
    ].join(''),
  );
  t.same([textOf(path), picturesIn(path), codes], ['Saved', 1, []]);
});

t.test('fonts have their stand-ins, and a character that none can draw is named', async (t) => {
  const { path, codes } = await print('<p style="font-family: Calibri">Text <p>日本語 مرحبا हिन्दी ไทย 🚀');
  t.match(tool('pdffonts', path), /Carlito/);
  t.same(codes, []);
  t.match((await print('<p>a \u{10fffd}')).warnings, [{ code: 'font_substituted', message: 'U+10FFFD' }]);
});

t.test("the page's properties stay only when asked for, and the worker's never show", async (t) => {
  const page = '<title>Tïtle</title><meta name="Author" content="Ann"><p>Text';
  for (const html of [page, '<p><a href="/next">Text</a>']) {
    t.notMatch(insidesOf((await print(html)).path), /Tïtle|Ann\b|invalid|input\.|remold-test|Chrom/);
  }
  t.match(tool('pdfinfo', (await print(page, {}, { preserveMetadata: true })).path), /Title: +Tïtle\nAuthor: +Ann\n/);
});

t.test('Markdown is set with its formulas, tables and alerts', async (t) => {
  const text =
    '# Circles\n\n$A = \\pi r^2$\n\n> [!TIP]\n> Measure twice.\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n![Plan](plan.png)';
  const { path, warnings } = await examine(Buffer.from(text), 'md', 'pdf', { options: { paper: 'a5' } });
  t.match(textOf(path).normalize('NFKC'), /^Circles A ?= ?π ?r ?2 Tip Measure twice\. a b 1 2 Plan/);
  t.same([paperOf(path), placesIn(path).Circles.x], [[148, 210], 20]);
  t.match(warnings, [{ code: 'links_not_fetched', message: 'plan.png' }]);
});

t.test('a screenshot shows the whole page, at the width of its window', async (t) => {
  const page = Buffer.from(`<!DOCTYPE html><style>body { margin: 0 } div { height: 1500px; background: #f00 }
@media (max-width: 500px) { div + div { background: #0f0 } } @media print { div { display: none } }</style><div></div><div></div>`);
  const wide = await examine(page, 'html', 'png');
  t.same([wide.output, await pixelOf(wide.path, 1279, 2999)], [{ width: 1280, height: 3000 }, [255, 0, 0]]);
  const narrow = await examine(page, 'html', 'webp', { preset: 'lossless', options: { width: 400 } });
  t.same([narrow.output, await pixelOf(narrow.path, 0, 2999)], [{ width: 400, height: 3000 }, [0, 255, 0]]);
  t.same((await examine(page, 'html', 'jpg', { preset: 'thumbnail' })).output, { width: 320, height: 200 });
  await t.rejects(convert(page, 'html', 'jpg', { limits: { pixels: 1e6 } }), { code: 'limit_exceeded' });
  await t.rejects(convert(Buffer.from('<p style="height: 20000px">a'), 'html', 'webp'), { message: /pdf or zip/ });
  t.same((await examine(Buffer.from('<p style="width: 2000px">a'), 'html', 'png')).codes, ['content_omitted']);
});
