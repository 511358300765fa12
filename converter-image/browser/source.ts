/** The web page that stands for an input. */
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pageForBrowser, readPage } from '../document/html/index.ts';
import { readMail } from '../document/mail/index.ts';
import { pandoc } from '../document/pandoc.ts';
import { readText } from '../document/text.ts';
import type { Task } from '../engine.ts';

/** Markdown has no look of its own. */
const MARKDOWN_ON_PAPER = `<style>
@page { margin: 20mm }
body { max-width: none; margin: 0; padding: 0; font-size: 11pt; overflow-wrap: break-word }
h1, h2, h3, h4, h5, h6 { line-height: 1.25; break-after: avoid }
tr, img { break-inside: avoid }
th { background: #f3f3f3 }
pre { padding: 0.6em 0.8em; background: #f5f5f5 }
code { font-size: 0.9em }
blockquote { margin-inline: 0; padding-inline-start: 1em; border-inline-start: 3px solid #ccc }
math { font-family: 'DejaVu Math TeX Gyre', math }
</style>`;

export async function pageOf(task: Task): Promise<string> {
  if (task.source === 'html') return pageForBrowser(await readPage(task));
  return task.source === 'md' ? fromMarkdown(task) : (await readMail(task)).page;
}

async function fromMarkdown(task: Task): Promise<string> {
  const path = join(task.directory, 'text.md');
  await writeFile(path, await readText(task));
  const page = await readFile(await pandoc(task, { path, format: 'md' }, 'html'), 'utf8');
  return pageForBrowser(page.replace('</head>', `${MARKDOWN_ON_PAPER}</head>`));
}
