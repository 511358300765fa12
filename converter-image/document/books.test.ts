import { readFile } from 'node:fs/promises';
import t from 'tap';
import { picture, zipOf } from '../../test/support/document-files.ts';
import { insidesOf, picturesIn, textOf, tool } from '../../test/support/document-judges.ts';
import { useEngine } from '../../test/support/engine.ts';
import { startEngine } from './index.ts';

const { convert, examine } = await useEngine(t, startEngine);

/** Every file named .xhtml is a page, in the order given. One without content is listed and not there. */
function book(files) {
  const types = { xhtml: 'application/xhtml+xml', png: 'image/png', css: 'text/css', xml: 'text/xml' };
  const names = Object.keys(files);
  const items = names.map(
    (name, index) => `<item id="i${index}" href="${encodeURI(name)}" media-type="${types[name.split('.')[1]]}"/>`,
  );
  const spine = names.map((name, index) => (name.endsWith('.xhtml') ? `<itemref idref="i${index}"/>` : ''));
  return zipOf({
    mimetype: 'application/epub+zip',
    'META-INF/container.xml':
      '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles><rootfile full-path="book.opf"/></rootfiles></container>',
    'book.opf': `<package xmlns="http://www.idpf.org/2007/opf"><metadata/><manifest>${items.join('')}</manifest><spine>${spine.join('')}</spine></package>`,
    ...Object.fromEntries(Object.entries(files).filter(([, content]) => content)),
  });
}

t.test("a book's stylesheets give its emphasis", async (t) => {
  const input = await book({
    'text/one.xhtml': `<html><head><title/><link rel="stylesheet" href="../css/main.css"/></head>
<body><p><span class="b"/>The <span class="i">Lark</span> is <span class="b">not</span> late</p></body></html>`,
    'css/main.css': '@import url("more.css"); .i { font-style: italic }',
    'css/more.css': '@import "main.css"; p .b { font-weight: bold }',
  });
  const { path, codes } = await examine(input, 'epub', 'docx');
  t.equal(tool('pandoc', '--to=gfm', path), 'The *Lark* is **not** late\n');
  t.same(codes, []);
});

t.test('links between pages lead to their places in every target', async (t) => {
  const input = await book({
    'a/page.xhtml': `<h1>One</h1><p id="x"><a href="../b/page.xhtml#x">Liner</a> <a href="../b/page.xhtml#y">Plants</a>
<a href="the%20end.xhtml">Winter</a></p>`,
    'b/page.xhtml': '<h1>Two</h1><p id="x">Liner</p><h2 id="y">Plants</h2>',
    'a/the end.xhtml': '<h1>Winter</h1>',
  });
  const pages = {
    html: await readFile(await convert(input, 'epub', 'html'), 'utf8'),
    md: tool('pandoc', '--from=gfm-gfm_auto_identifiers', '--wrap=none', await convert(input, 'epub', 'md')),
    epub: tool('unzip', '-p', await convert(input, 'epub', 'epub'), '*/ch*.xhtml'),
  };
  for (const [target, page] of Object.entries(pages)) {
    const links = [...page.matchAll(/<a href="[^"#]*#([^"]+)">(\w+)/g)];
    const reached = links.map(([, id]) => new RegExp(` id="${id}"[^>]*>(?:<[^>]*>)*(\\w+)`).exec(page)?.[1]);
    t.same(reached, ['Liner', 'Plants', 'Winter'], target);
  }
  const word = insidesOf(await convert(input, 'epub', 'docx'));
  const anchors = [...word.matchAll(/w:anchor="([^"]+)"/g)].filter(([, name]) => word.includes(`w:name="${name}"`));
  t.equal(anchors.length, 3);
});

t.test('pictures and drawings come along, and what is missing is named', async (t) => {
  const pictures = { 'img/a b.png': await picture() };
  const page = '<p>Words <img src="../img/a%20b.png"/><svg viewBox="0 0 9 9"><circle r="4"/></svg></p>';
  const whole = await examine(await book({ 'text/one.xhtml': page, ...pictures }), 'epub', 'docx');
  t.same([picturesIn(whole.path), textOf(whole.path), whole.codes], [2, 'Words', []]);
  const lacking = await book({ 'one.xhtml': '<p>Words <img src="lost.png"/><audio src="a.mp3"/></p>' });
  t.same((await examine(lacking, 'epub', 'html')).codes, ['content_omitted', 'links_not_fetched']);
});

t.test('markup that Pandoc does not understand stays out of the output', async (t) => {
  const input = await book({
    'one.xhtml': '<h1>One</h1><style>.leftover { color: red }</style><p><leftover>Words</leftover></p>',
  });
  const output = await convert(input, 'epub', 'html');
  t.match(textOf(output), /One Words$/);
  t.notMatch(insidesOf(output), 'leftover');
});

t.test('a book with a locked or a missing page is refused', async (t) => {
  const lock = '<encryption><CipherReference URI="one.xhtml"/></encryption>';
  const locked = await book({ 'one.xhtml': 'noise', 'META-INF/encryption.xml': lock });
  await t.rejects(convert(locked, 'epub', 'txt'), { code: 'invalid_input', message: /DRM/ });
  await t.rejects(convert(await book({ 'one.xhtml': 'Words', 'two.xhtml': '' }), 'epub', 'txt'), {
    code: 'invalid_input',
  });
});
