/** Turns the fields of a form into the text that they show. The engines drop a value, or print every choice. */
import { attribute, create, type Element, elementsOf, has, linesOf, type Page, replace, textOf } from './dom.ts';
import { isPrinted, type View } from './view.ts';

const BUTTON_LABELS: Partial<Record<string, string>> = { submit: 'Submit', reset: 'Reset' };

export function spellOutFields(page: Page, view: View): void {
  const blank = isPrinted(view) ? '_'.repeat(12) : '';
  for (const field of elementsOf(page, 'input', 'select', 'textarea', 'button')) {
    const type = attribute(field, 'type')?.toLowerCase() ?? 'text';
    if (field.tagName === 'button') replace(field, ' ', create('span', {}, ...field.childNodes), ' ');
    else if (type === 'image') field.tagName = 'img';
    else if (type === 'hidden') replace(field);
    else replace(field, ' ', ...linesOf(shownIn(field, type) || blank), ' ');
  }
}

function shownIn(field: Element, type: string): string {
  if (field.tagName === 'textarea') return textOf(field).trim();
  if (field.tagName === 'select')
    return chosenIn(field)
      .map((option) => attribute(option, 'label') || textOf(option).trim())
      .join(', ');
  if (type === 'checkbox' || type === 'radio') return has(field, 'checked') ? '☒' : '☐';
  const value = attribute(field, 'value') ?? BUTTON_LABELS[type] ?? '';
  return type === 'password' ? '•'.repeat(value.length) : value;
}

function chosenIn(list: Element): Element[] {
  const options = elementsOf(list, 'option');
  const chosen = options.filter((option) => has(option, 'selected'));
  if (has(list, 'multiple')) return chosen;
  if (chosen.length > 0 || Number(attribute(list, 'size')) > 1) return chosen.slice(-1);
  return options.filter((option) => !has(option, 'disabled')).slice(0, 1);
}
