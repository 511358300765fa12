import { symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import iconv from 'iconv-lite';
import t from 'tap';
import { writeFiles } from '../../test/support/command.ts';
import { findAssets } from './assets.ts';

const filled = (...paths) => Object.fromEntries(paths.map((path) => [path, 'x']));
const pathsOf = (folder, page, kind = 'html') => [...findAssets(join(folder, page), kind).keys()].sort();

t.test('a page brings what it loads, and what its stylesheets and frames load', async (t) => {
  const loaded = ['a b.png', 'back.png', 'css/more.css', 'css/site.css', 'fonts/a.woff2', 'frame.html', 'img/1x.png'];
  loaded.push('img/2x.png', 'img/framed.png', 'img/root.png', 'img/set.png', 'img/windows.png', 'inline.png', 's.js');
  const folder = writeFiles(t.testdir(), {
    ...filled(...loaded, 'other.html', 'unused.png', 'film.mp4'),
    'page.html': `<LINK REL=Stylesheet HREF="css/site.css?v=2"><style>p { background: url('back.png') }</style>
      <img src=" a%20b.png#top" srcset="img/1x.png 1x, img/2x.png 2x"><img src="/img/root.png"><img src="img\\windows.png">
      <p style="background: url(inline.png)"><script src="./s.js"></script><iframe src="frame.html"></iframe>
      <a href="other.html">Next</a><!-- <img src="unused.png"> --><video src="film.mp4"></video><img src="gone.png">`,
    'css/site.css': `@import "more.css"; @font-face { font-family: "unused.png"; src: url(../fonts/a.woff2) }`,
    'css/more.css': `@import url(site.css); p { background: image-set("../img/set.png" 1x) } /* url(../unused.png) */`,
    'frame.html': '<base href="img/"><img src="framed.png"><iframe src="../page.html"></iframe>',
  });
  t.same(pathsOf(folder, 'page.html'), loaded);
});

t.test('Markdown brings its images, by either kind of link, but not those in its code', async (t) => {
  const folder = writeFiles(t.testdir(), {
    ...filled('a (1).png', 'b.png', 'c.png', 'code.png', 'other.md'),
    'page.md': '![A](<a (1).png> "Title") ![B][b] <img src="c.png"> `![](code.png)` [Next](other.md)\n\n[b]: b.png\n',
  });
  t.same(pathsOf(folder, 'page.md', 'md'), ['a (1).png', 'b.png', 'c.png']);
});

t.test("nothing comes from outside the page's folder, by whatever way", async (t) => {
  const root = writeFiles(t.testdir(), filled('private.png', 'site/real.png'));
  symlinkSync('../private.png', join(root, 'site/out.png'));
  symlinkSync('..', join(root, 'site/up'));
  symlinkSync('real.png', join(root, 'site/in.png'));
  const links = ['../private.png', '%2e%2e/private.png', '..%2fprivate.png', '..%2fsite/real.png', '/../private.png'];
  links.push(join(root, 'private.png'), `file://${root}/private.png`, 'out.png', 'up/private.png', 'in.png');
  links.push('//example.com/real.png', 'https://example.com/real.png', '', '.', '%', '%00');
  writeFiles(root, { 'site/page.html': links.map((link) => `<img src="${link}">`).join('') });
  t.same(pathsOf(root, 'site/page.html'), ['in.png']);
});

t.test('a link is found in any encoding, letter case and spelling of an accent', async (t) => {
  const page = '<meta charset="windows-1252"><p>Voilà le café.</p><img src="Images/Café.PNG">';
  const folder = writeFiles(t.testdir(), filled('images/cafe\u0301.png'));
  for (const [encoding, addBOM] of [['utf8', true], ['utf16le', true], ['utf16be', false], ['windows-1252']]) {
    writeFiles(folder, { 'page.html': iconv.encode(page, encoding, { addBOM }) });
    const found = [...findAssets(join(folder, 'page.html'), 'html')];
    t.same(
      found.map(([link, { path }]) => [link, relative(folder, path)]),
      [['Images/Café.PNG', 'images/cafe\u0301.png']],
      encoding,
    );
  }
});
