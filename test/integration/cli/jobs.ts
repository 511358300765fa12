/** Merges, pages with their assets, and job files. The manual's recipes run as they are printed. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { png } from '../../support/client.ts';
import { filesIn } from '../../support/command.ts';
import { docxOf, pdfOf, picture } from '../../support/document-files.ts';
import { tool } from '../../support/document-judges.ts';
import { identify } from '../../support/image-judges.ts';
import { until } from '../../support/until.ts';
import { paragraph, run } from '../../support/word-files.ts';
import { newUser } from './user.ts';

const ROOT = join(import.meta.dirname, '../../..');
const RECIPES = readFileSync(join(ROOT, 'docs/recipes.md'), 'utf8');
const blocksOf = (language) =>
  [...RECIPES.matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'gm'))].map(([, text]) => text);

const pagesIn = (path) => tool('pdftotext', path, '-').split('\f').slice(0, -1);
/** The page and the width of each picture. */
const picturesIn = (path) =>
  [...tool('pdfimages', '-list', path).matchAll(/^ +(\d+) +\d+ image +(\d+)/gm)].map(
    ([, page, width]) => `${page}: ${width}`,
  );

export async function jobs(t, stack) {
  const shell = ({ cwd }, input) =>
    execa('bash', ['-e'], {
      cwd,
      input: `. ${stack.home}/env\n${input}`,
      extendEnv: false,
      env: { PATH: process.env.PATH },
    });

  await t.test('the recipe of the case file', async (t) => {
    const user = await newUser(t, stack, {
      'letter.docx': await docxOf(paragraph(run('Dear reader'))),
      'scans/1.jpg': await picture('jpg', 310, 400),
      'scans/2.jpg': await picture('jpg', 320, 400),
      'scans/10.jpg': await picture('jpg', 330, 400),
      'terms.pdf': pdfOf(3),
      'invoice.pdf': pdfOf(1),
      'job.yaml': blocksOf('yaml')[0],
    });
    await shell(user, blocksOf('sh').slice(0, 2).join(''));
    const [all, file, preview] = ['all.pdf', 'case-17.pdf', 'case-17.png'].map((name) => join(user.cwd, name));
    t.match(pagesIn(all), { length: 8, 0: /Dear reader/, 4: /1/, 5: /2/, 6: /3/, 7: /1/ });
    t.same(picturesIn(all), ['2: 310', '3: 320', '4: 330']);
    t.same(
      pagesIn(file).map((page) => page.includes('Case 17')),
      Array(7).fill(true),
    );
    t.match(identify(preview, '%m %w')[0], /^PNG (59\d|612)$/);
    t.match(await user.json('run', 'job.yaml'), { skipped: 2 });
  });

  await t.test('the recipe of the invoice', async (t) => {
    const user = await newUser(t, stack, {
      'invoice.html': blocksOf('html')[0],
      'css/invoice.css': blocksOf('css')[0],
      'logo.png': await png(70, 20),
      'fonts/brand.ttf': readFileSync(tool('fc-match', '--format=%{file}', 'DejaVu Sans Mono')),
    });
    await shell(user, blocksOf('sh')[2]);
    const program = blocksOf('js')[0].replace('remold/client', join(ROOT, 'client/index.ts'));
    await execa(process.execPath, ['--input-type=module'], { ...user, input: program, extendEnv: false });
    for (const path of ['invoice.pdf', 'copy.pdf'].map((name) => join(user.cwd, name))) {
      t.match(pagesIn(path), [/Invoice 17\s+Total: 120\.00 €/]);
      t.same(picturesIn(path), ['1: 70']);
      t.match(tool('pdffonts', path), 'DejaVuSansMono');
      t.match(tool('pdfinfo', path), /Page size: +4[12]\d[.\d]* x 59\d/);
    }
  });

  await t.test('a merge names the input that fails, and those that lack something', async (t) => {
    const { cwd, remold, json } = await newUser(t, stack, {
      'a.pdf': pdfOf(1),
      'cut.png': (await png()).subarray(0, 2000),
      'notes.md': '# Notes\n\n![Gone](gone.png)\n',
    });
    const merge = (...args) => remold('convert', 'a.pdf', ...args, '--merge', '-o', 'all.pdf', '--clean-up');
    t.match(await merge('cut.png'), { code: 1, stderr: /^failed a\.pdf and 1 more: cut\.png: The file could not/ });
    t.notOk(existsSync(join(cwd, 'all.pdf')));
    t.match(await merge('notes.md', '--strict'), { code: 3, stderr: /notes\.md: .*gone\.png.*links_not_fetched/ });
    t.same(await json('list', 'files'), []);
    t.match(await json('list', 'pipelines'), [{ status: 'completed' }, { status: 'failed' }]);
  });

  await t.test('Ctrl-C cancels a job', async (t) => {
    const pause = (paused) =>
      stack.kubectl('patch', 'converterclass', 'image', '--type=merge', `--patch={"spec":{"paused":${paused}}}`);
    await pause(true);
    t.teardown(() => pause(false));
    const { cwd, remold, client } = await newUser(t, stack, { 'a.png': await png(), 'b.pdf': pdfOf(1) });
    const running = remold('convert', 'a.png', 'b.pdf', '--merge', '-o', 'all.pdf');
    const { id } = await until(async () => (await Array.fromAsync(client.pipelines.list()))[0]);
    running.child.kill('SIGINT');
    t.match(await running, { code: 130 });
    await t.rejects(client.pipelines.waitFor(id), { code: 'cancelled' });
    t.same(filesIn(cwd), ['a.png', 'b.pdf']);
  });

  await t.test('the client merges into a PDF and into an archive', async (t) => {
    const { cwd, client } = await newUser(t, stack, { 'a.pdf': pdfOf(2) });
    const [pdf, tar] = ['all.pdf', 'all.tar'].map((name) => join(cwd, name));
    const inputs = [join(cwd, 'a.pdf'), { input: await png(50, 50), filename: 'b.png' }];
    t.match(await client.merge(inputs, { to: 'pdf', output: pdf }), { status: 'completed', warnings: [] });
    t.same([pagesIn(pdf).length, picturesIn(pdf)], [3, ['3: 50']]);
    await client.merge(inputs, { to: 'tar', output: tar });
    t.equal(tool('tar', 'tf', tar), 'a.pdf\nb.png\n');
  });
}
