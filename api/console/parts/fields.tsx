import type { ComponentChildren, VNode } from 'preact';
import { words } from '../format.tsx';
import { type Params, refine } from '../route.tsx';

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

/** A parameter that came by a link, with the way to drop it. */
export function Chip({ label, name, value }: { label: string; name: string; value?: string }): VNode | null {
  if (!value) return null;
  return (
    <button class="chip" aria-label={`Remove the filter ${label}`} onClick={() => refine({ [name]: undefined })}>
      {label} <code>{value}</code> ×
    </button>
  );
}

export function Search(props: { label: string; value?: string; onSearch: (text: string) => void }): VNode {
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
        name="search"
        aria-label={props.label}
        placeholder={props.label}
        defaultValue={props.value}
        aria-keyshortcuts="/"
      />
    </form>
  );
}

export function textIn(form: FormData, name: string): string {
  const value = form.get(name);
  return typeof value === 'string' ? value.trim() : '';
}
