import type { Box } from '../words.ts';

/** In points. Poppler and LiteParse measure a letter differently. */
const SLACK = 2;
/** As a share of a word's height. */
const NARROWEST_SPACE = 0.08;

export function isLevel(a: Box, b: Box): boolean {
  return Math.abs(a.y + a.height / 2 - (b.y + b.height / 2)) < Math.max(a.height, b.height) / 2;
}

/** Whether the middle of the second lies in the first. */
export function holds(box: Box, { x, y, width, height }: Box): boolean {
  const [across, down] = [x + width / 2 - box.x, y + height / 2 - box.y];
  return across > -SLACK && across < box.width + SLACK && down > -SLACK && down < box.height + SLACK;
}

/** Whether one stands above the other, at least in part. */
export function sharesColumn(a: Box, b: Box): boolean {
  return a.x < rightOf(b) && b.x < rightOf(a);
}

/** Whether the second begins where the first ends. Poppler also parts a word where its font changes. */
export function touches(a: Box, b: Box): boolean {
  return Math.abs(b.x - rightOf(a)) < NARROWEST_SPACE * Math.min(a.height, b.height);
}

export function rightOf({ x, width }: Box): number {
  return x + width;
}

export function bottomOf({ y, height }: Box): number {
  return y + height;
}

export function boxAround(boxes: Box[]): Box {
  const [x, y] = [Math.min(...boxes.map(({ x }) => x)), Math.min(...boxes.map(({ y }) => y))];
  return { x, y, width: Math.max(...boxes.map(rightOf)) - x, height: Math.max(...boxes.map(bottomOf)) - y };
}
