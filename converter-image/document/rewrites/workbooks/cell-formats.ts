/** Adds cell formats to a workbook's styles. */
import type { Document, Element } from '@xmldom/xmldom';
import { type Colour, type Look, named } from './table-looks.ts';

const SIDES = ['left', 'right', 'top', 'bottom'] as const;

export class CellFormats {
  readonly #styles: Document;
  readonly #lists = new Map<string, Element[]>();

  constructor(styles: Document) {
    this.#styles = styles;
  }

  /** The index of a new format that is `own` over `look`: what a cell sets itself outranks its table's style. */
  add(own: number, look: Look): number {
    const format = this.#copy('cellXfs', own);
    const set = (part: string, list: string, element: Element): void => {
      format.setAttribute(`${part.toLowerCase()}Id`, String(this.#append(list, element)));
      format.setAttribute(`apply${part}`, '1');
    };
    const idOf = (part: string): number => Number(format.getAttribute(`${part}Id`));
    set('Font', 'fonts', this.#font(idOf('font'), look));
    set('Border', 'borders', this.#border(idOf('border'), look));
    if (look.fill && idOf('fill') === 0) set('Fill', 'fills', this.#fill(look.fill));
    return this.#append('cellXfs', format);
  }

  #font(id: number, { bold, ink }: Look): Element {
    const font = this.#copy('fonts', id);
    const [colour] = named(font, 'color');
    const isPlain = !colour || (colour.getAttribute('theme') === '1' && !colour.getAttribute('tint'));
    if (bold && named(font, 'b').length === 0) font.insertBefore(this.#create('b'), font.firstChild);
    if (ink && (isPlain || id === 0)) {
      if (colour) font.removeChild(colour);
      font.appendChild(this.#create('color', ink));
    }
    return font;
  }

  #border(id: number, look: Look): Element {
    const border = this.#copy('borders', id);
    for (const side of SIDES) {
      const [[own], line] = [named(border, side), look[side]];
      if (!line || own?.getAttribute('style')) continue;
      if (own) border.removeChild(own);
      border.appendChild(this.#create(side, { style: line.style }, this.#create('color', line.colour)));
    }
    return border;
  }

  #fill(colour: Colour): Element {
    return this.#create(
      'fill',
      {},
      this.#create('patternFill', { patternType: 'solid' }, this.#create('fgColor', colour)),
    );
  }

  #create(name: string, attributes: Record<string, string> = {}, child?: Element): Element {
    const element = this.#styles.createElementNS(this.#styles.documentElement?.namespaceURI ?? null, name);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    if (child) element.appendChild(child);
    return element;
  }

  #copy(list: string, index: number): Element {
    const members = this.#members(list);
    return (members[index] ?? members[0] ?? this.#create('xf')).cloneNode(true) as Element;
  }

  #append(list: string, element: Element): number {
    const members = this.#members(list);
    members[0]?.parentNode?.appendChild(element);
    return members.push(element) - 1;
  }

  #members(list: string): Element[] {
    const members = this.#lists.get(list) ?? [...(named(this.#styles, list)[0]?.children ?? [])];
    this.#lists.set(list, members);
    return members;
  }
}
