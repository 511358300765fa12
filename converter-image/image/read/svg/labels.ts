/** Diagram programs write their labels as HTML in a `foreignObject`, which librsvg skips. They become SVG text. */
import { DomUtils } from 'htmlparser2';
import type { Task } from '../../../engine.ts';
import { listed } from '../../../findings.ts';
import type { StyleOf } from './cascade.ts';
import { linesOf, pixels, widthOf, type Word } from './label-text.ts';
import { type Drawing, type Element, elementsIn, escaped, isElement, nameOf, parseDrawing } from './tree.ts';

interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
  /** Where the text lies in a flex box, from 0 at the left or the top to 1. */
  across?: number;
  down: number;
}

const MORE_THAN_TEXT = ['img', 'svg', 'table', 'math', 'canvas', 'video', 'iframe', 'input', 'select', 'object'];
const FONT_PROPERTIES = ['font-family', 'font-style', 'font-weight', 'text-decoration'];
const NORMAL_LINE_HEIGHT = 1.2;
/** From the middle of a line down to its baseline, in ems. */
const BASELINE = 0.35;

export function drawLabels(task: Task, drawing: Drawing, styleOf: StyleOf): void {
  const lost = new Set<string>();
  for (const label of elementsIn(drawing, 'foreignObject').filter(isHtml)) {
    const others = elementsIn(label, ...MORE_THAN_TEXT).map(nameOf);
    if (hasPictureInstead(label)) {
      DomUtils.removeElement(label);
      continue;
    }
    for (const name of others) lost.add(`<${name}>`);
    const [group] = parseDrawing(markupOf(label, styleOf)).children.filter(isElement);
    if (group) DomUtils.replaceElement(label, group);
  }
  // draw.io shows a notice to every viewer that lacks this feature.
  for (const { attribs } of elementsIn(drawing, 'g')) {
    if (attribs.requiredFeatures?.endsWith('#Extensibility')) delete attribs.requiredFeatures;
  }
  if (lost.size === 0) return;
  const loss = `Of the HTML in the drawing only the words are drawn, and not its ${listed([...lost])}.`;
  task.warn('content_omitted', `${loss} Export the drawing as PNG, or with plain text for labels.`);
}

/** Illustrator keeps its private data in a `foreignObject` that no browser shows. */
function isHtml({ attribs }: Element): boolean {
  return (attribs.requiredExtensions ?? 'xhtml').includes('xhtml');
}

/** A text in its place is no such help, as draw.io cuts it short. */
function hasPictureInstead(label: Element): boolean {
  const next = DomUtils.nextElementSibling(label);
  return isElement(label.parent) && nameOf(label.parent) === 'switch' && next !== null && nameOf(next) === 'image';
}

function markupOf(label: Element, styleOf: StyleOf): string {
  const box = boxOf(label, styleOf);
  const lines = linesOf(label, box.width, styleOf);
  let top = box.top + box.down * (box.height - lines.reduce((sum, line) => sum + heightOf(line), 0));
  const drawn = lines.map((line) => {
    const markup = lineAt(line, box, top);
    top += heightOf(line);
    return markup;
  });
  const kept = ['transform', 'style', 'class', 'opacity', 'display', 'visibility'].filter(
    (key) => key in label.attribs,
  );
  const attributes = kept.map((key) => `${key}="${label.attribs[key]?.replaceAll('"', '&quot;')}"`).join(' ');
  return `<g xmlns="http://www.w3.org/2000/svg" ${attributes}>${drawn.join('')}</g>`;
}

/** Mermaid sizes the `foreignObject` to its text. draw.io lets it cover the drawing, and places a flex box in it. */
function boxOf(label: Element, styleOf: StyleOf): Box {
  const [block = label] = label.children
    .filter((node) => isElement(node) && nameOf(node) !== 'style')
    .filter(isElement);
  const style = styleOf(block);
  const valueOf = (property: string): string | undefined => style.get(property)?.value;
  const side = (key: string): number => {
    const outer = label.attribs[key]?.endsWith('%') ? undefined : pixels(label.attribs[key], 0);
    return pixels(valueOf(key), outer ?? 0) ?? outer ?? 0;
  };
  const offset = (key: string, edge: string): number =>
    [label.attribs[key], valueOf(`margin-${edge}`), valueOf(`padding-${edge}`) ?? valueOf('padding')].reduce(
      (sum, length) => sum + (pixels(length, 0) ?? 0),
      0,
    );
  const isFlex = valueOf('display')?.endsWith('flex');
  return {
    left: offset('x', 'left'),
    top: offset('y', 'top'),
    width: side('width') || Infinity,
    height: side('height'),
    across: isFlex ? shareOf(valueOf('justify-content')) : undefined,
    down: isFlex ? shareOf(valueOf('align-items')) : 0,
  };
}

function shareOf(alignment = ''): number {
  if (alignment.includes('center')) return 0.5;
  return /end|right/.test(alignment) ? 1 : 0;
}

function heightOf(line: Word[]): number {
  return line.reduce((most, { size, look }) => {
    const stated = look['line-height'];
    return Math.max(most, Number(stated) * size || (pixels(stated, size) ?? NORMAL_LINE_HEIGHT * size));
  }, 0);
}

function lineAt(line: Word[], box: Box, top: number): string {
  const look = line[0]?.look ?? {};
  const share = box.across ?? shareOf(look['text-align']);
  const x = box.left + (Number.isFinite(box.width) ? share * box.width : 0);
  const [width, height] = [widthOf(line), heightOf(line)];
  const y = top + height / 2 + BASELINE * line.reduce((most, { size }) => Math.max(most, size), 0);
  const place = `x="${x - share * width}" y="${top}" width="${width}" height="${height}"`;
  const ground = look['background-color'];
  // A ground that librsvg cannot read falls back on the first fill.
  const behind = ground ? `<rect ${place} style="stroke:none;fill:none;fill:${escaped(ground)}"/>` : '';
  const anchor = ['start', 'middle', 'end'][2 * share];
  return `${behind}<text x="${x}" y="${y}" xml:space="preserve" style="text-anchor:${anchor}">${spansOf(line)}</text>`;
}

/** Words of one look share a span, within which right-to-left text finds its order. */
function spansOf(line: Word[]): string {
  return line
    .map(({ text, look, size }, index) => {
      const font = FONT_PROPERTIES.flatMap((property) => (look[property] ? [`${property}:${look[property]}`] : []));
      const style = ['stroke:none', 'fill:black', `fill:${look.color ?? 'black'}`, `font-size:${size}px`, ...font].join(
        ';',
      );
      const start = line[index - 1]?.look === look ? '' : `<tspan style="${escaped(style)}">`;
      return start + escaped(text) + (line[index + 1]?.look === look ? '' : '</tspan>');
    })
    .join('');
}
