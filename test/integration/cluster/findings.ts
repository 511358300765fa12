/** Warnings and facts on their way from a worker to every place that shows them. */
import { hash } from 'node:crypto';
import { graphql, newClient } from '../../support/client.ts';
import { filesIn, runRemold, writeFiles } from '../../support/command.ts';
import { until } from '../../support/until.ts';

const ERROR_PAGE = '<!DOCTYPE html><html><body><h1>403 Forbidden</h1></body></html>';
const QUERY = `query ($id: ID!) {
  conversion(id: $id) { warnings { code message } input { facts { width } } output { facts { width pages } } }
}`;

export async function findings(t, stack) {
  const client = await newClient(stack);
  const inGraphql = async (id) => (await graphql(stack, QUERY, { id })).conversion;
  const inResource = (id) =>
    until(async () => {
      const { status } = JSON.parse(await stack.kubectl('get', 'conversion', id, '-o', 'json'));
      return status.phase === 'Completed' && status;
    });

  await t.test('a whole output has facts and no warning', async (t) => {
    const id = await client.convert(await client.upload(), { options: { width: 32 } });
    const bytes = await client.download(id);
    const { warnings, input_facts, output } = await client.snapshot(id);
    t.strictSame(warnings, []);
    t.has(input_facts, { width: 64, height: 48 });
    t.has(output, { filename: 'photo.webp', mime_type: 'image/webp', facts: { width: 32, height: 24 } });
    t.has(output, { size_bytes: bytes.length, sha256: hash('sha256', bytes) });
    t.strictSame(await inGraphql(id), {
      warnings: [],
      input: { facts: { width: 64 } },
      output: { facts: { width: 32, pages: null } },
    });
    t.has(await inResource(id), { inputFacts: { width: 64 }, output: { facts: { width: 32 } } });
  });

  await t.test('a warning reaches REST, GraphQL and the resource', async (t) => {
    const file = await client.upload(Buffer.from(ERROR_PAGE), 'application/octet-stream', 'Lease.DOCX');
    const id = await client.convert(file, { target_format: 'txt', preset: { id: 'standard' } });
    const { warnings } = await client.settled(id);
    t.match(warnings, [{ code: 'type_differs', message: /named \.docx, but holds a web page/ }]);
    t.strictSame((await inGraphql(id)).warnings, warnings);
    const status = await inResource(id);
    t.same(status.warnings, warnings);
    t.match(status.conditions.at(-1).message, /It warns of type_differs/);
  });

  await t.test('the command prints a warning, and --strict exits with 3, also for an earlier output', async (t) => {
    const cwd = writeFiles(t.testdir(), { 'lease.docx': ERROR_PAGE, 'page.html': ERROR_PAGE });
    const convert = (...args) =>
      runRemold(['convert', '--to', 'txt', ...args], { cwd, env: { REMOLD_HOME: stack.home } });
    t.match(await convert('lease.docx'), { code: 0, stderr: /^warning lease\.docx: .* \(type_differs\)$/m });
    const again = await convert('lease.docx', '--strict', '--json');
    t.equal(again.code, 3);
    t.has(JSON.parse(again.stdout).files, [{ status: 'skipped', warnings: [{ code: 'type_differs' }] }]);
    t.has(await convert('page.html', '--strict'), { code: 0, stderr: '' });
    t.same(filesIn(cwd), ['lease.docx', 'lease.txt', 'page.html', 'page.txt']);
  });
}
