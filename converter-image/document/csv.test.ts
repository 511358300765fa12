import * as fc from 'fast-check';
import t from 'tap';
import { readTable, toCsv } from './csv.ts';

const SEEDED = { seed: 1, numRuns: 300 };
const rowsOf = (text, usual = ',') => Array.fromAsync(readTable(text, usual).rows());

const cells = fc.string({ unit: fc.constantFrom('a', 'é', '1', ' ', ',', ';', '\t', '|', '"', '\n'), maxLength: 6 });
const tables = fc.integer({ min: 2, max: 5 }).chain((width) => {
  const header = Array.from({ length: width }, (_, column) => `Column ${column}`);
  const rows = fc.array(fc.array(cells, { minLength: width, maxLength: width }), { minLength: 1, maxLength: 6 });
  return rows.map((body) => [header, ...body]);
});

/** As Excel does: quotes only where this separator needs them. */
function save(rows, separator, always) {
  const quote = (cell) =>
    always || cell.includes(separator) || /["\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
  return rows.map((row) => `${row.map(quote).join(separator)}\n`).join('');
}

t.test('any table is read back, whatever its separator, quoting and title', async () => {
  const titles = fc.constantFrom([], [['Sales report'], ['']]);
  const readsBack = async (title, table, separator, always) => {
    const rows = [...title, ...table];
    return JSON.stringify(await rowsOf(save(rows, separator, always))) === JSON.stringify(rows);
  };
  await fc.assert(fc.asyncProperty(titles, tables, fc.constantFrom(',', ';', '\t'), fc.boolean(), readsBack), SEEDED);
});

t.test('what is written is what a spreadsheet would write', async () => {
  const matches = async (rows) => (await Array.fromAsync(toCsv({ rows: () => rows }))).join('') === save(rows, ',');
  await fc.assert(fc.asyncProperty(tables, matches), SEEDED);
});

t.test('files that people type are read as they meant', async (t) => {
  const cases = [
    [
      '1,5;2,5\n3,5;4,5',
      [
        ['1,5', '2,5'],
        ['3,5', '4,5'],
      ],
    ],
    [
      'id,tags\n1,a;b;c\n2,d;e;f',
      [
        ['id', 'tags'],
        ['1', 'a;b;c'],
        ['2', 'd;e;f'],
      ],
    ],
    ['Sales, 2024\na;b\n1;2', [['Sales, 2024'], ['a', 'b'], ['1', '2']]],
    ['sep=;\na,b;c', [['a,b', 'c']]],
    ['note\none; two\nthree', [['note'], ['one; two'], ['three']]],
    [
      'item,size\ndisk,5" wide',
      [
        ['item', 'size'],
        ['disk', '5" wide'],
      ],
    ],
    [
      'a, "b, c"\n1, 2',
      [
        ['a', 'b, c'],
        ['1', '2'],
      ],
    ],
    [
      'a|b\n1|2|3',
      [
        ['a', 'b'],
        ['1', '2', '3'],
      ],
    ],
  ];
  for (const [text, rows] of cases) t.strictSame(await rowsOf(text), rows, JSON.stringify(text));
});

t.test('a TSV without quoting keeps its quotes and commas', async (t) => {
  t.strictSame(await rowsOf('"Hi\ta,b\n"So" he said\tc', '\t'), [
    ['"Hi', 'a,b'],
    ['"So" he said', 'c'],
  ]);
  t.strictSame(await rowsOf('Doe, Jane\nRoe, Ann', '\t'), [['Doe, Jane'], ['Roe, Ann']]);
});

t.test('a quote that is never closed is reported with its row', async (t) => {
  await t.rejects(rowsOf('a,b\n1,"open\n2,3\n'), { code: 'invalid_input', message: /row 2/ });
});

t.test('a quote that opens a cell and an inch mark further down do not join their rows', async (t) => {
  const rows = [
    ['Part', 'Size', 'Count'],
    ['"Best nail', 'long', '4'],
    ['Screw', '2"', '9'],
  ];
  for (const separator of ['\t', ',', ';']) {
    t.strictSame(await rowsOf(rows.map((row) => row.join(separator)).join('\n'), separator), rows);
  }
  t.strictSame(await rowsOf('a\tb\n"two\nlines"\t"x"', '\t'), [
    ['a', 'b'],
    ['two\nlines', 'x'],
  ]);
});

t.test('the separator is in doubt only where another would make a table too', async (t) => {
  for (const text of ['1,5;2,5\n3,5;4,5', 'a;b,c\nd;e,f']) t.ok(readTable(text, ',').isUnsure, text);
  for (const text of ['a;b\n1,5;2,5', 'a,b\n1,x;y', 'Title\n\na;b;c\n1,5;2,5;3\n4,5;5,5;6', 'one\ntwo', 'a,"b;c"']) {
    t.notOk(readTable(text, ',').isUnsure, text);
  }
  t.notOk(readTable('a;b,c', ',', ';').isUnsure);
});
