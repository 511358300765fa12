/** What can be checked of the manual without a stack. */
import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';

const ROOT = join(import.meta.dirname, '..');

const docs = globSync('docs/*.md', { cwd: ROOT });
const read = (page) => readFileSync(join(ROOT, page), 'utf8');
// A comment in a block of code looks like a heading.
const proseOf = (page) => read(page).replaceAll(/^```[^]*?^```/gm, '');

function anchorsOf(page) {
  const headings = proseOf(page).match(/(?<=^#+ ).*/gm);
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

function linksOf(page) {
  return [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, path, anchor]) => ({
    page,
    target: path ? join(dirname(page), path) : page,
    anchor,
  }));
}

t.test('every link between pages leads somewhere', async (t) => {
  const links = [...globSync(['*.md', 'client/*.md'], { cwd: ROOT }), ...docs].flatMap(linksOf);
  const isBroken = ({ target, anchor }) =>
    !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  t.ok(links.length > docs.length);
  t.same(links.filter(isBroken), []);
});

t.test('the README links to every page', async (t) => {
  const linked = linksOf('README.md').map(({ target }) => target);
  t.same(
    docs.filter((page) => !linked.includes(page)),
    [],
  );
});
