/** Pages that Cairo drew, for Poppler or librsvg, as forms that another page can show. They are fit for PDF/A. */
import { type Dictionary, type Editor, isDictionary } from './editor.ts';

/** Gives a reference to a form for each page of the file. */
export async function adoptAsForms(editor: Editor, path: string): Promise<string[]> {
  const forms = (await editor.adopt(path)).map((page) => {
    const entries = {
      '/Type': '/XObject',
      '/Subtype': '/Form',
      '/BBox': page['/MediaBox'],
      '/Resources': page['/Resources'],
    };
    Object.assign(editor.dictionary(page['/Contents']), entries);
    return page['/Contents'] as string;
  });
  for (const value of editor.reach(forms)) if (isDictionary(value)) mend(value);
  return forms;
}

/** Cairo embeds every font and writes plain RGB. Only in these two habits does it stray from PDF/A. */
function mend(entries: Dictionary): void {
  delete entries['/Interpolate'];
  if (entries['/Subtype'] === '/CIDFontType2') entries['/CIDToGIDMap'] ??= '/Identity';
}
