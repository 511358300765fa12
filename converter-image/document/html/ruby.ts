import { create, elementsOf, type Page, replace, textOf } from './dom.ts';

/** Neither engine reads ruby, so a reading follows its word in brackets. Pandoc's `ruby.lua` knows the classes. */
export function bracketRuby(page: Page): void {
  for (const bracket of elementsOf(page, 'rp')) replace(bracket);
  for (const reading of elementsOf(page, 'rt')) {
    const text = textOf(reading).trim();
    replace(reading, text && create('span', { class: 'ruby-reading' }, `(${text})`));
  }
  for (const word of elementsOf(page, 'ruby'))
    replace(word, create('span', { class: 'ruby-word' }, ...word.childNodes));
}
