import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import t from 'tap';
import { FORMATS } from './formats.ts';
import { BASE_CATALOG, FULL_CATALOG, optionsOf } from './index.ts';
import { planConversion, Refusal } from './plan.ts';

const PAIRS = FULL_CATALOG.pairs;
const wishFor = (pair, more) => ({ sourceMime: FORMATS[pair.source].mime, target: pair.target, ...more });

t.test('each pair is listed once, and each of its presets and defaults is valid', async (t) => {
  t.equal(new Set(PAIRS.map(({ source, target }) => `${source} ${target}`)).size, PAIRS.length);
  for (const catalog of [BASE_CATALOG, FULL_CATALOG]) {
    for (const pair of catalog.pairs) for (const preset of pair.presets) checkDefaults(catalog, pair, preset);
  }
});

function checkDefaults(catalog, pair, preset) {
  const plan = (options) => planConversion(wishFor(pair, { preset: preset.id, options }), catalog);
  assert.equal(plan().preset, preset);
  for (const option of optionsOf({ ...pair, presets: [preset] }).filter((each) => each.default !== undefined)) {
    assert.equal(plan({ [option.key]: String(option.default) }).params[option.key], option.default);
  }
}

t.test('an option overrides the preset, and a password leaves the echo', async (t) => {
  t.equal(planConversion({ sourceMime: 'image/png', target: 'webp', options: { quality: '70' } }).params.quality, 70);
  const plan = planConversion({
    sourceMime: 'application/pdf',
    target: 'pdf',
    options: { password: 's3', page_range: '1' },
  });
  t.strictSame([plan.options, plan.secrets], [{ page_range: '1' }, { password: 's3' }]);
});

t.test('quality is refused where the target has none, and no preset of png, tiff or ico holds one', async (t) => {
  for (const target of ['gif', 'tiff', 'ico']) {
    t.throws(() => planConversion({ sourceMime: 'image/png', target, options: { quality: 50 } }), {
      code: 'not_applicable',
      message: new RegExp(`${target} has no such setting`),
    });
  }
  for (const target of ['png', 'tiff', 'ico']) {
    const paramsOf = (preset) => planConversion({ sourceMime: 'image/png', target, preset }).params;
    t.strictSame(['web', 'high', 'lossless'].map(paramsOf), [{}, {}, { lossless: true }]);
  }
});

t.test('any value of any option is refused by name, or gives a parameter within its bounds', async (t) => {
  const numerals = fc.stringMatching(/^[ +-]?[0-9]{0,5}([.,ex-][0-9]{0,3})?$/);
  const values = fc.oneof(
    numerals,
    fc.string({ unit: 'binary' }),
    fc.double(),
    fc.integer({ min: -5, max: 400 }),
    fc.boolean(),
  );
  const counts = { accepted: 0, refused: 0 };
  const pairs = fc.constantFrom(...PAIRS.filter((pair) => pair.options.length > 0));
  const property = fc.property(pairs, fc.nat(), values, (pair, index, sent) => {
    const option = pair.options[index % pair.options.length];
    try {
      const value = planConversion(wishFor(pair, { options: { [option.key]: sent } }), FULL_CATALOG).params[option.key];
      if ('min' in option) assert.ok(value >= option.min && value <= option.max);
      if (option.type === 'integer') assert.ok(Number.isInteger(value));
      if (option.type === 'enum') assert.ok(option.values.includes(value));
      if (option.type === 'boolean') assert.equal(typeof value, 'boolean');
      counts.accepted += 1;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      assert.equal(error.code, 'invalid_value');
      assert.ok(error.message.includes(option.key), error.message);
      counts.refused += 1;
    }
  });
  await fc.assert(property, { seed: 2, numRuns: 5000 });
  t.ok(counts.accepted > 300 && counts.refused > 300, JSON.stringify(counts));
});
