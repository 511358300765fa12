/** How single values are shown. Users' text stands in `bdi`, so that it cannot reorder what is around it. */
import type { ComponentChildren, VNode } from 'preact';
import { SENDING_TONES, STEP_TONES, type Tone } from '../choices.tsx';
import { counted, moment, words } from '../format.tsx';
import type { ExportedFragment, StepStatus } from '../operations.generated.ts';
import { href, hrefOfId } from '../route.tsx';
import { Notice } from './page.tsx';

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Status({ status }: { status: StepStatus }): VNode {
  return <Badge tone={STEP_TONES[status]}>{words(status)}</Badge>;
}

export function Time({ at }: { at: string }): VNode {
  return (
    <time dateTime={at} title={at}>
      {moment(at, '2-digit')}
    </time>
  );
}

export function Warnings({ warnings }: { warnings: { code: string; message: string }[] }): VNode {
  return (
    <>
      {warnings.map(({ code, message }, at) => (
        <Notice key={at} tone="waiting">
          <code>{code}</code> <bdi>{message}</bdi>
        </Notice>
      ))}
    </>
  );
}

/** Where an export or a delivery stands. */
export function Sending({ status, tries, error, nextTryAt }: ExportedFragment): VNode {
  return (
    <>
      <Badge tone={SENDING_TONES[status]}>{words(status)}</Badge>{' '}
      <span class="muted">{counted(tries, 'try', 'tries')}</span>
      {error && <small class="prose">{error}</small>}
      {nextTryAt && (
        <small>
          Next try: <Time at={nextTryAt} />
        </small>
      )}
    </>
  );
}

/** Names need not be unique, so the end of the id stands beside each. */
export function AccountLink({ id, account }: { id: string; account: { name: string } | null }): VNode {
  return (
    <span class="named" title={id}>
      {account ? (
        <a href={href(`accounts/${id}`)}>
          <bdi>{account.name}</bdi>
        </a>
      ) : (
        <span class="muted">Erased account</span>
      )}
      <code class="muted">{id.slice(-5)}</code>
    </span>
  );
}

export function KeyName({ name, prefix }: { name: string; prefix: string }): VNode {
  return (
    <span class="named">
      <bdi>{name}</bdi> <code class="muted">{prefix}…</code>
    </span>
  );
}

export function IdLink({ id }: { id: string }): VNode {
  const link = hrefOfId(id);
  const code = <code>{id}</code>;
  return link ? <a href={link}>{code}</a> : code;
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
