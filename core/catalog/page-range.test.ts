import * as fc from 'fast-check';
import t from 'tap';
import { parsePageRange, selectPages, spansOf } from './page-range.ts';

const SEEDED = { seed: 1, numRuns: 300 };
const pagesOf = (text, pageCount) => selectPages(parsePageRange(text), pageCount);

t.test('a range names pages, spans and an open end', async (t) => {
  t.same(pagesOf('1-3,7,10-', 11), [1, 2, 3, 7, 10, 11]);
  t.same(pagesOf(' 4 , 1 - 2, 2 ', 4), [4, 1, 2]);
});

t.test('anything else is no range', async (t) => {
  const wrong = ['', '0', '3-1', '1-0', '-2', '1,,2', '1,', 'z', '1-2-3', '1 2', '1.5', '1\n', '1,'.repeat(500) + '1'];
  for (const text of wrong) t.equal(parsePageRange(text), undefined, JSON.stringify(text.slice(0, 9)));
});

t.test('a range that reaches past the end selects the pages that exist', async (t) => {
  t.same(pagesOf('4-6', 5), [4, 5]);
  t.same(pagesOf('7-,1,6-9999999', 5), [1]);
  for (const text of ['6', '6-8', '6-', '7,9999999']) t.equal(pagesOf(text, 5), undefined, text);
});

t.test('any order of pages survives being written as spans and read again', async () => {
  const pageLists = fc.uniqueArray(fc.integer({ min: 1, max: 12 }), { minLength: 1 });
  const survives = (pages) => {
    const spans = spansOf(pages).map(({ first, last }) => `${first}-${last}`);
    return String(pagesOf(spans.join(), 12)) === String(pages);
  };
  await fc.assert(fc.property(pageLists, survives), SEEDED);
});

t.test('whatever is accepted selects pages of the document, each once', async () => {
  const texts = fc.string({ unit: fc.constantFrom(...'01239-, '.split('')), maxLength: 6 });
  const staysInside = (text) => {
    const pages = parsePageRange(text) && pagesOf(text, 30);
    fc.pre(pages !== undefined);
    return pages.length > 0 && new Set(pages).size === pages.length && pages.every((page) => page >= 1 && page <= 30);
  };
  await fc.assert(fc.property(texts, staysInside), SEEDED);
});
