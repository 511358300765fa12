import type { StyleOf } from './cascade.ts';
import { attribute, closest, elementsOf, has, type Page, setAttribute } from './dom.ts';
import type { View } from './view.ts';

const TYPES = Object.entries({
  a: /lower-(alpha|latin)/,
  A: /upper-(alpha|latin)/,
  i: /lower-roman/,
  I: /upper-roman/,
});

/** The engines count upwards, and Pandoc only from the `start` of a list and in the way of its `type`. */
export function keepListNumbers(page: Page, styleOf: StyleOf, view: View): void {
  for (const list of elementsOf(page, 'ol')) {
    const marker = styleOf(list)['list-style-type'] ?? styleOf(list)['list-style'] ?? '';
    for (const [type, names] of TYPES) if (names.test(marker)) setAttribute(list, 'type', type);
    if (marker === 'none') list.tagName = 'ul';
    const items = elementsOf(list, 'li').filter((item) => closest(item, 'ol', 'ul') === list);
    const values = items.map((item) => attribute(item, 'value'));
    if (values[0]) setAttribute(list, 'start', values[0]);
    const start = Number(attribute(list, 'start') ?? 1);
    const jumps = values.some((value, index) => value && Number(value) !== start + index);
    if (has(list, 'reversed') || (jumps && view.keepImageLinks)) {
      view.warn('appearance_changed', 'A list that counts down or skips numbers is numbered upwards, one by one.');
    }
  }
}
