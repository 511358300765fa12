import t from 'tap';
import { BASE_CATALOG, FULL_CATALOG } from '../catalog/index.ts';
import { planConversion } from '../catalog/plan.ts';
import { newConversion, optionsOfRecord } from './conversions.ts';
import { planInputs, planOrder } from './orders.ts';

const [PDF, PNG, HEIC, HTML] = ['application/pdf', 'image/png', 'image/heic', 'text/html'].map((mime) => ({
  mime,
  size: 300e6,
}));
const plan = (files, target, tier = 'max', catalog = FULL_CATALOG) => planInputs(tier, { files }, { target }, catalog);
const withAssets = (paths, page = HTML) =>
  planInputs(
    'free',
    { files: [page], assets: Object.fromEntries(paths.map((path) => [path, PNG])) },
    { target: 'pdf' },
    FULL_CATALOG,
  );

t.test('the types of the inputs choose the class that joins them', async (t) => {
  t.equal(plan([PDF, PDF], 'pdf').className, 'document');
  t.equal(plan([PNG, HEIC], 'pdf').className, 'image');
  t.equal(plan([PDF, PDF], 'zip').className, 'archive');
  t.throws(() => plan([HTML, HTML], 'pdf'), { code: 'unsupported_pair', message: /pipeline/ });
  t.throws(() => plan([PNG, PNG], 'webp'), { code: 'unsupported_pair', message: /pdf, zip/ });
});

t.test('the tier bounds their number, and their size together', async (t) => {
  t.throws(() => plan([PDF, PDF], 'pdf', 'free'), { code: 'forbidden' });
  t.ok(plan(Array(20).fill(PDF), 'pdf', 'pro'));
  t.throws(() => plan(Array(21).fill(PDF), 'pdf', 'pro'), { code: 'bulk_too_large' });
  for (const inputs of [{ files: [PDF, PDF] }, { files: [HTML], assets: { 'a.png': PNG } }]) {
    t.throws(() => planOrder({ tier: 'pro' }, inputs, { target: 'pdf' }, FULL_CATALOG), { code: 'file_too_large' });
  }
});

t.test("an asset lies in its page's folder or below", async (t) => {
  t.ok(withAssets(['css/site.css', './a/../logo.png', '..hidden', 'img\\ü b.png']));
  for (const path of [
    '../a',
    'a/../../b',
    '..\\a',
    '..',
    '/etc/a',
    'C:\\a',
    'https://example.com/a',
    '',
    'a/',
    'a\0',
  ]) {
    t.throws(() => withAssets([path]), { code: 'invalid_request', field: 'assets' }, JSON.stringify(path));
  }
  t.throws(() => withAssets(['a.png', './a.png']), /twice/);
  t.throws(() => withAssets(Array.from({ length: 201 }, (_, index) => `${index}.png`)), /limit is 200/);
  t.throws(() => withAssets(['a.png'], PDF), /HTML or Markdown/);
});

t.test('older code never gets such work, or refuses it', async (t) => {
  t.throws(() => plan([PDF, PDF], 'pdf', 'max', BASE_CATALOG), { code: 'unavailable' });
  const record = newConversion(planOrder({ tier: 'max' }, { files: [PDF, PDF] }, { target: 'pdf' }, FULL_CATALOG));
  // This is how a worker of the first release plans what its gateway passes on.
  t.throws(() => planConversion({ ...record, sourceMime: record.input.mime }), { code: 'unknown_option' });
  t.strictSame(optionsOfRecord(record), {});
});
