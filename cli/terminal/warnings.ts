import { styleText } from 'node:util';
import type { Warning } from '../../client/index.ts';
import { printable } from './text.ts';

/** An older service sends no warnings at all. */
export function printWarnings(subject: string, warnings: Warning[] = []): void {
  const word = styleText('yellow', 'warning', { stream: process.stderr });
  for (const { code, message } of warnings) console.error(`${word} ${printable(`${subject}: ${message} (${code})`)}`);
}
