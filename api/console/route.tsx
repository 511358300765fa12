/** The page and its filters live after the `#`, so every view has an address that can be shared. */
import { useEffect, useState } from 'preact/hooks';

export type Params = Record<string, string | undefined>;

export interface Route {
  path: string;
  params: Params;
}

export function href(path: string, params: Params = {}): string {
  const given = Object.entries(params).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return `#/${path}${given.length > 0 ? `?${new URLSearchParams(given).toString()}` : ''}`;
}

export function go(path: string, params?: Params): void {
  location.hash = href(path, params);
}

/** This page with other parameters. A cursor belongs to its filters, so it is dropped unless it is given. */
export function hrefWith(changes: Params): string {
  const { path, params } = currentRoute();
  return href(path, { ...params, after: undefined, ...changes });
}

export function refine(changes: Params): void {
  location.hash = hrefWith(changes);
}

/** `after` holds the cursors of all the pages so far, with dots between them, so that there is a way back. */
export function cursorsIn({ after }: Params): string[] {
  return after ? after.split('.') : [];
}

export function cursorIn(params: Params): string | undefined {
  return cursorsIn(params).at(-1);
}

/** The page that shows what has this id, if its kind has one. */
export function hrefOfId(id: string): string | undefined {
  if (id.startsWith('cnv-')) return href(`conversions/${encodeURIComponent(id)}`);
  if (id.startsWith('pip-')) return href(`pipelines/${encodeURIComponent(id)}`);
  if (id.startsWith('blk-')) return href('conversions', { bulkId: id });
  return undefined;
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const update = (): void => setRoute(currentRoute());
    addEventListener('hashchange', update);
    update();
    return () => removeEventListener('hashchange', update);
  }, []);
  return route;
}

function currentRoute(): Route {
  const [path = '', search = ''] = location.hash.slice(2).split('?');
  return { path, params: Object.fromEntries(new URLSearchParams(search)) };
}
