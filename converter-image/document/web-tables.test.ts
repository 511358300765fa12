import { readFile } from 'node:fs/promises';
import t from 'tap';
import { layBait } from '../../test/support/bait.ts';
import { entryOf } from '../../test/support/document-judges.ts';
import { useEngine } from '../../test/support/engine.ts';
import { startEngine } from './index.ts';

const { examine } = await useEngine(t, startEngine);

async function csvOf(input, options, source = 'html') {
  const { path, warnings } = await examine(source === 'html' ? Buffer.from(input) : input, source, 'csv', { options });
  return [await readFile(path, 'utf8'), ...warnings.map(({ code, message }) => `${code}: ${message}`)];
}

t.test('cells stay as typed and keep their columns, in every target', async (t) => {
  const page = `<h1>Orders</h1><table><tfoot><tr><td>Sum<td>=1+1<td>42</tfoot>
<tbody><tr><th rowspan=2>A &amp; B<td colspan=2>wide<tr><td> 00123 <td>1-2<br><b>x</b>y</table>`;
  const csv = 'A & B,wide,\n,00123,"1-2\nxy"\nSum,=1+1,42\n';
  t.same(await csvOf(page), [csv]);
  for (const target of ['xlsx', 'ods']) {
    const { path, codes, output } = await examine(Buffer.from(page), 'html', target);
    t.same([codes, output], [[], { sheets: ['Table 1'] }]);
    t.same(await csvOf(path, {}, target), [csv]);
    if (target === 'xlsx') t.match(entryOf(path, 'xl/worksheets/sheet1.xml').toString(), /<v>42<.*"A1:A2".*"B1:C1"/s);
  }
});

t.test('a cell holds what it shows', async (t) => {
  const page = `<table><tr hidden><td>gone<tr><td>a<span style="display: none">gone</span><script>gone</script>
<td><input value=typed><input type=hidden value=gone><td><input type=checkbox checked>
<td><select><option>gone<option selected>picked</select><td><table><tr><td>in<td>ner</table></table>`;
  t.same(await csvOf(page), ['a,typed,☒,picked,in ner\n']);
  t.same(await csvOf('<table><tr><td><table><tr><td>1<td>2</table></table>'), ['1,2\n'], 'inside a layout');
});

t.test('each table is a sheet, and a csv takes the first or the one that is named', async (t) => {
  const page = '<table><tr><td>1</table><table><caption>Q1/Q2</caption><tr><td>2</table>';
  t.match(await csvOf(page), ['1\n', /^content_omitted: .*"Q1 Q2".*option sheet/]);
  for (const sheet of ['2', 'q1 q2']) t.same(await csvOf(page, { sheet }), ['2\n']);
  await t.rejects(csvOf(page, { sheet: '3' }), { code: 'invalid_option' });
  t.same((await examine(Buffer.from(page), 'html', 'xlsx')).output, { sheets: ['Table 1', 'Q1 Q2'] });
});

t.test('a page without a table is refused', async (t) => {
  await t.rejects(csvOf('<p>Words</p><table></table>'), { code: 'invalid_input', message: /no table/ });
});

t.test('nothing is fetched', async (t) => {
  const { url, requests } = await layBait(t);
  const page = `<link rel=stylesheet href="${url}/a.css"><table background="${url}/b.png"><tr><td><img src="${url}/c.png" alt=Logo></table>`;
  t.same((await examine(Buffer.from(page), 'html', 'xlsx')).codes, ['content_omitted']);
  t.same(requests, []);
});

t.test('what a stylesheet hides is not read', async (t) => {
  const page = `<style>.off, #draft tr { display: none } td.off.on { display: table-cell } @media print { td { display: none } }</style>
<div class=off><table><tr><td>gone</table></div><table id=draft><tr><td>gone</table>
<table><tr class=off><td>gone<tr><td class=off>gone<td>a<b class=off>gone</b><td class="off on">b</table>`;
  t.same(await csvOf(page), ['a,b\n']);
  t.same((await examine(Buffer.from(page), 'html', 'xlsx')).output, { sheets: ['Table 1'] });
});
