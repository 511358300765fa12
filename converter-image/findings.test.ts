import t from 'tap';
import { Findings } from '../core/worker-protocol.ts';
import { collectFindings, listed, warnOfMisleadingName } from './findings.ts';

t.test('whatever an engine says fits the protocol, and no code crowds out another', async (t) => {
  const { findings, reporter } = collectFindings();
  for (let page = 1; page <= 100; page++) reporter.warn('content_omitted', `${page} ${'😀'.repeat(500)}`);
  reporter.warn('font_substituted', 'A font is missing.');
  reporter.warn('font_substituted', 'A font is missing.');
  reporter.describeInput({ pages: 3, sheets: Array(1000).fill('x'.repeat(1000)) });
  reporter.describeInput({ pages: undefined, width: 2 });
  t.ok(Findings.safeParse(findings).success);
  t.same(findings.warnings.slice(10), [{ code: 'font_substituted', message: 'A font is missing.' }]);
  t.same(Object.keys(findings.input), ['pages', 'sheets', 'width']);
});

t.test('a list names a few, and counts the rest', async (t) => {
  const lists = [1, 2, 6, 9].map((length) => listed(Array.from({ length }, (_, index) => index + 1)));
  t.same(lists, ['1', '1 and 2', '1, 2, 3, 4, 5 and 6', '1, 2, 3, 4, 5 and 4 more']);
});

t.test('only text under the name of a binary document is a misleading name', async (t) => {
  const warns = ([name, source]) => {
    const { findings, reporter } = collectFindings();
    warnOfMisleadingName(reporter, name, source);
    return findings.warnings.length;
  };
  const misleading = { 'a.docx': 'html', 'a.PDF': 'txt', 'a.xlsx': 'csv', 'a.pptx': 'html' };
  const ordinary = { 'a.xls': 'html', 'a.doc': 'html', 'a.docx': 'doc', 'a.html': 'html', pdf: 'txt' };
  t.same(Object.entries(misleading).map(warns), [1, 1, 1, 1]);
  t.same(Object.entries(ordinary).map(warns), [0, 0, 0, 0, 0]);
});
