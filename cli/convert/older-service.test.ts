import t from 'tap';
import { listFormats } from '../../api/rest/formats.ts';
import { BASE_CATALOG } from '../../core/catalog/index.ts';
import { filesIn, runRemold, writeFiles } from '../../test/support/command.ts';
import { json, scriptedService } from '../../test/support/scripted-service.ts';

const { body: matrix } = listFormats({ catalog: { current: BASE_CATALOG } }, { caller: { account: { tier: 'max' } } });

t.test('a service without /v2 converts a batch of pages, and is sent nothing that it would refuse', async (t) => {
  const { url, callsTo } = await scriptedService(t, (origin) => ({
    'GET /v1/formats': [json(200, matrix)],
    'POST /v1/files/presign-upload': [json(200, { file_id: 'f1', upload_url: `${origin}/in` })],
    'PUT /in': [json(200, {})],
    'POST /v1/files/f1/finalize': [json(201, { id: 'f1' })],
    'POST /v1/conversions/bulk': [json(202, { items: [{ conversion_id: 'c1' }, { conversion_id: 'c1' }] })],
    'GET /v1/conversions/c1': [json(200, { status: 'completed', output: { download_url: `${origin}/out` } })],
    'GET /out': [json(200, {})],
  }));
  const page = '<!doctype html><html><link rel="stylesheet" href="site.css"></html>';
  const cwd = writeFiles(t.testdir(), { 'a.html': page, 'b.html': page, 'site.css': 'p {}' });
  const env = { REMOLD_URL: `${url}/v2`, REMOLD_API_KEY: 'rm_key', REMOLD_HOME: `${cwd}/.home` };
  const convert = (...flags) => runRemold(['convert', 'a.html', 'b.html', ...flags], { cwd, env });

  t.match(await convert('--to', 'pdf', '-o', 'out'), { code: 0 });
  t.same(filesIn(`${cwd}/out`), ['a.pdf', 'b.pdf']);
  t.notMatch(`${callsTo('POST /v1/conversions/bulk')[0].body}`, /assets|share_jobs|reference/);
  t.match(await convert('--merge', '-o', 'all.pdf'), { code: 1, stderr: /too old/ });
  t.equal(callsTo('PUT /in').length, 2);
});
