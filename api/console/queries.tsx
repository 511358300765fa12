/** Hooks that keep a page's data fresh. A hidden tab asks for nothing and holds no connection. */
import { createContext } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { call, type Data, listen, messageOf, type Name, type Variables } from './client.tsx';

/** The API tells of an absent server within 10 seconds. After this, the API itself is at fault. */
export const PATIENCE_MS = 12_000;
/** A slow answer may still come, but a dead connection never gives one. */
const GIVE_UP_MS = 60_000;
const LEAST_GAP_MS = 500;
const RECONNECT_MS = 2000;

export const CanMutate = createContext(false);

export interface Query<Result> {
  /** The last answer, which stays while a refresh fails. */
  data?: Result;
  error?: string;
  refresh: () => void;
}

export function useQuery<N extends Name>(name: N, variables: Variables<N>, everySeconds = 15): Query<Data<N>> {
  return usePolled(JSON.stringify([name, variables]), (signal) => call(name, variables, signal), everySeconds);
}

/** One request at a time: however many refreshes are asked for meanwhile, one follows. A new `key` starts afresh. */
export function usePolled<Result>(
  key: string,
  read: (signal: AbortSignal) => Promise<Result>,
  everySeconds: number,
): Query<Result> {
  const [state, setState] = useState<{ key: string; data?: Result; error?: string }>({ key });
  const wake = useRef(() => {});
  useWhileVisible(`${key} ${everySeconds}`, async (signal) => {
    const show = (news: { data?: Result; error?: string }): void =>
      setState((former) => ({ ...(former.key === key && former), key, ...news }));
    while (!signal.aborted) {
      const asked = new Promise<void>((resolve) => (wake.current = resolve));
      const began = performance.now();
      const overdue = setTimeout(() => show({ error: 'The API does not answer.' }), PATIENCE_MS);
      const news = await read(AbortSignal.any([signal, AbortSignal.timeout(GIVE_UP_MS)])).then(
        (data) => ({ data, error: undefined }),
        (error: unknown) => ({ error: messageOf(error) }),
      );
      clearTimeout(overdue);
      if (signal.aborted) return;
      show(news);
      // A costly answer is asked for less often.
      const pause = Math.max(everySeconds * 1000, news.error ? 0 : 10 * (performance.now() - began));
      await Promise.all([sleep(LEAST_GAP_MS), Promise.race([asked, sleep(pause)])]);
    }
  });
  return { ...(state.key === key && state), refresh: () => wake.current() };
}

/** Refreshes the query whenever a conversion may have changed. Gives whether both the stream and the query work. */
export function useChanges(variables: Variables<'Changes'>, query: Query<unknown>): boolean {
  const [isLive, setLive] = useState(false);
  useWhileVisible(JSON.stringify(variables), async (signal) => {
    const onNews = (): void => {
      setLive(true);
      query.refresh();
    };
    while (!signal.aborted) {
      // The query beside it reports what is wrong.
      await listen(variables, onNews, signal).catch(() => {});
      if (!signal.aborted) setLive(false);
      await sleep(RECONNECT_MS);
    }
  });
  return isLive && !query.error;
}

function useWhileVisible(key: string, run: (signal: AbortSignal) => Promise<void>): void {
  useEffect(() => {
    let running: AbortController | undefined;
    const update = (): void => {
      running?.abort();
      if (document.hidden) return;
      running = new AbortController();
      void run(running.signal);
    };
    update();
    document.addEventListener('visibilitychange', update);
    return () => {
      document.removeEventListener('visibilitychange', update);
      running?.abort();
    };
  }, [key]);
}

function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
