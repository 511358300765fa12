/** From plain text, Markdown, web pages, e-mail and books. */
import { readFile } from 'node:fs/promises';
import type { FormatName } from '../../../core/catalog/formats.ts';
import { MAIL } from '../../../core/catalog/mail.ts';
import { embedLinked, isolatePage, Links, readPage, recodePage, withoutHidden } from '../html/index.ts';
import { saveAs } from '../office-formats.ts';
import { pandoc, type PandocFile } from '../pandoc.ts';
import { rewriteInput } from '../rewrites/index.ts';
import { readText } from '../text.ts';
import { isUnpaged, type Route, write } from './route.ts';

export function isMarkup(source: FormatName): boolean {
  return ['txt', 'md', 'html', 'epub', ...MAIL].includes(source);
}

export async function fromMarkup(route: Route): Promise<string> {
  const { task } = route;
  if (task.source === 'txt' || task.source === 'md') return fromText(route, task.source);
  if (task.source === 'html') return fromHtml(route);
  if (MAIL.includes(task.source)) return fromMail(route);
  const path = await rewriteInput(task);
  task.progress(0);
  return throughPandoc(route, { path, format: 'epub' });
}

async function fromText(route: Route, format: 'txt' | 'md'): Promise<string> {
  const { office, task, target } = route;
  const path = await write(task, format, await readText(task));
  task.progress(0);
  if (target === format) return path;
  const links = format === 'md' ? new Links(task) : undefined;
  if (format === 'md' && target === 'html') {
    // The HTML inside the Markdown comes through as it is written.
    const page = withoutHidden(await readFile(await pandoc(task, { path, format }, target), 'utf8'));
    return write(task, 'html', await embedLinked(page, { target, warn: task.warn.bind(task), links }));
  }
  if (format === 'md' || isUnpaged(target)) return throughPandoc(route, { path, format, links });
  return saveAs(office, task, { path, format }, target);
}

async function fromHtml(route: Route): Promise<string> {
  const { task, target } = route;
  const page = await readPage(task);
  task.progress(0);
  const links = new Links(task);
  const source = await embedLinked(page, { target, warn: task.warn.bind(task), links });
  if (target === 'html') return write(task, 'html', recodePage(source, task.preserveMetadata));
  return fromPage(route, source, links);
}

async function fromMail(route: Route): Promise<string> {
  const { office, task, target } = route;
  const { readMail } = await import('../mail/index.ts');
  const { page, text } = await readMail(task);
  task.progress(0);
  if (target === 'html') return write(task, 'html', page);
  if (text === undefined) return fromPage(route, page);
  const path = await write(task, 'txt', text);
  return target === 'txt' ? path : saveAs(office, task, { path, format: 'txt' }, target);
}

async function fromPage(route: Route, source: string, links?: Links): Promise<string> {
  const { office, task, target } = route;
  const view = { target, warn: task.warn.bind(task), keepImageLinks: isUnpaged(target), links };
  const path = await write(task, 'html', isolatePage(source, task.preserveMetadata, view));
  const file = { path, format: 'html', links } as const;
  return isUnpaged(target) ? throughPandoc(route, file) : saveAs(office, task, file, target);
}

async function throughPandoc({ office, task, target }: Route, file: PandocFile): Promise<string> {
  if (isUnpaged(target)) return pandoc(task, file, target);
  const path = await pandoc(task, file, 'docx');
  if (target === 'docx') return path;
  const mended = await rewriteInput({ ...task, input: path, source: 'docx' });
  return saveAs(office, task, { path: mended, format: 'docx' }, target);
}
