import assert from 'node:assert/strict';
import t from 'tap';
import { isScreenshot } from './browser.ts';
import { BASE_CATALOG, buildCatalog, FULL_CATALOG, optionsOf } from './index.ts';
import { planConversion } from './plan.ts';

const find = ({ pairs }, source, target) => pairs.find((pair) => pair.source === source && pair.target === target);
const idsOf = ({ presets }) => presets.map(({ id }) => id);
const keysOf = (pair) => optionsOf(pair).map(({ key }) => key);

t.test(
  'an optional class only adds: a pair keeps its worker type, its first preset, and all presets and options',
  async (t) => {
    // A screenshot has no pages, so it takes other options than the page that LibreOffice draws in its place.
    for (const pair of BASE_CATALOG.pairs.filter((pair) => !isScreenshot(pair))) {
      const full = find(FULL_CATALOG, pair.source, pair.target);
      const lost = [
        ...idsOf(pair).filter((id) => !idsOf(full).includes(id)),
        ...keysOf(pair).filter((key) => !keysOf(full).includes(key)),
      ];
      assert.deepEqual(
        [full.worker, idsOf(full)[0], lost],
        [pair.worker, idsOf(pair)[0], []],
        `${pair.source} to ${pair.target}`,
      );
    }
    t.ok(FULL_CATALOG.pairs.length > BASE_CATALOG.pairs.length);
  },
);

t.test('web pages go to the browser where there is one, and else to the document class', async (t) => {
  const classWith = (...names) =>
    planConversion({ sourceMime: 'text/html', target: 'pdf' }, buildCatalog(names.map((name) => ({ name })))).className;
  t.same([classWith('browser'), classWith('ocr'), classWith()], ['browser', 'document', 'document']);
  t.same(
    [BASE_CATALOG, FULL_CATALOG].map((catalog) => find(catalog, 'html', 'png').className),
    [undefined, 'browser'],
  );
});

t.test('without its class a preset is not listed, nor its options, nor a pair that has no other', async (t) => {
  const pair = find(BASE_CATALOG, 'png', 'pdf');
  t.same([idsOf(pair).includes('ocr'), keysOf(pair).includes('language')], [false, false]);
  t.same([find(BASE_CATALOG, 'png', 'txt'), idsOf(find(FULL_CATALOG, 'png', 'txt'))], [undefined, ['ocr']]);
});

t.test("a preset's own option goes with that preset alone", async (t) => {
  const plan = (preset) =>
    planConversion({ sourceMime: 'image/png', target: 'pdf', preset, options: { language: 'deu' } }, FULL_CATALOG);
  t.has(plan('ocr'), { className: 'ocr', pair: { worker: 'image' }, params: { language: 'deu' } });
  t.throws(() => plan('web'), { code: 'not_applicable', message: /without the preset ocr/ });
});
