/** A class of the operator's own, from `kubectl apply` to `kubectl delete`. Its command is one that every machine has. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { changeClass, getJson, whilePaused } from '../../support/classes.ts';
import { graphql, newClient, request } from '../../support/client.ts';
import { runRemold, writeFiles } from '../../support/command.ts';
import { scratch } from '../../support/engine.ts';
import { until } from '../../support/until.ts';

const MEMO = { name: 'memo', mime: 'text/x-memo', extensions: ['mem'], text: true };
const BRIEF = { name: 'brief', mime: 'text/x-brief', text: true };
const LINES = { key: 'lines', label: 'Lines', type: 'integer', min: 1, max: 9, default: 2 };
const TEXT = 'one\ntwo\nthree\nfour\n';

const rule = (program) => ({
  from: ['memo'],
  to: ['txt', 'brief'],
  command: [program, '-n', '{options.lines}', '{input}'],
  stdout: true,
  options: [LINES],
});
const classNamed = (name, spec) => ({
  apiVersion: 'remold.dev/v1alpha1',
  kind: 'ConverterClass',
  metadata: { name },
  spec: { image: 'memos', formats: [MEMO, BRIEF], converts: [rule('head')], ...spec },
});

export async function ownClasses(t, stack) {
  const client = await newClient(stack);
  const formats = async () => (await client.send('GET', '/formats')).body.formats;
  const wish = (target_format, options) => ({ target_format, preset: { id: 'standard' }, options });
  const before = await formats();
  let file, done;

  await t.test('one apply adds its pairs and changes no other', async (t) => {
    await stack.kubectl('apply', '-f', '-', classNamed('memos'));
    const { [MEMO.mime]: targets, ...others } = await until(async () => {
      const found = await formats();
      return found[MEMO.mime] && found;
    });
    t.same(others, before);
    t.match(targets, { txt: { worker: 'memos', options: [LINES], addedFormats: [MEMO] }, brief: { worker: 'memos' } });
  });

  await t.test('it converts, and shows in REST, Kubernetes, GraphQL and the metrics', async (t) => {
    file = await client.upload(Buffer.from(TEXT), 'application/octet-stream', 'Notes.MEM');
    done = await client.convert(file, wish('brief', { lines: '3' }));
    t.equal(String(await client.download(done)), 'one\ntwo\nthree\n');
    const output = { filename: 'Notes.brief', mime_type: BRIEF.mime };
    t.has(await client.snapshot(done), { worker_type: 'memos', source_format: MEMO.mime, output });
    await stack.kubectl('wait', '--for=condition=Succeeded', '--timeout=120s', `conversion/${done}`);
    t.has((await getJson(stack, 'conversion', done)).status, { className: 'memos', sourceFormat: 'memo' });
    const seen = await graphql(
      stack,
      `
        {
          other: conversions(workerType: OTHER) {
            nodes {
              id
              workerType
              className
            }
          }
          named: conversions(className: "memos", status: COMPLETED) {
            nodes {
              id
            }
          }
          stats(workerType: OTHER) {
            total {
              completed
            }
          }
          converterClasses {
            name
            pairs {
              source
              target
              presets
            }
          }
        }
      `,
    );
    t.same(seen.other.nodes, [{ id: done, workerType: 'OTHER', className: 'memos' }]);
    t.same([seen.named.nodes, seen.stats.total.completed], [[{ id: done }], 1]);
    t.same(
      seen.converterClasses.find(({ name }) => name === 'memos').pairs,
      ['txt', 'brief'].map((target) => ({ source: 'memo', target, presets: ['standard'] })),
    );
    t.match(
      await (await fetch(stack.metricsUrl)).text(),
      /finished_total\{worker_type="memos",status="completed".*\} 1$/m,
    );
  });

  await t.test('the command knows its formats and options', async (t) => {
    const cwd = writeFiles(await scratch(t), { 'a.mem': TEXT });
    const env = { REMOLD_URL: stack.url, REMOLD_API_KEY: client.secret, REMOLD_HOME: join(cwd, 'home') };
    const remold = (...args) => runRemold(args, { cwd, env });
    t.match((await remold('formats', 'memo', '--to', 'txt')).stdout, /--lines +Lines\. From 1 to 9\. Default: 2\./);
    t.has(await remold('convert', '--lines', '1', 'a.mem', '--to', 'brief'), { code: 0 });
    t.equal(readFileSync(join(cwd, 'a.brief'), 'utf8'), 'one\n');
    t.match(await remold('convert', 'a.mem', '--output', 'b.brief', '--set', 'lines=10'), {
      code: 2,
      stderr: '--lines must be a whole number from 1 to 9',
    });
  });

  await t.test('an edit does not change accepted work', async (t) => {
    const id = await whilePaused(stack, 'memos', async () => {
      const accepted = await client.convert(file, wish('txt'));
      await changeClass(stack, 'memos', { converts: [{ ...rule('tail'), options: [{ ...LINES, default: 1 }] }] });
      return accepted;
    });
    t.equal(String(await client.download(id)), 'one\ntwo\n');
    await until(async () => (await formats())[MEMO.mime].txt.options[0].default === 1);
    t.equal(String(await client.download(await client.convert(file, wish('txt')))), 'four\n');
  });

  await t.test('a class that would shadow it is not Ready, says why, and starts no Job', async (t) => {
    await stack.kubectl('apply', '-f', '-', classNamed('copy', { standby: 1 }));
    await stack.kubectl('wait', '--for=condition=Ready=False', '--timeout=120s', 'converterclass/copy');
    t.has((await getJson(stack, 'converterclass', 'copy')).status.conditions, [
      { reason: 'Invalid', message: 'spec.converts: memo to txt belongs to ConverterClass memos.' },
    ]);
    t.same((await getJson(stack, 'jobs', '-l', 'remold.dev/worker-type=copy')).items, []);
    t.equal((await formats())[MEMO.mime].txt.worker, 'memos');
    await stack.kubectl('delete', 'converterclass', 'copy');
    await t.rejects(stack.kubectl('apply', '-f', '-', classNamed('a'.repeat(41))), /1 to 40/);
    await t.rejects(stack.kubectl('apply', '-f', '-', classNamed('browser')), /which those cannot have/);
  });

  await t.test('deleting it takes its pairs away, fails its queue, and leaves its outputs', async (t) => {
    await changeClass(stack, 'memos', { paused: true });
    const queued = await client.convert(file, wish('txt'));
    await stack.kubectl('delete', 'converterclass', 'memos');
    t.match(await client.settled(queued), {
      error_code: 'converter_unavailable',
      error_message: 'removed the memos converter',
    });
    t.same(await formats(), before);
    t.equal((await client.send('POST', '/conversions', request(file, wish('txt')))).code, 'unsupported_pair');
    t.equal(String(await client.download(done)), 'one\ntwo\nthree\n');
    t.equal(
      (await graphql(stack, '{ conversions(workerType: OTHER, status: FAILED) { nodes { id } } }')).conversions.nodes[0]
        .id,
      queued,
    );
  });
}
