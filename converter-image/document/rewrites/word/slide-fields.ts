/** Keeps the stored dates and file names on the slides of a pptx. */
import type { Task } from '../../../engine.ts';
import type { Parts } from '../parts.ts';
import { isEditable } from './field-rules.ts';

const FIELD = /<a:fld\s[^>]*\btype="(datetime|file|author)[^>]*(?<!\/)>(.*?)<\/a:fld>/gs;
/** A field may repeat the properties of its paragraph, which a run may not. */
const PARAGRAPH_PROPERTIES = /<a:pPr\b[^>]*\/>|<a:pPr\b.*?<\/a:pPr>/s;

export async function keepSlideResults(parts: Parts, { target }: Task): Promise<void> {
  for (const name of parts.names(/^ppt\/slide(s|Layouts|Masters)\/[^/]*\.xml$/)) {
    const xml = String(await parts.read(name));
    const kept = xml.replaceAll(FIELD, (field, type: string, inside: string) => {
      // The date of a master is only a pattern for its slides, and a deck that is edited wants its dates alive.
      const isLive = !name.includes('/slides/') || isEditable(target) || !/<a:t>[^<]/.test(inside);
      return type === 'datetime' && isLive ? field : `<a:r>${inside.replace(PARAGRAPH_PROPERTIES, '')}</a:r>`;
    });
    if (kept !== xml) parts.write(name, kept);
  }
}
