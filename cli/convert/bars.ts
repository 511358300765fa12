/** The progress bars of a terminal, as lines of text. */
import { basename } from 'node:path';
import cliTruncate from 'cli-truncate';
import stringWidth from 'string-width';
import type { Progress } from '../../client/index.ts';
import { printable } from '../terminal/text.ts';

export type Step = Progress | { step: 'wait' } | { step: 'pipeline'; status: string; share: number };

export interface Scene {
  active: [path: string, step: Step][];
  done: number;
  total: number;
  /** Seconds until a rate limit ends. */
  waitSeconds: number;
}

const MAX_FILE_ROWS = 8;
const MAX_WIDTH = 100;
const LABEL_WIDTH = 11;

export function drawBars({ active, done, total, waitSeconds }: Scene, columns: number, rows: number): string[] {
  const width = Math.min(MAX_WIDTH, columns - 1);
  const room = Math.max(0, Math.min(active.some(isOfPipeline) ? Infinity : MAX_FILE_ROWS, rows - 4));
  const lines = (active.length > room ? active.filter((entry) => !isFinished(entry)) : active)
    .slice(0, room)
    .map(([path, step]) => row(printable(basename(path)), ...describe(step), width));
  if (total > 1) lines.push(row(`${done} of ${total} files`, '', done / total, width));
  if (waitSeconds > 0) lines.push(cliTruncate(`Rate limit: ${waitSeconds} s to go`, width));
  return lines;
}

function isOfPipeline([, { step }]: Scene['active'][number]): boolean {
  return step === 'pipeline';
}

function isFinished([, step]: Scene['active'][number]): boolean {
  return step.step === 'pipeline' && step.status === 'completed';
}

function describe(step: Step): [label: string, share: number] {
  switch (step.step) {
    case 'upload':
    case 'download':
      return [`${step.step}ing`, step.bytes / step.totalBytes];
    case 'finalize':
      return ['scanning', 1];
    case 'wait':
      return ['converting', 0];
    case 'pipeline':
      return [step.status, step.share];
    case 'convert':
      return [step.conversion.status === 'queued' ? 'queued' : 'converting', step.conversion.progress_pct / 100];
  }
}

/** A narrow terminal loses the bar first, and then the label. */
function row(name: string, label: string, share: number, width: number): string {
  const cells = width >= 48 ? Math.floor(width / 4) : 0;
  const filled = Math.floor(share * cells);
  const parts = [
    width >= 30 ? label.padEnd(LABEL_WIDTH) : '',
    '█'.repeat(filled) + '░'.repeat(cells - filled),
    `${Math.floor(share * 100)}%`.padStart(4),
  ];
  const tail = ` ${parts.filter(Boolean).join(' ')}`;
  const room = Math.max(1, width - tail.length);
  const shown = cliTruncate(name, room, { position: 'middle' });
  return shown + ' '.repeat(Math.max(0, room - stringWidth(shown))) + tail;
}
