/** The files that a page links to, as a worker hands them to its engine. */
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { scratch } from './engine.ts';

/** Each width gives another picture, so that no writer takes two for one. */
export function picture(width) {
  return sharp({ create: { width, height: 20, channels: 3, background: 'teal' } })
    .png()
    .toBuffer();
}

/** Takes the content by path, and gives a task's `assets`. */
export async function assetsOf(t, contents) {
  const directory = await scratch(t);
  const assets = new Map();
  for (const [name, content] of Object.entries(contents)) {
    const path = join(directory, `asset-${assets.size}`);
    await writeFile(path, await content);
    assets.set(name, { path, name, mime: name.endsWith('.html') ? 'text/html' : 'application/octet-stream' });
  }
  return assets;
}
