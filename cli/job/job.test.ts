import { mkdirSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import iconv from 'iconv-lite';
import t from 'tap';
import { listFormats } from '../../api/rest/formats.ts';
import { FULL_CATALOG } from '../../core/catalog/index.ts';
import { buildTar } from '../../test/support/archive-builders.ts';
import { writeFiles } from '../../test/support/command.ts';
import { pdfOf, picture } from '../../test/support/document-files.ts';
import { Ledger } from '../convert/ledger.ts';
import { readJob } from './job-file.ts';
import { planJob } from './plan.ts';

const { formats } = listFormats({ catalog: { current: FULL_CATALOG } }, { caller: { account: { tier: 'max' } } }).body;
const FILES = {
  'case/a.png': await picture(),
  'case/b.pdf': pdfOf(1),
  'case/c.tar': buildTar([{ name: 'c', text: 'Some words.' }]),
  'case/page.html': '<!doctype html><html><img src="a.png"></html>',
  'case/scans/10.png': await picture(),
  'case/scans/2.png': await picture(),
};

const enter = (t) => t.chdir(writeFiles(t.testdir(), FILES));

function read(content, output) {
  writeFileSync('case/job.yaml', content);
  return readJob('case/job.yaml', output, formats);
}

const plan = (steps, flags) =>
  planJob(read(`steps: [${steps}]`), { formats, own: [], assets: true, ledger: new Ledger('.home'), ...flags });
const namesIn = ({ inputs }) => inputs.map(({ file, step }) => step ?? basename(file));

t.test("a job's paths start from its folder, its values stay text, and an unused step has an output", async (t) => {
  enter(t);
  const text = `reference: 017 café\nsteps:
  - { name: all, inputs: [a.png, { file: b.pdf }], target_format: PDF, options: { password: { env: PATH } } }
  - { name: small, inputs: [step: all], output: out/small.jpeg, preset: web }
  - { name: text, inputs: [step: all], target_format: txt, options: { page_range: 1 } }\n`;
  const job = read(text);
  t.match(job, {
    reference: '017 café',
    steps: [
      { inputs: [{ file: 'case/a.png' }, { file: 'case/b.pdf' }], options: { password: process.env.PATH } },
      { target_format: 'jpg', output: 'case/out/small.jpeg', preset: { id: 'web' } },
      { output: 'case/text.txt', options: { page_range: '1' } },
    ],
  });
  const outputsWith = (flag) => read(text, flag).steps.map(({ output }) => output);
  t.same(outputsWith('done'), [undefined, 'done/out/small.jpeg', 'done/text.txt']);
  t.same(outputsWith('last.txt'), [undefined, 'case/out/small.jpeg', 'last.txt']);
  for (const encoding of ['utf8', 'utf16le', 'windows-1252']) {
    t.same(read(iconv.encode(text.replaceAll('\n', '\r\n'), encoding, { addBOM: true })), job, encoding);
  }
});

t.test('a fault in a job file is named with its place', async (t) => {
  enter(t);
  const step = 'name: a, inputs: [a.png]';
  for (const [text, message] of [
    ['', /job\.yaml: .*expected object/],
    ['steps: [{ password: "sesame', /job\.yaml: .* at line 1, column \d+\.$/],
    [`steps: [{ ${step}, to: pdf }]`, /steps\[0\]: Unrecognized key: "to"/],
    [`steps: [{ ${step} }]`, /steps\[0\]: It needs a target_format/],
    [`steps: [{ ${step}, target_format: pfd }]`, /steps\[0\]: "pfd" is not offered/],
    [`steps: [{ ${step}, target_format: pdf, output: a.jpg }]`, /target_format is pdf, but the output/],
    [`steps: [{ ${step}, output: a.pdf }, { ${step} }]`, /steps\[1\]: An earlier step is named "a" too/],
    ['steps: [{ name: a, inputs: [step: a] }]', /No earlier step is named "a"/],
    [`steps: [{ ${step}, options: { password: { env: NOT_SET } } }]`, /options\.password: Its environment variable/],
  ]) {
    t.throws(() => read(text), { message }, text);
  }
});

t.test('a mixed merge converts each input with the options that the merge lacks', async (t) => {
  enter(t);
  const options = '{ landscape: true, grayscale: true, footer: F, input_password: p }';
  const { steps } = await plan(
    `{ name: all, inputs: [page.html, b.pdf, a.png, b.pdf], output: all.pdf, options: ${options} }`,
  );
  t.same(
    steps.map((step) => [namesIn(step), Object.keys(step.options), Object.keys(step.assets ?? {})]),
    [
      [['page.html'], ['landscape'], ['a.png']],
      [['a.png'], ['grayscale'], []],
      [['all.1', 'b.pdf', 'all.3', 'b.pdf'], ['footer', 'input_password'], []],
    ],
  );
});

t.test('a folder of images is one step, in the order in which people count', async (t) => {
  enter(t);
  t.same((await plan('{ name: all, inputs: [scans], output: all.pdf }')).steps.map(namesIn), [['2.png', '10.png']]);
});

t.test('nothing runs if an input is at fault, or an output is in the way', async (t) => {
  enter(t);
  mkdirSync('case/none');
  for (const [rest, reason] of [
    ['inputs: [a.png, gone.png], output: all.pdf', { code: 'ENOENT' }],
    ['inputs: [a.png, c.tar], output: all.pdf', { code: 'unsupported_pair', message: /^case\/c\.tar is/ }],
    ['inputs: [none], output: all.pdf', { message: /no files/ }],
    ['inputs: [a.png], assets: { x: b.pdf }, output: all.pdf', { message: /no HTML or Markdown/ }],
    ['inputs: [a.png, b.pdf], output: b.pdf', { message: /is an input/ }],
  ]) {
    const { tasks, settled } = await plan(`{ name: ok, inputs: [a.png], output: ok.jpg }, { name: all, ${rest} }`, {
      overwrite: true,
    });
    t.match([tasks.size, settled], [0, [{ status: 'failed', reason }]], rest);
  }
  const twice = '{ name: a, inputs: [a.png], output: x.pdf }, { name: b, inputs: [a.png], output: X.pdf }';
  await t.rejects(plan(twice), /Two steps would write/);
});

t.test('a merge is done until an input changes, and is not its own input', async (t) => {
  enter(t);
  const step = '{ name: all, inputs: [scans], output: scans/all.pdf }';
  const task = (await plan(step)).tasks.get('all');
  writeFileSync(task.output, pdfOf(2));
  new Ledger('.home').record(task);
  t.match((await plan(step)).settled, [{ status: 'skipped', reason: { code: 'done' } }]);
  t.match((await plan(step.replace('}', ', preset: high }'))).settled, [{ reason: { message: /other options/ } }]);
  writeFileSync('case/scans/3.png', FILES['case/a.png']);
  t.match((await plan(step)).settled, [{ status: 'failed', reason: { code: 'output_outdated' } }]);
  t.same((await plan(step, { update: true })).steps.map(namesIn), [['2.png', '3.png', '10.png']]);
});
