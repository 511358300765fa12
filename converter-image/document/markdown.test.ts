import { readFile } from 'node:fs/promises';
import t from 'tap';
import { insidesOf, picturesIn, textOf } from '../../test/support/document-judges.ts';
import { useEngine } from '../../test/support/engine.ts';
import { startEngine } from './index.ts';

const engine = await useEngine(t, startEngine);
const examine = (markdown, target) => engine.examine(Buffer.from(markdown), 'md', target);
const convert = async (markdown, target) => (await examine(markdown, target)).path;

t.test('an alert is a quotation under its title', async (t) => {
  const alert = '> [!WARNING]\n> Unplug it.\n';
  for (const target of ['txt', 'docx', 'pdf'])
    t.equal(textOf(await convert(alert, target)), 'Warning Unplug it.', target);
  for (const target of ['html', 'epub']) {
    t.match(insidesOf(await convert(`${alert}\n<br>`, target)), /<blockquote>\s*<p><strong>Warning<\/strong>/, target);
  }
});

t.test('formulas are set in every target, also beside HTML', async (t) => {
  const markdown = 'So <b>far</b> $a^2$\n\n$$\nr = \\sqrt{\\frac{A}{\\pi}} + \\frac{1}{2}x\n$$';
  for (const [target, pattern] of [
    ['docx', /<m:rad>/],
    ['html', /<msqrt>/],
    ['epub', /<msqrt>/],
  ]) {
    const { path, codes } = await examine(markdown, target);
    t.match(insidesOf(path), pattern, target);
    t.same(codes, []);
  }
  t.equal(textOf(await convert(markdown, 'txt')).replaceAll(' ', ''), 'Sofara²r=√(A/π)+(1/2)x');
  t.same((await examine('$\\nosuch{x}$', 'docx')).codes, ['appearance_changed']);
});

t.test('plain text sets a sum on one line, and says when a formula stays TeX', async (t) => {
  const sum = await examine('$$\\sum_{i=1}^n x_i = \\frac12$$', 'txt');
  t.match(textOf(sum.path), /^∑[^\\$]+= 1\/2$/);
  t.same(sum.codes, []);
  const matrix = '$\\begin{matrix}\\frac{a}{b}\\end{matrix}$';
  const { path, codes } = await examine(matrix, 'txt');
  t.same([textOf(path), codes], [matrix, ['appearance_changed']]);
});

t.test('prices and variables are no formulas', async (t) => {
  t.equal(
    textOf(await convert('$5-$10, **US$5** or **US$6** in $HOME/$USER', 'txt')),
    '$5-$10, US$5 or US$6 in $HOME/$USER',
  );
  t.equal(textOf(await convert('$5-$10 for $x^2$', 'txt')), '$5-$10 for x²');
});

t.test('beside HTML, the rest of the Markdown stays whole', async (t) => {
  const markdown =
    '# Top\n\nA[^n]\n\n- [x] Done\n- [ ] Open\n\n```js\nif (a < b)\n\tgo();\n```\n\n[^n]: Note<span hidden> gone</span>';
  const text = await readFile(await convert(markdown, 'txt'), 'utf8');
  t.equal(text.replaceAll(/ +/g, ' '), 'Top\n\nA[1]\n\n- ☒ Done\n- ☐ Open\n\n if (a < b)\n \tgo();\n\n[1] Note\n');
});

t.test('a drawing is drawn, and a linked or broken image is named', async (t) => {
  const drawn = await examine('See <svg width="9" height="9"><rect width="9" height="9"/></svg>', 'docx');
  t.same([picturesIn(drawn.path), textOf(drawn.path), drawn.codes], [1, 'See', []]);
  t.match((await examine('![Map](map.png)', 'docx')).warnings, [{ code: 'links_not_fetched', message: /map\.png/ }]);
  t.same((await examine('![Map](map.png)', 'html')).codes, []);
  t.same((await examine('A ![Map](data:image/webp;base64,AAAA)', 'docx')).codes, ['content_omitted']);
});
