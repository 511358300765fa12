import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import t from 'tap';
import { buildCatalog } from '../../core/catalog/index.ts';
import { readOwnClass } from '../../core/catalog/own-class.ts';
import { planConversion, Refusal } from '../../core/catalog/plan.ts';
import { newConversion } from '../../core/records/conversions.ts';
import { scratch } from '../../test/support/engine.ts';
import { attempt } from '../../test/support/lone-attempt.ts';
import { startEngine } from './index.ts';

const engine = await startEngine();
const FORMATS = [
  { name: 'memo', mime: 'text/x-memo', text: true },
  { name: 'blob', mime: 'application/x-blob', magic: { bytes: '424c4f42', offset: 1 } },
];

/** Takes a request the whole way from the catalog, through the record, to a worker's attempt. */
async function convert(t, rule, { name = 'a.memo', options, bytes = Buffer.from('Some words.\n') } = {}) {
  const pairs = readOwnClass('own', { formats: FORMATS, converts: [{ from: ['memo'], to: ['txt'], ...rule }] });
  const [{ sourceMime, target }] = pairs;
  const plan = planConversion({ sourceMime, target, options }, buildCatalog([{ name: 'own', pairs }]));
  const record = newConversion({ id: 'a', account: {}, file: { name, mime: sourceMime }, plan });
  const directory = await scratch(t);
  return { directory, ...(await attempt(engine, directory, { bytes, record })) };
}

t.test('the output is the file that the command writes, or what it prints', async (t) => {
  const written = await convert(t, { command: ['cp', '{input}', '{output}'] });
  t.same([written.outcome, String(written.stored)], ['completed', 'Some words.\n']);
  const printed = await convert(t, {
    command: ['sed', 's/{none}//; s/^/{source} to {target}: /', '{input}'],
    stdout: true,
  });
  t.same([printed.outcome, String(printed.stored)], ['completed', 'memo to txt: Some words.\n']);
  const bytes = Buffer.from('\0BLOB\xff', 'latin1');
  t.same((await convert(t, { to: ['blob'], command: ['cat', '{input}'], stdout: true }, { bytes })).stored, bytes);
});

t.test('text with a byte order mark reaches the program as plain UTF-8, unless it is XML in UTF-16', async (t) => {
  const seenOf = async (bytes) => (await convert(t, { command: ['cp', '{input}', '{output}'] }, { bytes })).stored;
  const text = 'Grüße, 世界\r\n';
  const wide = () => Buffer.from(`\uFEFF${text}`, 'utf16le');
  for (const bytes of [Buffer.from(`\uFEFF${text}`), wide(), wide().swap16()])
    t.equal(String(await seenOf(bytes)), text);
  const xml = Buffer.from('\uFEFF<?xml version="1.0" encoding="UTF-16"?><memo/>', 'utf16le');
  t.same(await seenOf(xml), xml);
});

t.test("a failing program is invalid_input, and what it said is only in the operator's log", async (t) => {
  const result = await convert(t, {
    command: ['sh', '-c', 'echo said; echo sighed >&2; cp "$0" "$1"; exit 3', '{input}', '{output}'],
  });
  t.match(result, { outcome: 'failed', code: 'invalid_input', stored: undefined, log: /said.*sighed.*exited with 3/s });
  t.notMatch(result.message, /said|sighed/);
});

t.test('an output that is missing, empty, a link or of another type never completes', async (t) => {
  for (const [rule, code, log = ''] of [
    [{ command: ['true', '{input}', '{output}'] }, 'invalid_input'],
    [{ command: ['touch', '{input}', '{output}'] }, 'invalid_input'],
    [{ command: ['true', '{input}'], stdout: true }, 'invalid_input'],
    [{ command: ['ln', '-s', '{input}', '{output}'] }, 'invalid_input'],
    [{ to: ['png'], command: ['cp', '{input}', '{output}'] }, 'internal_error', 'made text/plain, and not image/png'],
    [{ to: ['svg'], command: ['cp', '{input}', '{output}'] }, 'internal_error', 'not image/svg+xml'],
    [{ to: ['blob'], command: ['cp', '{input}', '{output}'] }, 'internal_error', 'not application/x-blob'],
    [{ command: ['no-such-program', '{input}', '{output}'] }, 'internal_error', 'no-such-program ENOENT'],
  ]) {
    t.match(await convert(t, rule), { outcome: 'failed', code, log, stored: undefined }, JSON.stringify(rule));
  }
});

t.test("no caller's text reaches the command line, from a file's name or from an option", async (t) => {
  const rule = {
    command: [
      'printf',
      String.raw`%s\n`,
      '{input}',
      '-K{options.layout}',
      '{options.dpi}',
      '{options.scale}',
      '{options.wide}',
    ],
    stdout: true,
    options: [
      { key: 'layout', label: 'Layout', type: 'enum', values: ['dot', 'neato'], default: 'dot' },
      { key: 'dpi', label: 'Resolution', type: 'integer', min: 36, max: 600, default: 96 },
      { key: 'scale', label: 'Scale', type: 'number', min: 0.5, max: 4, default: 1 },
      { key: 'wide', label: 'Wide', type: 'boolean', default: false },
    ],
  };
  const odd = fc.constantFrom('', ' ', '\n', '-o', '; b', '$(b)', '{output}', '{options.dpi}', '../', '\0', "'", '$&');
  const text = fc.oneof(odd, fc.string({ unit: 'binary' }));
  const around = (valid) => fc.tuple(odd, valid, odd).map((parts) => parts.join(''));
  const sent = (valid) => fc.oneof({ weight: 6, arbitrary: valid }, around(valid), text);
  const valid = {
    layout: fc.constantFrom('dot', 'neato'),
    dpi: fc.oneof(fc.integer({ min: 30, max: 610 }), fc.constant('0096')),
    scale: fc.oneof(fc.double({ min: 0.5, max: 4 }), fc.constantFrom('.5', '2.')),
    wide: fc.constantFrom(true, 'TRUE', '0', 1),
  };
  const known = Object.fromEntries(Object.entries(valid).map(([key, values]) => [key, sent(values)]));
  const options = fc.oneof(
    { weight: 5, arbitrary: fc.record(known, { requiredKeys: [] }) },
    fc.dictionary(fc.oneof(text, fc.constantFrom('input', 'password', '__proto__')), text),
  );
  const counts = { ran: 0, refused: 0 };
  const property = fc.asyncProperty(fc.oneof(text, around(fc.constant('a.memo'))), options, async (name, options) => {
    const result = await convert(t, rule, { name, options }).catch((error) => {
      assert.ok(error instanceof Refusal, error);
      counts.refused += 1;
    });
    if (!result) return;
    const [input, ...others] = readFileSync(join(result.directory, 'output.txt'), 'utf8').split('\n');
    assert.equal(input, join(result.directory, 'input.memo'));
    assert.match(others.join(' '), /^-K(dot|neato) [1-9]\d{1,2} \d(\.\d+)? (true|false) $/);
    counts.ran += 1;
  });
  await fc.assert(property, { seed: 16, numRuns: 250 });
  t.ok(counts.ran > 50 && counts.refused > 50, JSON.stringify(counts));
});
