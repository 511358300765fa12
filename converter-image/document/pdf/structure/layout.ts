/**
 * `node layout.ts PDF PAGES` prints a line of JSON for each page, with what LiteParse finds on it. It is a program of
 * its own, so that a cancel can end it and a crash does not take the worker along.
 */
import { type LayoutCell, LiteParse, type ParsedPage } from '@llamaindex/liteparse';
import type { Box } from '../words.ts';

export interface Layout {
  page: number;
  tables: { box: Box; rows: LayoutCell[][] }[];
  pictures: Box[];
  /** Has charts or the like, which are made of lines and areas. */
  hasDrawings: boolean;
  links: { box: Box; address: string }[];
  /** Runs of text, each with the font in which it begins. */
  runs: { box: Box; font: string; size: number }[];
}

function layoutOf({ pageNum, blocks = [], annotations = [], textItems, complexity }: ParsedPage): Layout {
  return {
    page: pageNum,
    tables: blocks.flatMap(({ kind, bbox, header, rows = [] }) =>
      kind === 'table' && bbox ? { box: bbox, rows: header ? [header, ...rows] : rows } : [],
    ),
    pictures: blocks.flatMap(({ kind, bbox }) => (kind === 'figure' && bbox ? bbox : [])),
    hasDrawings: Boolean(complexity?.layout?.figureCount),
    links: annotations.flatMap(({ rect, uri }) => (rect && uri ? { box: rect, address: uri } : [])),
    runs: textItems.map(({ x, y, width, height, fontName = '', fontHeight = height }) => ({
      box: { x, y, width, height },
      font: fontName,
      size: fontHeight,
    })),
  };
}

const [, , path = '', targetPages] = process.argv;
const parser = new LiteParse({
  targetPages,
  maxPages: 2 ** 31,
  quiet: true,
  ocrEnabled: false,
  outputFormat: 'markdown',
  extractBlocks: true,
  extractAnnotations: true,
  extractTextMetadata: true,
  extractLinks: false,
  includeComplexity: true,
  skipDiagonalText: true,
});
for (const page of (await parser.parse(path)).pages) console.log(JSON.stringify(layoutOf(page)));
