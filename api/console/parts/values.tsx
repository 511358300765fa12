/** How single values are shown. Users' text stands in `bdi`, so that it cannot reorder what is around it. */
import type { ComponentChildren, VNode } from 'preact';
import { STATUS_TONES, type Tone } from '../choices.tsx';
import { moment, words } from '../format.tsx';
import type { ConversionStatus } from '../operations.generated.ts';
import { href } from '../route.tsx';

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Status({ status }: { status: ConversionStatus }): VNode {
  return <Badge tone={STATUS_TONES[status]}>{words(status)}</Badge>;
}

export function Time({ at }: { at: string }): VNode {
  return (
    <time dateTime={at} title={at}>
      {moment(at, '2-digit')}
    </time>
  );
}

export function AccountLink({ id, account }: { id: string; account: { name: string } | null }): VNode {
  if (!account)
    return (
      <span class="muted" title={id}>
        Erased account
      </span>
    );
  return (
    <a href={href(`accounts/${id}`)}>
      <bdi>{account.name}</bdi>
    </a>
  );
}

export function ConversionLink({ id }: { id: string }): VNode {
  return (
    <a href={href(`conversions/${id}`)}>
      <code>{id}</code>
    </a>
  );
}

export function Figure(props: { label: string; value: string; note?: string; link?: string }): VNode {
  const Box = props.link ? 'a' : 'div';
  return (
    <Box class="figure" href={props.link}>
      <span>{props.label}</span>
      <strong>{props.value}</strong>
      <small>{props.note}</small>
    </Box>
  );
}

/** Facts without a value are left out. */
export function Facts({ facts }: { facts: Record<string, ComponentChildren> }): VNode {
  const given = Object.entries(facts).filter(([, value]) => value);
  return (
    <dl class="facts">
      {given.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function pairs(values: Record<string, unknown>): string {
  const textOf = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
  const shown = (value: unknown): string => [value].flat().map(textOf).join(' ') || 'none';
  return Object.entries(values)
    .map(([key, value]) => `${key}: ${shown(value)}`)
    .join(', ');
}
