import type { Rewrite } from '../parts.ts';
import { warnOfLostObjects } from './lost-objects.ts';
import { keepPivotCells } from './pivot-cells.ts';
import { keepStoredResults } from './stored-results.ts';
import { drawTableStyles } from './table-styles.ts';
import { nameTotalledTables } from './table-totals.ts';

/** Those of an xlsx. */
export const WORKBOOK_REWRITES: Rewrite[] = [
  keepStoredResults,
  nameTotalledTables,
  drawTableStyles,
  warnOfLostObjects,
  keepPivotCells,
];
