/** What the links of a page lead to: its assets, and with `fetch_links` whatever the gateway fetches. */
import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { unescape } from 'node:querystring';
import { fileTypeFromBuffer } from 'file-type';
import pLimit from 'p-limit';
import { assetPath } from '../../../core/catalog/assets.ts';
import type { LinkedFile, Missing, Task } from '../../engine.ts';
import type { Resource } from './resources.ts';

const ORIGIN = 'http://page.invalid';
const FOLDERS = Array.from({ length: 12 }, (_, index) => `~${index}~`);
const PAGE = '~page~';
/**
 * Where every page stands, as no worker learns an imported page's own address. It is a web address, as a page at a
 * `file:` address may read other files. It lies deep, so that `a.png`, `../a.png` and `/a.png` stay three links.
 */
export const ADDRESS = `${ORIGIN}/${FOLDERS.join('/')}/${PAGE}`;

const FETCHES_AT_ONCE = 6;
/** A file reaches the browser in one message, and Pandoc in one string. */
const MAX_FILE_BYTES = 50e6;
const WEB_PICTURE = /^image\/(a?png|jpeg|gif|webp|avif|bmp|x-icon)$/;
const TEXT_TYPES: Partial<Record<Kind, string>> = { stylesheets: 'text/css', scripts: 'text/javascript' };

export type Kind = 'images' | 'stylesheets' | 'fonts' | 'scripts' | 'files';

export class Links {
  /** False if the page has no assets and may fetch nothing. */
  readonly leadAnywhere: boolean;
  readonly #task: Pick<Task, 'assets' | 'fetchLink'>;
  readonly #inTurn = pLimit(FETCHES_AT_ONCE);
  readonly #fetched = new Map<string, Promise<LinkedFile | Missing>>();
  readonly #reasons = new Map<string, string>();

  constructor(task: Pick<Task, 'assets' | 'fetchLink'>) {
    this.#task = task;
    this.leadAnywhere = Boolean(task.assets?.size || task.fetchLink);
  }

  /** Finds what `link` means inside the file at `base`. Stylesheets and scripts come in UTF-8. */
  async find(kind: Kind, link: string, base = ADDRESS): Promise<Resource | undefined> {
    const url = URL.parse(link, base);
    if (!url || !/^https?:$/.test(url.protocol) || /^\s*(#|$)/.test(link)) return undefined;
    url.hash = '';
    const file = this.#assetAt(url) ?? (await this.#fetch(url));
    const found = file && ('reason' in file ? file : await read(kind, file, url));
    if (!found || !('reason' in found)) return found;
    this.#reasons.set(unescape(link.trim()), found.reason);
    return undefined;
  }

  /** Why a link that is there, or was fetched, is of no use. */
  reasonAgainst(link: string): string | undefined {
    return this.#reasons.get(unescape(link.trim()));
  }

  /** What the page's owner can do about a link that the output lacks. */
  adviceOn(link: string): string {
    const url = URL.parse(link, ADDRESS);
    const reason = this.reasonAgainst(link);
    if (reason || !url || !/^https?:$/.test(url.protocol)) return reason ?? 'Embed them in the file.';
    if (this.#task.fetchLink || this.#assetAt(url)) return 'This output cannot show them.';
    return url.origin === ORIGIN ? 'Send them as assets.' : 'Set fetch_links to have them fetched.';
  }

  /** A page that was written on Windows or macOS may spell a name in another case than its file. */
  #assetAt(url: URL): LinkedFile | undefined {
    const { assets = new Map<string, LinkedFile>() } = this.#task;
    if (url.origin !== ORIGIN) return undefined;
    const written = linkTo(url.href).replaceAll(/^\/|\?.*/gs, '');
    const path = assetPath(unescape(written));
    const alike = assets.keys().find((name) => name.toLowerCase() === path.toLowerCase());
    return assets.get(path) ?? assets.get(written) ?? assets.get(alike ?? path);
  }

  async #fetch({ href }: URL): Promise<LinkedFile | Missing | undefined> {
    const { fetchLink } = this.#task;
    if (!fetchLink) return undefined;
    const fetching = this.#fetched.get(href) ?? this.#inTurn(fetchLink, linkTo(href));
    this.#fetched.set(href, fetching);
    const file = await fetching;
    if ('movedTo' in file && file.movedTo) this.#fetched.set(file.movedTo, fetching);
    return file;
  }
}

/** The link that leads from the page to an address: relative, from the root, or whole. */
export function linkTo(address: string): string {
  const url = URL.parse(address);
  if (url?.origin !== ORIGIN) return address;
  if (ORIGIN + url.pathname === ADDRESS) return url.search;
  const parts = url.pathname.slice(1).split('/');
  const parting = FOLDERS.findIndex((folder, index) => parts[index] !== folder);
  const shared = parting < 0 ? FOLDERS.length : parting;
  const path = (shared === 0 ? '/' : '../'.repeat(FOLDERS.length - shared)) + parts.slice(shared).join('/');
  // `a:b.png` would read as a whole address, and nothing at all as the page.
  return (/^([^/]*:|$)/.test(path) ? `./${path}` : path) + url.search;
}

async function read(kind: Kind, { path, mime, movedTo }: LinkedFile, url: URL): Promise<Resource | Missing> {
  if ((await stat(path)).size > MAX_FILE_BYTES) return { reason: `They are larger than ${MAX_FILE_BYTES / 1e6} MB.` };
  const file = { address: movedTo ?? url.href, bytes: await readFile(path) };
  if (kind === 'images') {
    const type = await pictureType(file.bytes);
    return type ? { ...file, type } : { reason: 'They are no pictures that a web page can show.' };
  }
  if (kind !== 'files' && /^\s*<(!doctype|html)/i.test(file.bytes.toString('utf8', 0, 200)))
    return { reason: 'A web page came in their place.' };
  const type = TEXT_TYPES[kind];
  return type ? { ...file, type, bytes: Buffer.from(decode(file.bytes, mime)) } : { ...file, type: mime };
}

async function pictureType(bytes: Buffer): Promise<string | undefined> {
  const { mime = '' } = (await fileTypeFromBuffer(bytes)) ?? {};
  if (WEB_PICTURE.test(mime)) return mime;
  const start = decode(bytes.subarray(0, 65_536), '');
  return /^\s*</.test(start) && /<(svg|html)\b/i.exec(start)?.[1] === 'svg' ? 'image/svg+xml' : undefined;
}

function decode(bytes: Buffer, mime: string): string {
  const marked = { fffe: 'utf-16le', feff: 'utf-16be', efbb: 'utf-8' }[bytes.toString('hex', 0, 2)];
  const declared = /charset[= ]"?([\w-]+)/i.exec(`${mime} ${bytes.toString('latin1', 0, 50)}`)?.[1];
  try {
    return new TextDecoder(marked ?? (isUtf8(bytes) ? 'utf-8' : (declared ?? 'windows-1252'))).decode(bytes);
  } catch {
    return bytes.toString('latin1');
  }
}
