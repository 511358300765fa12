/** How Excel's table styles look. A file only names a built-in one, and spells out only its own. */
import type { Document, Element } from '@xmldom/xmldom';

/** The attributes of a colour's element. */
export type Colour = Record<string, string>;
export type Side = 'left' | 'right' | 'top' | 'bottom';

export interface Line {
  style: string;
  colour: Colour;
}

export interface Look extends Partial<Record<Side | 'horizontal' | 'vertical', Line>> {
  fill?: Colour;
  ink?: Colour;
  bold?: boolean;
}

/** By the names that files give the parts of a table, such as `headerRow`. */
export type TableStyle = Record<string, Look | undefined>;

const THEME = { white: 0, black: 1, firstAccent: 4 };
const themed = (theme: number, tint = 0): Colour => ({ theme: String(theme), tint: String(tint) });
const [WHITE, BLACK, GREY] = [themed(THEME.white), themed(THEME.black), themed(THEME.white, -0.15)];
const line = (colour: Colour, style = 'thin'): Line => ({ style, colour });
const box = (edge: Line): Look => ({ left: edge, right: edge, top: edge, bottom: edge });
const grid = (edge: Line): Look => ({ ...box(edge), horizontal: edge, vertical: edge });
const solid = (fill: Colour): Look => ({ fill, ink: WHITE, bold: true });
const BOLD: Look = { bold: true };

interface Family {
  whole: Look;
  header: Look;
  stripe: Look;
  total?: Look;
  column?: Look;
}

/** Each family has seven styles: one in black, and one for each accent of the theme. `tone` lightens or darkens that. */
const FAMILIES: Record<string, ((tone: (tint?: number) => Colour) => Family)[]> = {
  Light: [
    (tone) => ({
      whole: { ink: tone(-0.25), top: line(tone()), bottom: line(tone()) },
      header: { ...BOLD, bottom: line(tone()) },
      stripe: { fill: tone(0.8) },
    }),
    (tone) => ({ whole: box(line(tone())), header: solid(tone()), stripe: box(line(tone())) }),
    (tone) => ({
      whole: grid(line(tone())),
      header: { ...BOLD, bottom: line(tone(), 'medium') },
      stripe: { fill: tone(0.8) },
    }),
  ],
  Medium: [
    (tone) => ({
      whole: { ...box(line(tone(0.4))), horizontal: line(tone(0.4)) },
      header: solid(tone()),
      stripe: { fill: tone(0.8) },
    }),
    (tone) => ({
      whole: { ...grid(line(WHITE)), fill: tone(0.8) },
      header: solid(tone()),
      stripe: { fill: tone(0.6) },
      total: solid(tone()),
      column: solid(tone()),
    }),
    (tone) => ({
      whole: { top: line(BLACK, 'medium'), bottom: line(BLACK, 'medium') },
      header: { ...solid(tone()), bottom: line(BLACK, 'medium') },
      stripe: { fill: GREY },
      column: solid(tone()),
    }),
    (tone) => ({ whole: { ...grid(line(tone(0.4))), fill: tone(0.8) }, header: BOLD, stripe: { fill: tone(0.6) } }),
  ],
  Dark: [
    (tone) => ({
      whole: { fill: tone(), ink: WHITE },
      header: { ...solid(BLACK), bottom: line(WHITE, 'medium') },
      stripe: { fill: tone(-0.25) },
      total: solid(tone(-0.5)),
      column: solid(tone(-0.25)),
    }),
  ],
};

export function builtInStyle(name: string): TableStyle | undefined {
  const [, weight = '', number] = /^TableStyle(Light|Medium|Dark)(\d+)$/.exec(name) ?? [];
  const index = Number(number) - 1;
  const isTwoTone = weight === 'Dark' && index >= 7 && index < 11;
  const accent = isTwoTone ? Math.max(0, 2 * (index - 7) - 1) : index % 7;
  const theme = accent === 0 ? THEME.black : THEME.firstAccent + accent - 1;
  // Black cannot be darkened, so the dark style in black starts from grey.
  const tone = (tint = 0): Colour => themed(theme, name === 'TableStyleDark1' ? tint + 0.5 : tint);
  const family = isTwoTone
    ? { whole: { fill: tone(0.8) }, header: solid(accent ? themed(theme + 1) : BLACK), stripe: { fill: tone(0.6) } }
    : FAMILIES[weight]?.[Math.floor(index / 7)]?.(tone);
  if (!family) return undefined;
  const { whole, header, stripe, total = { ...BOLD, top: line(tone(), 'double') }, column = BOLD }: Family = family;
  const stripes = { firstRowStripe: stripe, firstColumnStripe: stripe };
  return { wholeTable: whole, headerRow: header, totalRow: total, firstColumn: column, lastColumn: column, ...stripes };
}

export function ownStyle(styles: Document, name: string): TableStyle | undefined {
  const style = named(styles, 'tableStyle').find((candidate) => candidate.getAttribute('name') === name);
  if (!style) return undefined;
  const formats = named(styles, 'dxf');
  return Object.fromEntries(
    named(style, 'tableStyleElement').map((part) => {
      const format = formats[Number(part.getAttribute('dxfId') ?? -1)];
      return [part.getAttribute('type') ?? '', format && lookOf(format)];
    }),
  );
}

function lookOf(format: Element): Look {
  const [font] = named(format, 'font');
  const look: Look = {
    fill: colourIn(format, 'bgColor') ?? colourIn(format, 'fgColor'),
    ink: font && colourIn(font, 'color'),
    bold: named(format, 'b').some((bold) => !['0', 'false'].includes(bold.getAttribute('val') ?? '')),
  };
  for (const side of ['left', 'right', 'top', 'bottom', 'horizontal', 'vertical'] as const) {
    const [edge] = named(format, side);
    const style = edge?.getAttribute('style');
    if (edge && style) look[side] = line(colourIn(edge, 'color') ?? BLACK, style);
  }
  return look;
}

function colourIn(parent: Element, name: string): Colour | undefined {
  const [colour] = named(parent, name);
  return colour && Object.fromEntries([...colour.attributes].map((entry) => [entry.name, entry.value]));
}

export function named(parent: Document | Element, localName: string): Element[] {
  return [...parent.getElementsByTagNameNS('*', localName)];
}
