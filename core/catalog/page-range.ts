/** Pages `first` to `last`, counted from 1. Without `last`, to the end. */
export interface Span {
  first: number;
  last?: number;
}

const MAX_LENGTH = 1000;
const SPAN = /^ *(\d{1,7}) *(?:(-) *(?:(\d{1,7}) *)?)?$/;

/** Reads a range like `1-3,7,10-`, or gives nothing if the text is not one. */
export function parsePageRange(text: string): Span[] | undefined {
  if (text.length > MAX_LENGTH) return undefined;
  const spans = text.split(',').map(parseSpan);
  return spans.every((span) => span !== undefined) ? spans : undefined;
}

function parseSpan(text: string): Span | undefined {
  const [, from, dash, to] = SPAN.exec(text) ?? [];
  const first = Number(from ?? 0);
  if (first < 1) return undefined;
  if (dash && !to) return { first };
  const last = Number(to ?? first);
  return last >= first ? { first, last } : undefined;
}

/** The pages in the order they were named, each once and less those past the end; nothing if none is left. */
export function selectPages(spans: Span[], pageCount: number): number[] | undefined {
  const pages = new Set<number>();
  for (const { first, last = pageCount } of spans) {
    for (let page = first; page <= Math.min(last, pageCount); page++) pages.add(page);
  }
  return pages.size > 0 ? [...pages] : undefined;
}

/** The shortest spans that give these pages in this order. */
export function spansOf(pages: number[]): Required<Span>[] {
  const spans: Required<Span>[] = [];
  for (const page of pages) {
    const open = spans.at(-1);
    if (open?.last === page - 1) open.last = page;
    else spans.push({ first: page, last: page });
  }
  return spans;
}
