/** Finds the local files that a page needs, in its own folder and below. The service warns of any that it then misses. */
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, extname, join, relative, sep } from 'node:path';
import { unescape } from 'node:querystring';
import { pathToFileURL } from 'node:url';
import { declaredEncoding } from '../../converter-image/document/html/read.ts';
import { decodeText } from '../../converter-image/document/text.ts';
import { assetPath, MAX_ASSETS } from '../../core/catalog/assets.ts';
import { type Kind, type Links, linksOf } from './links.ts';
import { fold } from './names.ts';
import { sourceAt } from './stamps.ts';
import type { Source } from './task.ts';

/** A folder that stands for the page's, so that a link which climbs out of it can be told. */
const ROOT = '/.folder-of-the-page/';
/** The assets that may link to further ones. */
const KINDS: Partial<Record<string, Kind>> = { '.css': 'css', '.html': 'html', '.htm': 'html', '.svg': 'html' };

export function findAssets(page: string, kind: Kind): Map<string, Source> {
  const folder = dirname(page);
  const assets = new Map<string, Source>();
  const documents = [{ file: page, path: relative(folder, page), kind }];
  for (const document of documents) {
    for (const path of pathsIn(document.file, document.path, document.kind)) {
      const asset = assets.has(path) || assets.size >= MAX_ASSETS ? undefined : findBelow(folder, path);
      if (!asset || asset.path === join(page)) continue;
      assets.set(path, asset);
      const kind = KINDS[extname(path).toLowerCase()];
      if (kind) documents.push({ file: asset.path, path, kind });
    }
  }
  return assets;
}

/** The paths, from the page's folder, of what the document at `path` links to. */
function pathsIn(file: string, path: string, kind: Kind): string[] {
  const { addresses, base = '' } = linksIn(file, kind);
  const start = resolve(base, pathToFileURL(ROOT + path));
  return addresses.flatMap((address) => {
    const url = start && resolve(address, start);
    const target = url ? unescape(url.pathname) : '';
    return target.startsWith(ROOT) ? [assetPath(target.slice(ROOT.length))] : [];
  });
}

/** A document that cannot be read is left for the upload or the service to judge. */
function linksIn(file: string, kind: Kind): Links {
  try {
    const bytes = readFileSync(file);
    const declared = kind === 'html' ? declaredEncoding(bytes.toString('latin1', 0, 65_536)) : undefined;
    return linksOf(decodeText(bytes, declared), kind);
  } catch {
    return { addresses: [] };
  }
}

/** Gives nothing for an address with a scheme or a host. One that starts with a slash starts from the page's folder. */
function resolve(address: string, from: URL): URL | undefined {
  const text = address.trim().replaceAll('\\', '/');
  if (/^([a-z][a-z\d+.-]*:|\/\/)/i.test(text)) return undefined;
  return URL.parse(text.replace(/^\//, ROOT), from.href) ?? undefined;
}

/** A symbolic link may not lead out of the folder either. An empty file cannot be uploaded. */
function findBelow(folder: string, path: string): Source | undefined {
  try {
    const file = path.split('/').reduce(entryOf, folder);
    const isInside = relative(realpathSync(folder), realpathSync(file)).split(sep)[0] !== '..';
    const stats = statSync(file, { bigint: true });
    return isInside && !path.startsWith('../') && stats.isFile() && stats.size > 0 ? sourceAt(file, stats) : undefined;
  } catch {
    return undefined;
  }
}

/** A page that was made on Windows or a Mac may spell a name in another case than the disk does. */
function entryOf(folder: string, name: string): string {
  if (existsSync(join(folder, name))) return join(folder, name);
  return join(folder, readdirSync(folder).find((entry) => fold(entry) === fold(name)) ?? name);
}
