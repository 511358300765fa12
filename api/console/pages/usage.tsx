import type { VNode } from 'preact';
import { bytes, count, utcDay } from '../format.tsx';
import type { DayFragment, OwnerFragment } from '../operations.generated.ts';
import { Chart } from '../parts/chart.tsx';
import { Figure } from '../parts/values.tsx';
import { go, href } from '../route.tsx';

const DAY_MS = 86_400_000;

export function Usage({ id, usage, days }: OwnerFragment & { days: DayFragment[] }): VNode {
  const list = (status?: string): string => href('conversions', { accountId: id, status });
  const times = days.map((day) => day.since);
  const onOpen = (at: number): void => {
    const since = times[at] ?? '';
    const until = new Date(Date.parse(since) + DAY_MS).toISOString();
    go('conversions', { accountId: id, status: 'COMPLETED_OR_FAILED', time: 'FINISHED', since, until });
  };
  const byDay = { shape: 'bars', times, formatTime: utcDay, onOpen } as const;
  return (
    <>
      <div class="figures">
        <Figure label="Conversions" value={count(usage.conversions)} link={list()} />
        <Figure label="Unfinished" value={count(usage.unfinished)} link={list('UNFINISHED')} />
        <Figure label="Failed" value={count(usage.failed)} link={list('FAILED')} />
        <Figure label="Files" value={count(usage.files)} />
        <Figure label="Stored" value={bytes(usage.storedBytes)} />
      </div>
      <div class="columns">
        <Chart
          {...byDay}
          title="Conversions by UTC day"
          format={count}
          series={[
            { name: 'Completed', tone: 'busy', values: days.map((day) => day.completed) },
            { name: 'Failed', tone: 'bad', values: days.map((day) => day.failed) },
          ]}
        />
        <Chart
          {...byDay}
          title="Bytes by UTC day"
          format={bytes}
          series={[
            { name: 'In', tone: 'busy', values: days.map((day) => day.inputBytes) },
            { name: 'Out', tone: 'good', values: days.map((day) => day.outputBytes) },
          ]}
        />
      </div>
    </>
  );
}
