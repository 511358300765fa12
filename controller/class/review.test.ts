import t from 'tap';
import { BASE_CATALOG } from '../../core/catalog/index.ts';
import { planConversion } from '../../core/catalog/plan.ts';
import { reviewClasses } from './review.ts';

const DOT = { name: 'dot', mime: 'text/vnd.graphviz', extensions: ['gv'], text: true };
const DPI = { key: 'dpi', label: 'Resolution', type: 'integer', min: 36, max: 600, default: 96 };
const RULE = { from: ['dot'], to: ['svg'], command: ['dot', '{options.dpi}', '{input}', '{output}'], options: [DPI] };

const aClass = (name, rule = {}, formats = [DOT], year = 2027) => ({
  metadata: { name, creationTimestamp: `${year}-01-01T00:00:00Z` },
  spec: { formats, converts: [{ ...RULE, ...rule }] },
});
const ownPairs = ({ catalog }) =>
  catalog.pairs.slice(BASE_CATALOG.pairs.length).map((pair) => `${pair.worker} ${pair.target}`);

t.test("a class's pairs follow the built-in ones, which stay as they are", async (t) => {
  const presets = [
    { id: 'screen', label: 'Screen' },
    { id: 'print', label: 'Print', params: { dpi: '300' } },
  ];
  const review = reviewClasses([aClass('graphviz', { to: ['svg', 'png'], presets })], []);
  t.same(review.catalog.pairs.slice(0, -2), BASE_CATALOG.pairs);
  t.same(ownPairs(review), ['graphviz svg', 'graphviz png']);
  const paramsOf = (wish) => planConversion({ sourceMime: DOT.mime, target: 'png', ...wish }, review.catalog).params;
  t.strictSame([{}, { preset: 'print' }, { preset: 'print', options: { dpi: '72' } }].map(paramsOf), [
    { dpi: 96 },
    { dpi: 300 },
    { dpi: 72 },
  ]);
});

t.test('an invalid class is told the field at fault, and harms no other', async (t) => {
  const option = (more) => ({ options: [{ ...DPI, ...more }] });
  for (const [rule, fault, formats] of [
    [{ to: ['svgz'] }, 'spec.converts[0]: svgz is neither a format'],
    [{ to: ['constructor'] }, 'constructor is neither a format'],
    [{ to: ['png', 'png'] }, 'spec.converts: dot to png is there twice'],
    [{ from: ['png'], to: ['jpg'] }, 'png to jpg belongs to ConverterClass image'],
    [{ from: [] }, 'spec.converts[0].from:'],
    [{ command: ['dot', '{options.dpi}', '{input}', '{ouput}'] }, 'spec.converts[0].command: lacks {output}'],
    [{ command: ['dot', '{input}', '{output}'] }, 'lacks {options.dpi}'],
    [{ options: [] }, '{options.dpi} names no option'],
    [{ stdout: true }, 'cannot have {output}'],
    [{ options: [DPI, DPI] }, 'dpi is there twice'],
    [option({ type: 'string' }), 'spec.converts[0].options[0].type:'],
    [option({ type: 'enum' }), 'spec.converts[0].options[0].values:'],
    [option({ key: 'password' }), 'is kept for passwords'],
    [option({ min: 700 }), 'min is above max'],
    [option({ default: 5 }), 'options[0].default: must be a whole number from 36 to 600'],
    [option({ default: undefined }), 'dpi needs a default'],
    [{ presets: [{ id: 'big', label: 'Big', params: { size: 2 } }] }, 'presets[0].params: size names no option'],
    [{}, 'spec.formats[0]: must have either text: true or magic', [{ ...DOT, text: undefined }]],
    [{}, 'spec.formats[0].magic.bytes:', [{ ...DOT, text: false, magic: { bytes: 'abc' } }]],
    [{}, 'spec.formats[0].name:', [{ ...DOT, name: '../dot' }]],
    [{}, 'Remold knows jpeg already', [{ ...DOT, extensions: ['jpeg'] }]],
    [{}, 'Remold knows text/x-csv already', [{ ...DOT, mime: 'text/x-csv' }]],
    [{ to: ['png'] }, 'spec.formats: ConverterClass good gives', [{ ...DOT, mime: 'text/x-dot' }]],
  ]) {
    const review = reviewClasses([aClass('good'), aClass('bad', rule, formats, 2028)], []);
    t.match(Object.fromEntries(review.faults), { bad: fault, good: undefined }, fault);
    t.same(ownPairs(review), ['good svg']);
  }
});

t.test('a pair stays with the class that has it, even if an older class comes to want it', async (t) => {
  const [older, newer] = [aClass('older', { to: ['png'] }, [DOT], 2026), aClass('newer')];
  const before = reviewClasses([newer, older], []);
  t.same(ownPairs(before), ['newer svg', 'older png']);
  const greedy = aClass('older', { to: ['png', 'svg'] }, [DOT], 2026);
  const after = reviewClasses([newer, greedy], before.offered);
  t.same(
    [ownPairs(after), [...after.faults.values()]],
    [['newer svg'], ['spec.converts: dot to svg belongs to ConverterClass newer.']],
  );
  t.same(ownPairs(reviewClasses([greedy], after.offered)), ['older png', 'older svg']);
});
