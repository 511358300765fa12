import { readFile } from 'node:fs/promises';
import iconv from 'iconv-lite';
import t from 'tap';
import { bookOf, picture } from '../../test/support/document-files.ts';
import { picturesIn, textOf, tool } from '../../test/support/document-judges.ts';
import { useEngine } from '../../test/support/engine.ts';
import { startEngine } from './index.ts';

const { convert, examine } = await useEngine(t, startEngine);
const png = (await picture()).toString('base64');
const written = async (markup, target) => readFile(await convert(Buffer.from(markup), 'html', target), 'utf8');
const marked = (path) =>
  textOf(path)
    .match(/(seen|gone)\d+|on-\w+/g)
    .join(' ');

const HIDING = `<style>.a, #b > i:not(.c) { display: none } p.a.d { display: block } .e { display: none !important }
@media print { .screen { display: none } } @media screen { .paper { display: none } }
@media (max-width: 480px) { .wide { display: none } } a:hover, .wide::before { display: none } }} .broken {</style>
<div>seen1</div><div class="a">gone1</div><p id="b"><i>gone2</i> <i class="c">seen2</i></p><p class="a d">seen3</p>
<p class="e" style="display: block">gone3</p><p hidden="">gone4</p><p class="wide"><a href="#b">seen4</a></p>
<p style="VISIBILITY: Hidden">gone5 <b style="visibility: visible">seen5</b></p>
<div style="max-height: 0; overflow: hidden">gone6</div><div style="opacity: 0">gone7</div>
<div style="font-size: 0">gone8 <p style="font: 14px serif">seen6</p></div>
<p style="position: absolute; left: -9999px">gone9</p><template>gone10</template><!-- gone11 -->
<p class="paper">on-paper</p><p class="screen">on-screen</p><img src="pixel.gif" width="1" height="1" alt="gone12"/>`;

t.test('what a browser hides stays out, by the styles for paper where the target has pages', async (t) => {
  const inputs = { html: Buffer.from(HIDING), md: Buffer.from(HIDING), epub: await bookOf([HIDING]) };
  for (const pair of ['html pdf', 'html docx', 'html md', 'md txt', 'md docx', 'epub epub', 'epub docx']) {
    const [source, target] = pair.split(' ');
    const { path, codes } = await examine(inputs[source], source, target);
    const last = ['pdf', 'docx'].includes(target) ? 'paper' : 'screen';
    t.equal(marked(path), `seen1 seen2 seen3 seen4 seen5 seen6 on-${last}`, pair);
    t.same(codes, target === 'pdf' ? ['appearance_changed'] : [], pair);
  }
  t.notMatch(textOf(await convert(inputs.md, 'md', 'html')), /gone/);
  t.match(await written(HIDING, 'html'), 'gone4', 'a page stays a page');
});

t.test('a form shows its values', async (t) => {
  const form = `<form><p>Name<input value="Ada"><input type="hidden" value="token"><input type="password" value="abc">
<p><input type="checkbox" checked>Tea<input type="radio">Milk<select><option>One<option selected>Two</select>
<select><option>First<option>Second</select><textarea>Up\ndown</textarea><button>Send</button></form>`;
  for (const target of ['txt', 'docx']) {
    const output = await convert(Buffer.from(form), 'html', target);
    t.match(textOf(output), /^Name Ada ••• ☒ Tea ☐ Milk Two First Up ?down Send$/, target);
  }
});

t.test("a stylesheet's emphasis and lines become markup", async (t) => {
  const page = `<style>.i { font: italic 1em serif } p > .b { font-weight: 700 } .old { text-decoration: line-through }</style>
<b style="font-weight: normal"><p>A <span class="i">ship</span> is <span class="b">not</span> <span class="old">late</span></p></b>
<h1 style="font-weight: bold">Head</h1><p class="i">All <span style="font-style: normal">but</span> this</p>
<p style="white-space: pre-line">One\ntwo<span style="display: block">three</span></p>`;
  const expected = 'A *ship* is **not** ~~late~~\n\n# Head\n\n*All* but *this*\n\nOne\ntwo\nthree\n';
  t.equal((await written(page, 'md')).replaceAll(/( +|\\)\n/g, '\n'), expected);
});

t.test('ruby text follows its word, or stands above it', async (t) => {
  const page = Buffer.from('<p><ruby>港<rp>（</rp><rt>みなと</rt><rp>）</rp></ruby>へ<ruby>行<rt>い</rt></ruby>く');
  for (const target of ['txt', 'md', 'docx'])
    t.equal(textOf(await convert(page, 'html', target)), '港(みなと)へ行(い)く');
  t.match(tool('unzip', '-p', await convert(page, 'html', 'epub')), /<ruby>港<rp>\(<\/rp><rt>みなと<\/rt>/);
});

t.test('a link within the page keeps its goal', async (t) => {
  const page = '<p><a href="#far">Go</a> <a href="#the-end">on</a><p id="far">Far<h2 id="the-end">The end</h2>';
  t.equal(await written(page, 'md'), '[Go](#far) [on](#the-end)\n\n<a id="far"></a>Far\n\n## The end\n');
});

t.test('nested rules hide, a link keeps its blocks, and a list its numbers', async (t) => {
  const page = `<style>.card { color: red; & > .old { display: none } @media screen { & i { display: none } } }</style>
<a class="card" href="to.html"><p>Card<i>gone</i></p><p class="old">gone</p></a><ol><li value="5">Five<li>Six</ol>`;
  t.equal(await written(page, 'md'), '[Card](to.html)\n\n5.  Five\n6.  Six\n');
  t.same((await examine(Buffer.from('<ol reversed><li>Two<li>One</ol>'), 'html', 'txt')).codes, ['appearance_changed']);
});

t.test('lines of code that are blocks stay lines', async (t) => {
  const lines = (between) => ['a', ' b', '', 'c'].map((line) => `<span>${line}</span>`).join(between);
  for (const code of [lines(''), lines('\n'), lines('').replaceAll('span', 'div')]) {
    const page = `<style>span { display: block }</style><pre><code>${code}</code></pre>`;
    t.equal(await written(page, 'txt'), '    a\n     b\n\n    c\n');
  }
});

t.test('the letters of symbol fonts become the characters that they show', async (t) => {
  const page = '<p>5 <font face="Symbol">m</font>g <span style="font-family:Wingdings"><b>J</b></span> J';
  for (const target of ['txt', 'pdf']) t.equal(textOf(await convert(Buffer.from(page), 'html', target)), '5 μg ☺ J');
});

t.test('a list keeps its letters, and one without marks gets no numbers', async (t) => {
  const page = '<style>ol { list-style: lower-alpha }</style><ol start="2"><li>x<li>y</ol>';
  t.equal(await written(page, 'md'), 'b\\. x\n\nc\\. y\n');
  t.equal(await written(`<table border="1"><td>A<td>${page}</table>`, 'txt'), 'A\tb. x c. y\n');
  t.equal(await written('<ol style="list-style-type: none"><li>(i) own</ol>', 'txt'), '-   (i) own\n');
});

t.test("a table's head and foot stand in their places, and one that a stylesheet rules is no layout", async (t) => {
  const sections = '<tfoot><td>Sum<td>3</tfoot><tbody><td>a<td>1</tbody><thead><th>N<th>V</thead>';
  t.equal(await written(`<table>${sections}</table>`, 'txt'), 'N\tV\na\t1\nSum\t3\n');
  const ruled = '<style>td { border-top-style: solid }</style><table><td>Ann<td><p>one<p>two</table>';
  t.equal(await written(ruled, 'txt'), 'Ann\tone two\n');
});

t.test('what the output lacks is named, and a whole page has no warning', async (t) => {
  const image = '<img src="https://example.com/logo.png?token=1" alt="Logo">';
  for (const [markup, target, codes, words] of [
    [`<table border="1"><tr><td>Cell</table><img src="data:image/png;base64,${png}">`, 'docx', []],
    ['', 'pdf', ['appearance_changed'], 'No browser'],
    [image, 'docx', ['links_not_fetched'], 'example.com/logo.png.'],
    [image, 'epub', ['links_not_fetched'], 'logo.png'],
    [image, 'md', []],
    [image, 'html', []],
    ['<link rel="stylesheet" href="site.css">', 'docx', ['links_not_fetched'], 'site.css'],
    ['<iframe src="map.html"></iframe><video src="a.mp4"></video>', 'md', ['content_omitted'], 'frames and videos'],
    ['<iframe src="count.html" style="display: none"></iframe>', 'md', []],
    ['<style>p::before { content: "Step " counter(a) }</style>', 'txt', ['content_omitted'], 'stylesheet adds'],
    [
      '<style>div { display: flex } td { border: 1px solid }</style><div><table><td>Cell</table></div>',
      'pdf',
      ['appearance_changed'],
      'flex and grid layout and table styles',
    ],
    ['<style>.unused { float: left }</style>', 'docx', []],
    ['<div style="display: flex">Row</div>', 'md', []],
  ]) {
    const result = await examine(Buffer.from(`<p>Words</p>${markup}`), 'html', target);
    t.same(result.codes, codes, `${markup.slice(0, 40)} to ${target}`);
    if (words) t.match(result.warnings[0].message, words);
  }
});

t.test('a web archive opens as its page, with its pictures and stylesheets', async (t) => {
  const part = (type, location, encoding, body) =>
    `--cut\r\nContent-Type: ${type}\r\n${location}\r\nContent-Transfer-Encoding: ${encoding}\r\n\r\n${body}\r\n`;
  const page = '<link rel="stylesheet" href="cid:css"><p>Привет<p class="x">gone</p><img src="../img/a b">';
  const archive = [
    'Subject: Saved\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\tboundary="cut"\r\n\r\n',
    part(
      'text/html; charset=koi8-r',
      'Content-Location: https://example.com/wiki/page',
      'base64',
      iconv.encode(page, 'koi8-r').toString('base64'),
    ),
    part('text/css', 'Content-ID: <css>', 'quoted-printable', '.x { disp=\r\nlay: none }'),
    part('application/octet-stream', 'Content-Location: https://example.com/img/a%20b', 'base64', png),
    '--cut--\r\n',
  ].join('');
  for (const target of ['pdf', 'md']) {
    const { path, codes } = await examine(Buffer.from(archive), 'html', target);
    t.match(textOf(path), /^Привет( !\[|$)/, target);
    t.equal(picturesIn(path), 1);
    t.same(codes, target === 'pdf' ? ['appearance_changed'] : []);
  }
  t.equal(picturesIn(await convert(Buffer.from(archive), 'html', 'html')), 1);
  await t.rejects(convert(Buffer.from(archive.slice(0, -40)), 'html', 'pdf'), { code: 'invalid_input' });
});
