import { cascade } from './cascade.ts';
import { closeElements, parsePage, serializePage } from './parse.ts';
import { translateSymbols } from './symbols.ts';

/** A browser gets the page as it is written, unless it leads on to another, or has symbol fonts, which none has here. */
export function pageForBrowser(source: string): string {
  if (!/["'=:]\s*(refresh|symbol|webdings|wingdings)\b/i.test(source)) return closeElements(source);
  const page = parsePage(source, true);
  translateSymbols(page, cascade(page, 'print'));
  return serializePage(page);
}
