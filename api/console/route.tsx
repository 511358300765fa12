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
