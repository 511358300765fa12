import type { ComponentChildren, VNode } from 'preact';
import { STATUS_TONES, type Tone } from '../choices.tsx';
import { call } from '../client.tsx';
import { bytes, counted, duration, span, words } from '../format.tsx';
import type { AttemptOutcome, DetailFragment, FactsFragment } from '../operations.generated.ts';
import { Action, FormAction } from '../parts/actions.tsx';
import { Card, Empty, Heading, Live, Loaded } from '../parts/page.tsx';
import { AccountLink, Facts, IdLink, pairs, Sending, Status, Time, Warnings } from '../parts/values.tsx';
import { useChanges, useQuery } from '../queries.tsx';
import { go, href } from '../route.tsx';

const OUTCOME_TONES: Record<AttemptOutcome, Tone> = {
  COMPLETED: 'good',
  FAILED: 'bad',
  CANCELLED: 'plain',
  LOST: 'waiting',
};

/** Why an attempt that ended so may have no log. */
const NO_LOG: Record<AttemptOutcome, string> = {
  COMPLETED: 'The engine printed nothing.',
  FAILED: 'The engine printed nothing, or its worker was stopped before it could report.',
  CANCELLED: 'A cancelled worker does not report.',
  LOST: 'Its worker went away before it could report.',
};

export function Conversion({ id }: { id: string }): VNode {
  const query = useQuery('Conversion', { id });
  const isLive = useChanges({ id }, query);
  const conversion = query.data?.conversion;
  return (
    <>
      <Heading title={conversion?.input.name ?? 'Conversion'}>
        {conversion && !conversion.finishedAt && <Live isLive={isLive} />}
        {conversion && <Status status={conversion.status} />}
        {conversion && <Actions {...conversion} onDone={query.refresh} />}
      </Heading>
      <Loaded query={query}>
        {() =>
          conversion ? (
            <>
              <Warnings warnings={conversion.warnings} />
              <div class="columns top">
                <Timeline {...conversion} />
                <Details {...conversion} />
              </div>
            </>
          ) : (
            <Empty title="No such conversion">
              Nothing has the id <code>{id}</code>. Its record may have expired.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}

function Actions({
  id,
  status,
  finishedAt,
  retryRefusal,
  onDone,
}: DetailFragment & { onDone: () => void }): VNode | null {
  if (status === 'COMPLETED') return null;
  const retry = async (): Promise<void> =>
    go(`conversions/${(await call('RetryConversion', { id })).retryConversion.id}`);
  if (finishedAt) return <Action label="Retry" kind="primary" hindrance={retryRefusal} act={retry} />;
  return (
    <FormAction
      label="Cancel"
      kind="danger"
      title="Cancel this conversion?"
      submit="Cancel it"
      act={() => call('CancelConversion', { id }).then(onDone)}
    >
      <p>Its engine stops, and its owner sees it as cancelled.</p>
    </FormAction>
  );
}

function Timeline(conversion: DetailFragment): VNode {
  const { status, queuedAt, finishedAt, retryOf, attempts, waitingReason, errorCode, retryRefusal } = conversion;
  return (
    <Card title="Timeline">
      <ol class="timeline">
        <Step tone="plain" title="Accepted" at={queuedAt}>
          {retryOf && (
            <p>
              A retry of <IdLink id={retryOf} />
            </p>
          )}
        </Step>
        {attempts.map((attempt) => (
          <Attempt key={attempt.number} attempt={attempt} progress={conversion.progress} />
        ))}
        {waitingReason && (
          <Step tone="waiting" title={`Waiting: ${words(waitingReason).toLowerCase()}`}>
            <p>
              {conversion.waitingMessage} <a href={href('classes')}>See the classes</a>
            </p>
          </Step>
        )}
        {finishedAt && (
          <Step
            tone={STATUS_TONES[status]}
            title={`${words(status)} after ${span(queuedAt, finishedAt)}`}
            at={finishedAt}
          >
            {errorCode && (
              <p>
                <code>{errorCode.toLowerCase()}</code> {conversion.errorMessage}
              </p>
            )}
            {status !== 'COMPLETED' && retryRefusal && <p class="muted">It cannot be retried. {retryRefusal}</p>}
          </Step>
        )}
        {conversion.retries.map((retry) => (
          <Step key={retry.id} tone={STATUS_TONES[retry.status]} title="Retried" at={retry.queuedAt}>
            <p>
              <IdLink id={retry.id} /> <Status status={retry.status} />
            </p>
          </Step>
        ))}
      </ol>
    </Card>
  );
}

function Attempt({ attempt, progress }: { attempt: DetailFragment['attempts'][number]; progress: number }): VNode {
  const { number, outcome, startedAt, finishedAt, log } = attempt;
  const how = outcome ? `${outcome.toLowerCase()} after ${span(startedAt, finishedAt)}` : `running, ${progress}%`;
  return (
    <Step tone={outcome ? OUTCOME_TONES[outcome] : 'busy'} title={`Attempt ${number}: ${how}`} at={startedAt}>
      {!outcome && <progress class="busy" max={100} value={progress} aria-label="Progress" />}
      {outcome === 'LOST' && <p>{attempt.reason}</p>}
      <Facts
        facts={{
          Job: <code>{attempt.jobName}</code>,
          Pod: <code>{attempt.podName}</code>,
          Node: attempt.nodeName && <code>{attempt.nodeName}</code>,
        }}
      />
      {!log && <p class="muted">No log. {outcome ? NO_LOG[outcome] : 'It comes when the attempt ends.'}</p>}
      {log && (
        <details open={outcome !== 'COMPLETED'}>
          <summary>The end of the engine's log</summary>
          <pre tabIndex={0}>{log}</pre>
        </details>
      )}
    </Step>
  );
}

function Step(props: { tone: Tone; title: string; at?: string; children: ComponentChildren }): VNode {
  return (
    <li class={props.tone}>
      <header>
        <h3>{props.title}</h3>
        {props.at && <Time at={props.at} />}
      </header>
      {props.children}
    </li>
  );
}

function Details(conversion: DetailFragment): VNode {
  const { input, inputs, assets, output, bulkId, pipelineId, jobName } = conversion;
  return (
    <Card title="Details">
      <Facts
        facts={{
          Id: <code>{conversion.id}</code>,
          Account: <AccountLink id={conversion.accountId} account={conversion.account} />,
          Worker: words(conversion.className),
          Input: inputs.length === 1 && <StoredFile {...input} />,
          Inputs: inputs.length > 1 && inputs.map((each, at) => <StoredFile key={at} {...each} />),
          Together: inputs.length > 1 && input.facts && describe(input.facts),
          Assets: assets.length > 0 && <bdi>{assets.map(({ path }) => path).join(', ')}</bdi>,
          Target: <code>{conversion.targetFormat}</code>,
          Preset: <code>{conversion.preset}</code>,
          Options: pairs(conversion.options),
          Metadata: conversion.preserveMetadata ? 'Preserved' : 'Removed',
          Password: conversion.hasPassword && 'Given, and never shown',
          Output: output && <StoredFile {...output} />,
          Export: conversion.export && <Sending {...conversion.export} />,
          Job: jobName && <code>{jobName}</code>,
          Bulk: bulkId && <IdLink id={bulkId} />,
          Pipeline: pipelineId && <IdLink id={pipelineId} />,
          Step: conversion.stepName && <bdi>{conversion.stepName}</bdi>,
          Reference: conversion.reference && <bdi>{conversion.reference}</bdi>,
          Request: <code>{conversion.requestId}</code>,
        }}
      />
    </Card>
  );
}

function StoredFile({ name, mimeType, sizeBytes, facts, file }: FactsFragment): VNode {
  const expiresAt = file?.state === 'READY' && file.expiresAt;
  return (
    <>
      <bdi>{name}</bdi>
      {facts && (
        <small>
          <bdi>{describe(facts)}</bdi>
        </small>
      )}
      <small>
        {mimeType}, {bytes(sizeBytes)},{' '}
        {expiresAt ? (
          <>
            kept until <Time at={expiresAt} />
          </>
        ) : (
          'no longer stored'
        )}
      </small>
    </>
  );
}

function describe(facts: NonNullable<FactsFragment['facts']>): string {
  const { pages, width, height, frames, durationSeconds, sheets, entries } = facts;
  const known = [
    pages !== null && counted(pages, 'page'),
    width !== null && `${width} × ${height} pixels`,
    frames !== null && counted(frames, 'frame'),
    durationSeconds !== null && duration(durationSeconds),
    entries !== null && counted(entries, 'entry', 'entries'),
    sheets && `sheets: ${sheets.join(', ')}`,
  ];
  return known.filter(Boolean).join(', ');
}
