import type { VNode } from 'preact';
import { oneOf, WORKER_TYPES } from '../choices.tsx';
import { call } from '../client.tsx';
import { count, duration, span, words } from '../format.tsx';
import type { OverviewQuery } from '../operations.generated.ts';
import { Chart } from '../parts/chart.tsx';
import { Filter, Segments } from '../parts/fields.tsx';
import { Hindrances } from '../parts/health.tsx';
import { Card, Empty, Heading, Loaded } from '../parts/page.tsx';
import { Figure } from '../parts/values.tsx';
import { usePolled } from '../queries.tsx';
import { go, href, type Params } from '../route.tsx';

const DAY = { name: '24h', minutes: 30, points: 48, everySeconds: 5 };
const RANGES = [
  { name: '1h', minutes: 1, points: 60, everySeconds: 5 },
  DAY,
  { name: '7d', minutes: 180, points: 56, everySeconds: 30 },
  { name: '30d', minutes: 720, points: 60, everySeconds: 60 },
];

interface Shown {
  stats: OverviewQuery['stats'];
  workerType?: string;
}

export function Overview({ params }: { params: Params }): VNode {
  const range = RANGES.find(({ name }) => name === params.range) ?? DAY;
  const workerType = oneOf(WORKER_TYPES, params.workerType);
  const read = (signal: AbortSignal): Promise<OverviewQuery> => {
    // The window ends on a whole step, so that the bars keep still between refreshes.
    const step = range.minutes * 60_000;
    const end = Math.ceil(Date.now() / step) * step;
    const window = { since: new Date(end - step * range.points).toISOString(), until: new Date(end).toISOString() };
    return call('Overview', { ...window, points: range.points, workerType }, signal);
  };
  const query = usePolled(`${range.name} ${workerType}`, read, range.everySeconds);
  return (
    <>
      <Heading title="Overview">
        <Filter label="Worker" name="workerType" values={WORKER_TYPES} params={params} />
        <Segments label="Period" name="range" values={RANGES.map(({ name }) => name)} chosen={range.name} />
      </Heading>
      <Hindrances />
      <Loaded query={query}>
        {({ stats }) => (
          <>
            <Totals stats={stats} workerType={workerType} />
            <Charts stats={stats} workerType={workerType} />
          </>
        )}
      </Loaded>
    </>
  );
}

/** The filter for what the figures count: in the whole window, or in one of its periods. */
function counting({ stats: { total, series, until }, workerType }: Shown, at?: number): Params {
  const period =
    at === undefined
      ? { since: total.since, until }
      : { since: series[at]?.since, until: series[at + 1]?.since ?? until };
  return { workerType, time: 'FINISHED', ...period };
}

function Totals({ stats, workerType }: Shown): VNode {
  const { total, queue } = stats;
  const finished = (status?: string): string => href('conversions', { status, ...counting({ stats, workerType }) });
  const now = (status: string): string => href('conversions', { status, workerType });
  const share =
    total.failed > 0 && `${((100 * total.failed) / (total.failed + total.completed)).toFixed(1)}% of results`;
  const oldest = queue.oldestQueuedAt ? `oldest for ${span(queue.oldestQueuedAt)}` : 'none waits';
  return (
    <div class="figures">
      <Figure
        label="Completed"
        value={count(total.completed)}
        note={`${count(total.cancelled)} cancelled`}
        link={finished('COMPLETED')}
      />
      <Figure label="Failed" value={count(total.failed)} note={share || 'none'} link={finished('FAILED')} />
      <Figure label="Queued now" value={count(queue.queued)} note={oldest} link={now('QUEUED')} />
      <Figure label="Running now" value={count(queue.running)} note="with a worker" link={now('RUNNING')} />
      <Figure
        label="Median wait"
        value={duration(total.waitSeconds?.p50)}
        note={`p95 ${duration(total.waitSeconds?.p95)}`}
        link={finished()}
      />
      <Figure
        label="Median run"
        value={duration(total.runSeconds?.p50)}
        note={`p95 ${duration(total.runSeconds?.p95)}`}
        link={finished()}
      />
    </div>
  );
}

function Charts({ stats, workerType }: Shown): VNode {
  const { series } = stats;
  const times = series.map((period) => period.since);
  const open = (status?: string) => (at: number) =>
    go('conversions', { status, ...counting({ stats, workerType }, at) });
  const failed = { name: 'Failed', tone: 'bad', values: series.map((period) => period.failed) } as const;
  return (
    <div class="columns">
      <Chart
        title="Throughput"
        shape="bars"
        times={times}
        format={count}
        onOpen={open('COMPLETED_OR_FAILED')}
        series={[{ name: 'Completed', tone: 'busy', values: series.map((period) => period.completed) }, failed]}
      />
      <Chart
        title="Wait"
        shape="lines"
        times={times}
        format={duration}
        onOpen={open()}
        series={[
          { name: 'Median', tone: 'busy', values: series.map((period) => period.waitSeconds?.p50) },
          { name: 'p95', tone: 'waiting', values: series.map((period) => period.waitSeconds?.p95) },
        ]}
      />
      <Chart title="Failures" shape="bars" times={times} format={count} onOpen={open('FAILED')} series={[failed]} />
      <Failures stats={stats} workerType={workerType} />
    </div>
  );
}

function Failures(shown: Shown): VNode {
  const { failures } = shown.stats;
  return (
    <Card title="Failures by code">
      {failures.length === 0 && <Empty title="No failures">Nothing failed in this period.</Empty>}
      <ul class="ranking">
        {failures.map((failure) => (
          <li key={failure.code}>
            <a href={href('conversions', { errorCode: failure.code, ...counting(shown) })}>{words(failure.code)}</a>
            <progress class="bad" max={failures[0]?.count} value={failure.count} aria-hidden="true" />
            <span>{count(failure.count)}</span>
          </li>
        ))}
      </ul>
    </Card>
  );
}
