import type { ComponentChildren, RefObject, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { words } from '../format.tsx';
import { hrefWith, type Params, refine } from '../route.tsx';

export function Field({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

/** A list that sets one parameter of the address. */
export function Filter(props: { label: string; name: string; values: string[]; params: Params }): VNode {
  const { label, name, values, params } = props;
  return (
    <select
      aria-label={label}
      value={params[name] ?? ''}
      onChange={(event) => refine({ [name]: event.currentTarget.value })}
    >
      <option value="">Any {label.toLowerCase()}</option>
      {values.map((value) => (
        <option key={value} value={value}>
          {words(value)}
        </option>
      ))}
    </select>
  );
}

/** The same for a few values, of which one is always chosen. */
export function Segments(props: { label: string; name: string; values: string[]; chosen: string }): VNode {
  return (
    <nav class="segments" aria-label={props.label}>
      {props.values.map((value) => (
        <a key={value} href={hrefWith({ [props.name]: value })} aria-current={value === props.chosen}>
          {words(value)}
        </a>
      ))}
    </nav>
  );
}

/** A parameter that came by a link, with the way to drop it. */
export function Chip({ label, name, value }: { label: string; name: string; value?: string }): VNode | null {
  if (!value) return null;
  return (
    <button class="chip" aria-label={`Remove the filter ${label}`} onClick={() => refine({ [name]: undefined })}>
      {label} <code>{value}</code> ×
    </button>
  );
}

export function Search(props: { label: string; params: Params; onSearch: (text: string) => void }): VNode {
  return (
    <form
      role="search"
      onSubmit={(event) => {
        event.preventDefault();
        props.onSearch(textIn(new FormData(event.currentTarget), 'search'));
      }}
    >
      <input
        type="search"
        autocomplete="off"
        name="search"
        aria-label={props.label}
        placeholder={props.label}
        ref={useInForce(props.params, props.params.search)}
        aria-keyshortcuts="/"
      />
    </form>
  );
}

/** The field is in local time and the address in UTC, so that a shared link means the same everywhere. */
export function TimeFilter({ label, name, params }: { label: string; name: string; params: Params }): VNode {
  const date = new Date(params[name] ?? '');
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16);
  return (
    <label class="inline">
      {label}
      <input
        type="datetime-local"
        autocomplete="off"
        ref={useInForce(params, local)}
        onChange={(event) => refine({ [name]: new Date(event.currentTarget.value).toJSON() })}
      />
    </label>
  );
}

/** Whenever the address changes, the field shows the filter in force. Until then it keeps what is being typed. */
function useInForce(params: Params, value = ''): RefObject<HTMLInputElement | null> {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    const input = field.current;
    // A time that is half typed reads as empty, and writing to it would wipe it.
    if (input && (input.value !== value || input !== document.activeElement)) input.value = value;
  }, [params]);
  return field;
}

export function textIn(form: FormData, name: string): string {
  const value = form.get(name);
  return typeof value === 'string' ? value.trim() : '';
}
