import { readFile } from 'node:fs/promises';
import t from 'tap';
import { docxOf } from '../../test/support/document-files.ts';
import { tool } from '../../test/support/document-judges.ts';
import { useEngine } from '../../test/support/engine.ts';
import { startEngine } from './index.ts';

const { convert } = await useEngine(t, startEngine);

async function rowsOf(input, source, target) {
  const text = (await readFile(await convert(Buffer.from(input), source, target), 'utf8')).replace(/\n$/, '');
  const lines = text.split('\n').filter((line) => line && !/^[|:-]+$/.test(line));
  if (target === 'txt') return lines.map((line) => line.replaceAll('\t', '|'));
  return lines.map((line) => line.replaceAll(/ *\| */g, '|').replaceAll(/^\||\|$/g, ''));
}

t.test('merged cells keep their columns, and rows their order', async (t) => {
  const table = `<table><tr><th colspan="2">Place<th>Count<tr><th>Land<th>Town<th>All
<tr><td rowspan="2">North<td>Elm<td>1<tr><td>Oak<td>2<tr><td>South<td colspan="2" rowspan="2">None<tr><td>West
<tfoot><tr><td colspan="2">Sum<td>3</table>`;
  const rows = ['Place||Count', 'Land|Town|All', 'North|Elm|1', '|Oak|2', 'South|None|', 'West||', 'Sum||3'];
  for (const [source, target] of [
    ['html', 'txt'],
    ['html', 'md'],
    ['md', 'txt'],
  ]) {
    t.same(await rowsOf(table, source, target), rows, `${source} to ${target}`);
  }
});

t.test("a Word table's merged cells keep their columns", async (t) => {
  const cell = (text, merge = '') => `<w:tc><w:tcPr>${merge}</w:tcPr><w:p><w:r><w:t>${text}</w:t></w:r></w:p></w:tc>`;
  const input = await docxOf(`<w:tbl><w:tblGrid>${'<w:gridCol w:w="2000"/>'.repeat(3)}</w:tblGrid>
<w:tr>${cell('A', '<w:gridSpan w:val="2"/>')}${cell('B')}</w:tr>
<w:tr>${cell('C', '<w:vMerge w:val="restart"/>')}${cell('D')}${cell('E')}</w:tr>
<w:tr>${cell('', '<w:vMerge/>')}${cell('F')}${cell('G')}</w:tr></w:tbl><w:p/>`);
  for (const target of ['txt', 'md']) t.same(await rowsOf(input, 'docx', target), ['A||B', 'C|D|E', '|F|G'], target);
});

t.test('no cell is lost from rows of different lengths', async (t) => {
  const table = '<table border="1"><col><tr><td rowspan="2">A<td>B<tr><td>C<td>D<tr><td>E</table>';
  t.same(await rowsOf(table, 'html', 'txt'), ['A|B|', '|C|D', 'E||']);
});

t.test('a heading that reaches into the rows below shifts nothing', async (t) => {
  const table = '<table><tr><th rowspan="2">A<th>B<tr><td>C<tr><th colspan="99">D</table>';
  t.same(await rowsOf(table, 'html', 'txt'), ['A|B', '|C', 'D|']);
  t.match(tool('unzip', '-p', await convert(Buffer.from(table), 'html', 'epub')), /rowspan="2">A</);
  const cell = (text, merge = '') => `<w:tc><w:tcPr>${merge}</w:tcPr><w:p><w:r><w:t>${text}</w:t></w:r></w:p></w:tc>`;
  const input = await docxOf(`<w:tbl><w:tblGrid>${'<w:gridCol w:w="2000"/>'.repeat(2)}</w:tblGrid>
<w:tr><w:trPr><w:tblHeader/></w:trPr>${cell('A', '<w:vMerge w:val="restart"/>')}${cell('B')}</w:tr>
<w:tr>${cell('', '<w:vMerge/>')}${cell('C')}</w:tr><w:tr>${cell('D')}${cell('E')}</w:tr></w:tbl><w:p/>`);
  t.same(await rowsOf(input, 'docx', 'txt'), ['A|B', '|C', 'D|E']);
});

t.test('a cell of data keeps its paragraphs and lists inside its column', async (t) => {
  const table =
    '<table><caption>Jobs</caption><tr><th>Who<th>What<tr><td>Al|Bo<td><p>Do:<ol><li>Mow<li>Rake</ol></table>';
  t.same(await rowsOf(table, 'html', 'txt'), ['Jobs', 'Who|What', 'Al|Bo|Do: 1. Mow 2. Rake']);
  const page = tool('pandoc', '--from=gfm', await convert(Buffer.from(table), 'html', 'md'));
  t.match(page, /<td>Al\|Bo<\/td>\s*<td>Do:<br>1. Mow<br>2. Rake<\/td>/);
});

t.test('tables that only lay a page out give way to what is in them', async (t) => {
  const page = `<table><tr><td>&nbsp;<td><table role="presentation"><tr><td colspan="2"><h1>Sent</h1><p>Thanks</p>
<tr><td>Rope<td>2<tr><td>Hook<td>12<tr><td><p>Left<p>side<td>Right</table></table><table><tr><td>Bye</table>`;
  const rest = ['Thanks', 'Rope|2', 'Hook|12', 'Left', 'side', 'Right', 'Bye'];
  t.same(await rowsOf(page, 'html', 'txt'), ['Sent', ...rest]);
  t.same(await rowsOf(page, 'html', 'md'), ['# Sent', ...rest]);
});
