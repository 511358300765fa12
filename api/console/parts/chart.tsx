/** Bars or lines over time. The drawing stretches to its box, so its labels are HTML beside it. */
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Tone } from '../choices.tsx';
import { moment } from '../format.tsx';
import { Card } from './page.tsx';

interface Series {
  name: string;
  tone: Tone;
  values: (number | undefined)[];
}

interface ChartProps {
  title: string;
  shape: 'bars' | 'lines';
  times: string[];
  series: Series[];
  format: (value: number) => string;
  formatTime?: (time: string) => string;
  /** What a click or Enter on a point opens. */
  onOpen: (index: number) => void;
}

export function Chart({ title, shape, times, series, format, formatTime = moment, onOpen }: ChartProps): VNode {
  const [picked, pick] = useState<number>();
  const heights = shape === 'bars' ? times.map((_, at) => sumAt(series, at)) : series.flatMap(({ values }) => values);
  const highest = Math.max(...heights.map((height) => height ?? 0));
  const top = roundUp(Math.max(highest, shape === 'bars' ? 2 : 0.002));
  const labels = times.map((time) => formatTime(time));
  const last = times.length - 1;
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    if (key === 'ArrowLeft') pick(Math.max((picked ?? last + 1) - 1, 0));
    if (key === 'ArrowRight') pick(Math.min((picked ?? last) + 1, last));
    if (key === 'Enter' && picked !== undefined) onOpen(picked);
  };
  const unpick = (): void => pick(undefined);
  const Shapes = shape === 'bars' ? Bars : Lines;
  return (
    <Card title={title} aside={<Legend {...{ series, format, picked }} time={labels[picked ?? -1]} />}>
      <div
        class="chart"
        tabIndex={0}
        role="group"
        aria-label={`${title}: arrow keys read it, Enter lists a point's conversions`}
        onKeyDown={onKeyDown}
        onBlur={unpick}
        onPointerLeave={unpick}
      >
        <div class="scale">
          {highest > 0 && [top, top / 2, 0].map((value) => <span key={value}>{format(value)}</span>)}
        </div>
        <svg viewBox={`0 0 ${times.length} 1`} preserveAspectRatio="none" aria-hidden="true">
          <path class="grid" d={[0, 0.5, 1].map((y) => `M0 ${y}H${times.length}`).join('')} />
          <Shapes series={series} top={top} />
          {times.map((time, at) => (
            <rect
              key={time}
              class={at === picked ? 'column picked' : 'column'}
              x={at}
              width={1}
              height={1}
              onPointerEnter={() => pick(at)}
              onClick={() => onOpen(at)}
            />
          ))}
        </svg>
        {highest === 0 && <p class="nothing">Nothing in this period</p>}
        <div class="times">
          {[0, last >> 1, last].map((at) => (
            <span key={at}>{labels[at]}</span>
          ))}
        </div>
      </div>
    </Card>
  );
}

function Legend({
  series,
  format,
  time,
  picked,
}: Pick<ChartProps, 'series' | 'format'> & { time?: string; picked?: number }): VNode {
  return (
    <div class="legend" aria-live="polite">
      {time && <span>{time}</span>}
      {series.map(({ name, tone, values }) => {
        const value = values[picked ?? -1];
        return (
          <span key={name} class={`key ${tone}`}>
            {name} {value !== undefined && <b>{format(value)}</b>}
          </span>
        );
      })}
    </div>
  );
}

function Bars({ series, top }: { series: Series[]; top: number }): VNode {
  const bar = (value: number | undefined, at: number, layer: number): string =>
    value ? `M${at + 0.14} ${1 - sumAt(series.slice(0, layer), at) / top}v${-value / top}h0.72v${value / top}z` : '';
  return (
    <g>
      {series.map(({ name, tone, values }, layer) => (
        <path key={name} class={`bars ${tone}`} d={values.map((value, at) => bar(value, at, layer)).join('')} />
      ))}
    </g>
  );
}

/** A gap breaks the line, and a point between two gaps shows as a dot. */
function Lines({ series, top }: { series: Series[]; top: number }): VNode {
  const step = (value: number | undefined, at: number, values: Series['values']): string =>
    value === undefined ? '' : `${values[at - 1] === undefined ? 'M' : 'L'}${at + 0.5} ${1 - value / top}h0`;
  return (
    <g>
      {series.map(({ name, tone, values }) => (
        <path key={name} class={`line ${tone}`} d={values.map(step).join('')} />
      ))}
    </g>
  );
}

function sumAt(series: Series[], at: number): number {
  return series.reduce((sum, { values }) => sum + (values[at] ?? 0), 0);
}

/** To a figure whose half is round too. */
function roundUp(value: number): number {
  const step = 2 * 10 ** Math.floor(Math.log10(value / 2));
  return Math.ceil(value / step) * step;
}
