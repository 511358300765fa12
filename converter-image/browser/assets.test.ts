import { readFile } from 'node:fs/promises';
import t from 'tap';
import { picturesIn, textOf, tool } from '../../test/support/document-judges.ts';
import { useEngine } from '../../test/support/engine.ts';
import { assetsOf, picture } from '../../test/support/linked-files.ts';
import { startEngine } from './index.ts';

const { examine } = await useEngine(t, startEngine, { classes: ['browser'] });
const print = (html, more) => examine(Buffer.from(html), 'html', 'pdf', more);

t.test('stylesheets, pictures, fonts and frames are found however their paths are written', async (t) => {
  const assets = await assetsOf(t, {
    'css/site.css': `@import 'more/last.css'; @font-face { font-family: Own; src: url(../own.ttf?v=2#x) }
      h1 { font-family: Own } div { height: 20px; background: url(../img/back.png) no-repeat }`,
    'css/more/last.css': Buffer.from('h1::after { content: " café" }', 'latin1'),
    'own.ttf': readFile(tool('fc-match', '--format=%{file}', 'DejaVu Sans Mono')),
    'img/back.png': picture(21),
    'img/my logo é.png': picture(22),
    'img/b.png': picture(23),
    'img/c.png': picture(24),
    'img/late.png': picture(25),
    'mark.svg': '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><text y="20">Mark</text></svg>',
    'frame.html': '<p>Framed',
  });
  const { path, warnings } = await print(
    `<!DOCTYPE html><link rel="stylesheet" href="./css/site.css?v=3"><h1>Invoice</h1><div></div>
<img src="img/my%20logo%20e%CC%81.png"><img src="IMG\\B.PNG"><img src="/img/c.png"><img src="mark.svg">
<iframe src="frame.html"></iframe><img loading="lazy" src="img/late.png" style="display: block; margin-top: 9000px">`,
    { assets },
  );
  t.same([textOf(path), picturesIn(path), warnings], ['Invoice café Mark Framed', 5, []]);
  t.match(tool('pdffonts', path), 'DejaVuSansMono');
});

t.test('the warning names only what is missing, and why', async (t) => {
  const assets = await assetsOf(t, { 'a.png': picture(21), 'words.png': 'No picture' });
  const markdown = '![](a.png) ![](../a.png) ![](words.png) ![](http://127.0.0.2/far.png)';
  const { warnings } = await examine(Buffer.from(markdown), 'md', 'pdf', { assets });
  t.same(warnings.map(({ message }) => message.replace('These linked images are missing: ', '')).sort(), [
    '../a.png. Send them as assets.',
    'http://127.0.0.2/far.png. Set fetch_links to have them fetched.',
    'words.png. They are no pictures that a web page can show.',
  ]);
});

t.test('scripts load their modules and data, and cannot take the tab to an asset', async (t) => {
  const assets = await assetsOf(t, {
    'js/app.js': `import { show } from './show.js'; show((await (await fetch('data.json')).json()).total); open('other.html')`,
    'js/show.js': 'export const show = (text) => document.body.append(text)',
    'data.json': '{"total": "42 €"}',
    'other.html': '<p>Other',
  });
  const page = '<body><script type="module" src="js/app.js"></script>';
  const { path, warnings } = await print(page, { assets, options: { scripts: true } });
  t.equal(textOf(path), '42 €');
  t.match(warnings, [{ message: 'missing: other.html.' }]);
});

t.test('a fetch that fails the conversion is not taken for a missing link', async (t) => {
  const fetchLink = () => Promise.reject(new Error('Turned off'));
  await t.rejects(print('<p>Text<img src="a.png">', { fetchLink }), { message: 'Turned off' });
});
