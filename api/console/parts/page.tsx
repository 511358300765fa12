/** The frame of a page, and its loading, empty and error states. */
import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Tone } from '../choices.tsx';
import type { Query } from '../queries.tsx';

interface Titled {
  title: string;
  children?: ComponentChildren;
}

export function Heading({ title, children }: Titled): VNode {
  useEffect(() => {
    document.title = `${title} · Remold`;
  }, [title]);
  return (
    <header class="heading">
      <h1>
        <bdi>{title}</bdi>
      </h1>
      <div class="row">{children}</div>
    </header>
  );
}

export function Card({ title, aside, children }: Titled & { aside?: ComponentChildren }): VNode {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

export function Empty({ title, children }: Titled): VNode {
  return (
    <div class="empty">
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}

export function Notice(props: { tone: Tone; action?: ComponentChildren; children: ComponentChildren }): VNode {
  return (
    <div class={`notice ${props.tone}`} role={props.tone === 'bad' ? 'alert' : 'note'}>
      <span>{props.children}</span>
      {props.action}
    </div>
  );
}

export function Loaded<Result>(props: { query: Query<Result>; children: (data: Result) => ComponentChildren }): VNode {
  const { data, error, refresh } = props.query;
  return (
    <>
      {error && (
        <Notice tone="bad" action={<button onClick={refresh}>Try again</button>}>
          {error} {data && 'What you see may be out of date.'}
        </Notice>
      )}
      {data
        ? props.children(data)
        : !error && (
            <p class="loading" role="status">
              Loading…
            </p>
          )}
    </>
  );
}

export function Live({ isLive }: { isLive: boolean }): VNode {
  return (
    <span class={`live ${isLive ? 'good' : 'waiting'}`} role="status">
      {isLive ? 'Live' : 'Not live'}
    </span>
  );
}
