/** Hooks that keep a page's data fresh. A hidden tab asks for nothing and holds no connection. */
import { createContext } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { call, type Data, listen, messageOf, type Name, type Variables } from './client.tsx';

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
    while (!signal.aborted) {
      const asked = new Promise<void>((resolve) => (wake.current = resolve));
      const began = performance.now();
      const news = await read(signal).then(
        (data) => ({ data, error: undefined }),
        (error: unknown) => ({ error: messageOf(error) }),
      );
      if (signal.aborted) return;
      setState((former) => ({ ...(former.key === key && former), key, ...news }));
      // A costly answer is asked for less often.
      const pause = Math.max(everySeconds * 1000, news.error ? 0 : 10 * (performance.now() - began));
      await Promise.all([sleep(LEAST_GAP_MS), Promise.race([asked, sleep(pause)])]);
    }
  });
  return { ...(state.key === key && state), refresh: () => wake.current() };
}

/** Calls `onChange` whenever a conversion may have changed. Gives whether the stream is open. */
export function useChanges(variables: Variables<'Changes'>, onChange: () => void): boolean {
  const [isLive, setLive] = useState(false);
  useWhileVisible(JSON.stringify(variables), async (signal) => {
    const onNews = (): void => {
      setLive(true);
      onChange();
    };
    while (!signal.aborted) {
      // The query beside it reports what is wrong.
      await listen(variables, onNews, signal).catch(() => {});
      if (!signal.aborted) setLive(false);
      await sleep(RECONNECT_MS);
    }
  });
  return isLive;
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
