import { readFileSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { serialize } from 'parse5';
import { elementsOf } from './dom.ts';
import { parsePage } from './parse.ts';

/** LibreOffice saves a sheet's pictures and charts beside its page. This brings them into it. */
export function embedPictures(source: string, directory: string, preserveMetadata: boolean): string {
  const page = parsePage(source, preserveMetadata);
  for (const image of elementsOf(page, 'img')) {
    const src = image.attrs.find(({ name }) => name === 'src');
    if (!src || !/^saved_html_\w+\.\w+$/.test(basename(src.value))) continue;
    const type = extname(src.value).slice(1).replace('jpg', 'jpeg').replace('svg', 'svg+xml');
    src.value = `data:image/${type};base64,${readFileSync(join(directory, basename(src.value)), 'base64')}`;
  }
  return serialize(page);
}
