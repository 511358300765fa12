/**
 * The tables of pdf to md, against the truth that the ICDAR 2013 table competition keeps beside each PDF as
 * `NAME-str.xml`. A table counts as its pairs of neighbouring filled cells, across and down. Pandoc reads the Markdown.
 */
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { DomUtils, parseDocument } from 'htmlparser2';
import { startEngine } from '../../converter-image/document/index.ts';

const TARGET = 0.75;

const truthOf = (pdf) => pdf.replace(/\.pdf$/i, '-str.xml');
const all = (name, node) => DomUtils.getElementsByTagName(name, node);
const cellOf = (node) => ({ text: DomUtils.textContent(node).normalize('NFKC').replaceAll(/\s/g, '') });

export async function tables(figures) {
  const pdfs = figures.pdfs.filter((pdf) => existsSync(truthOf(pdf)));
  if (pdfs.length === 0) return figures.report('Table F1', 'no PDF has a NAME-str.xml beside it', false);
  const { convert } = await figures.useEngine(startEngine);
  let sum = 0;
  for (const pdf of pdfs) {
    const found = gridsOfMarkdown(await convert(pdf, 'pdf', 'md'));
    sum += f1(found.flatMap(neighboursIn), gridsOfTruth(truthOf(pdf)).flatMap(neighboursIn));
  }
  const mean = sum / pdfs.length;
  figures.report(`Table F1, mean of ${pdfs.length} documents`, mean.toFixed(3), mean >= TARGET);
}

function gridsOfMarkdown(path) {
  const html = execFileSync('pandoc', ['--from=gfm', '--to=html', path], { encoding: 'utf8', maxBuffer: 1e8 });
  return all('table', parseDocument(html)).map((table) =>
    all('tr', table).map((row) => row.children.filter(({ type }) => type === 'tag').map(cellOf)),
  );
}

/** A merged cell stands in each of its places. */
function gridsOfTruth(path) {
  return all('region', parseDocument(readFileSync(path, 'utf8'), { xmlMode: true })).map((region) => {
    const grid = [];
    for (const node of all('cell', region)) {
      const cell = cellOf(node);
      const [rows, columns] = ['row', 'col'].map((axis) => {
        const start = Number(node.attribs[`start-${axis}`]);
        const end = Number(node.attribs[`end-${axis}`] ?? start);
        return Array.from({ length: end - start + 1 }, (_, index) => start + index);
      });
      for (const row of rows) for (const column of columns) (grid[row] ??= [])[column] = cell;
    }
    return Array.from(grid, (row) => row ?? []);
  });
}

function neighboursIn(grid) {
  const width = Math.max(0, ...grid.map(({ length }) => length));
  const columns = Array.from({ length: width }, (_, column) => grid.map((row) => row[column]));
  return [grid, columns].flatMap((lines, direction) => {
    const pairs = [];
    for (const cells of lines.map((line) => [...new Set(line)].filter((cell) => cell?.text))) {
      for (const pair of cells.slice(1).map((cell, index) => [cells[index], cell])) {
        if (!pairs.some(([a, b]) => a === pair[0] && b === pair[1])) pairs.push(pair);
      }
    }
    return pairs.map(([a, b]) => `${direction} ${a.text} ${b.text}`);
  });
}

function f1(found, truth) {
  const left = Map.groupBy(truth, (pair) => pair);
  const right = found.filter((pair) => left.get(pair)?.pop()).length;
  return (2 * right) / (found.length + truth.length) || 0;
}
