import t from 'tap';
import { json, refuse, scriptedService } from '../../test/support/scripted-service.ts';
import { Remold } from '../../client/index.ts';
import { Batcher } from './batcher.ts';

const BULK = 'POST /v1/conversions/bulk';
const accept = (response, { body }) =>
  json(202, { items: JSON.parse(body).items.map((item) => ({ conversion_id: item.input_file_id })) })(response);
const acceptOne = (response, { body }) => json(202, { id: JSON.parse(body).input_file_id })(response);
const numbers = (length) => Array.from({ length }, (_, index) => `${index}`);

async function submitAll(t, files, answers, stop = new AbortController(), onRetry = () => {}) {
  const { url, calls } = await scriptedService(t, () => ({ [BULK]: answers, 'POST /v1/conversions': [acceptOne] }));
  const batcher = new Batcher(new Remold({ url, apiKey: 'rm_key' }), files, { signal: stop.signal, onRetry });
  const ids = numbers(files).map((input_file_id) =>
    batcher.submit({ input_file_id, preset: { id: 'web' } }).catch((error) => error.code),
  );
  return { ids: await Promise.all(ids), sizes: calls.map(({ body }) => JSON.parse(body).items?.length ?? 1) };
}

t.test('files that arrive during a wait for the rate join the next bulk', async (t) => {
  const limited = refuse(429, 'conversion_rate_limited', { 'retry-after': 1 });
  t.same(await submitAll(t, 30, [limited, accept]), { ids: numbers(30), sizes: [20, 30] });
});

t.test("a bulk shrinks to the tier's size, or to single calls where there is none", async (t) => {
  const tooLarge = refuse(400, 'bulk_too_large', { details: { max_items: 20 } });
  t.same(await submitAll(t, 50, [accept, tooLarge, accept]), { ids: numbers(50), sizes: [20, 30, 20, 10] });
  t.same(await submitAll(t, 3, [refuse(403, 'forbidden')]), { ids: numbers(3), sizes: [3, 1, 1, 1] });
});

t.test('one invalid item fails alone', async (t) => {
  const { ids } = await submitAll(t, 3, [refuse(400, 'invalid_value', { details: { index: 1 } }), accept]);
  t.same(ids, ['0', 'invalid_value', '2']);
});

t.test('an abort during the wait fails every file, and creates nothing', async (t) => {
  const stop = new AbortController();
  const limited = refuse(429, 'conversion_rate_limited', { 'retry-after': 9000 });
  const result = await submitAll(t, 25, [limited], stop, () => stop.abort({ code: 'stopped' }));
  t.same(result, { ids: Array(25).fill('stopped'), sizes: [20] });
});
