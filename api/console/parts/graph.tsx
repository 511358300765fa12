/** Boxes from left to right, each with a line from those that it needs. */
import type { ComponentChildren, VNode } from 'preact';

const BOX = { width: 190, height: 72 };
const GAP = { x: 56, y: 16 };

interface Vertex {
  name: string;
  needs: string[];
}

interface Corner {
  x: number;
  y: number;
}

/** Each vertex must come after those that it needs. */
export function Graph<Item extends Vertex>(props: {
  items: Item[];
  children: (item: Item) => ComponentChildren;
}): VNode {
  const { boxes, edges, size } = layOut(props.items);
  return (
    <div class="graph" tabIndex={0}>
      <svg {...size}>
        {edges.map((corners, at) => (
          <path key={at} d={through(corners)} />
        ))}
        {boxes.map(({ item, corner }) => (
          <foreignObject key={item.name} {...corner} {...BOX}>
            {props.children(item)}
          </foreignObject>
        ))}
      </svg>
    </div>
  );
}

/** A line that passes a column takes a place in it, so that it never runs behind a box. */
function layOut<Item extends Vertex>(
  items: Item[],
): { boxes: { item: Item; corner: Corner }[]; edges: Corner[][]; size: typeof BOX } {
  const columns: string[][] = [];
  const columnOf = (name: string): number => columns.findIndex((names) => names.includes(name));
  const place = (name: string, column: number): Corner => {
    const names = (columns[column] ??= []);
    if (!names.includes(name)) names.push(name);
    return { x: column * (BOX.width + GAP.x), y: names.indexOf(name) * (BOX.height + GAP.y) };
  };
  const edges: Corner[][] = [];
  const boxes = items.map((item) => {
    const column = Math.max(-1, ...item.needs.map(columnOf)) + 1;
    const corner = place(item.name, column);
    for (const need of new Set(item.needs)) {
      const first = columnOf(need);
      edges.push([...Array.from({ length: column - first }, (_, at) => place(need, first + at)), corner]);
    }
    return { item, corner };
  });
  const rows = Math.max(...columns.map((names) => names.length));
  const size = { width: columns.length * (BOX.width + GAP.x) - GAP.x, height: rows * (BOX.height + GAP.y) - GAP.y };
  return { boxes, edges, size };
}

/** From the right edge of the first place to the left edge of the last, with an arrow's head. */
function through(corners: Corner[]): string {
  const parts = corners.map(({ x, y }, at) => {
    const [middle, before] = [y + BOX.height / 2, corners[at - 1]];
    if (!before) return `M${x + BOX.width} ${middle}`;
    const bend = x - GAP.x / 2;
    return `H${x - GAP.x}C${bend} ${before.y + BOX.height / 2} ${bend} ${middle} ${x - 8} ${middle}H${x}`;
  });
  return `${parts.join('')}m-6 -4l6 4l-6 4`;
}
