/** A drawing as a tree. Entities stay as they are written, since the file may declare its own, and librsvg reads those. */
import { DomUtils, ElementType, parseDocument } from 'htmlparser2';

export type Drawing = ReturnType<typeof parseDocument>;
export type Node = Drawing['children'][number];
export type Element = ReturnType<typeof DomUtils.findAll>[number];

const AS_WRITTEN = { xmlMode: true, decodeEntities: false };

export function parseDrawing(text: string): Drawing {
  return parseDocument(text, AS_WRITTEN);
}

export function writeDrawing(node: Drawing | Element): string {
  return DomUtils.getOuterHTML(node, AS_WRITTEN);
}

export function isElement(node: Node | Drawing | null): node is Element {
  return node?.type === ElementType.Tag;
}

export function nameOf({ name }: Element): string {
  return name.slice(name.indexOf(':') + 1);
}

export function elementsIn(parent: Drawing | Element, ...names: string[]): Element[] {
  return DomUtils.findAll((element) => names.includes(nameOf(element)), parent.children);
}

/** The element and its ancestors, the nearest first. */
export function lineageOf(element: Element): Element[] {
  return [element, ...(isElement(element.parent) ? lineageOf(element.parent) : [])];
}

/** The name of the attribute that holds an element's address: `href`, or else `xlink:href` under any prefix. */
export function addressKeyOf({ attribs }: Element): string {
  return 'href' in attribs ? 'href' : (Object.keys(attribs).find((key) => key.endsWith(':href')) ?? 'href');
}

export function addressOf(element: Element): string {
  return unescaped(element.attribs[addressKeyOf(element)] ?? '').trim();
}

export function unescaped(text: string): string {
  return text.includes('&') ? DomUtils.textContent(parseDocument(text, { xmlMode: true })) : text;
}

export function escaped(text: string): string {
  return text.replaceAll(/[&<"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

export function styleSheetsOf(drawing: Drawing): string[] {
  const textOf = (node: Node): string =>
    node.type === ElementType.Text ? unescaped(node.data) : DomUtils.textContent(node);
  return elementsIn(drawing, 'style').map(({ children }) => children.map(textOf).join(''));
}
