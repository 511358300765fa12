import { attribute, closest, elementsOf, has, type Page, setAttribute } from './dom.ts';
import type { View } from './view.ts';

/** The engines count upwards, and Pandoc only from the `start` of a list. */
export function keepListNumbers(page: Page, view: View): void {
  for (const list of elementsOf(page, 'ol')) {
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
