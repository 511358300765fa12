/** What `remold convert` says: results on standard output; bars, notes and the summary on standard error. */
import { styleText } from 'node:util';
import { createLogUpdate } from 'log-update';
import { announceWaits } from '../access.ts';
import type { Retry } from '../../client/index.ts';
import { byteSize, count, printable, printJson } from '../terminal/text.ts';
import { printWarnings } from '../terminal/warnings.ts';
import { drawBars, type Step } from './bars.ts';
import type { Outcome, Source, Task } from './task.ts';

const FRAME_MS = 100;
export const BY_NAME = new Intl.Collator('en', { numeric: true });
const STATUSES = ['converted', 'skipped', 'failed', 'cancelled'] as const;
const QUEUE_FULL = "Waiting for room: too many of the account's conversions are unfinished.";

/** What has a bar: a file, or a step. */
type Subject = Pick<Source, 'path'>;

export class Report {
  readonly isLive = process.stderr.isTTY && process.env.TERM !== 'dumb';
  readonly outcomes: Outcome[] = [];
  readonly #json: boolean;
  readonly #bars = this.isLive ? createLogUpdate(process.stderr, { showCursor: true }) : undefined;
  readonly #active = new Map<Subject, Step>();
  readonly #notes = new Set<string>();
  readonly #announce = announceWaits((line) => this.#print(console.error, line));
  #total = 0;
  #done = 0;
  #waitUntil = 0;
  #timer?: NodeJS.Timeout;

  constructor(json = false) {
    this.#json = json;
  }

  readonly onRetry = (retry: Retry): void => {
    if (retry.error.code === 'queue_full') return this.note(QUEUE_FULL);
    if (retry.error.status === 429) this.#waitUntil = Math.max(this.#waitUntil, Date.now() + retry.seconds * 1000);
    this.#announce(retry);
  };

  /** Each note is said once. */
  note(text: string): void {
    if (!this.#notes.has(text)) this.#print(console.error, printable(text));
    this.#notes.add(text);
  }

  start(settled: Outcome[], tasks: number): void {
    for (const outcome of settled) this.outcomes.push(outcome);
    this.#total = tasks;
    if (this.isLive) this.#timer = setInterval(() => this.#draw(), FRAME_MS).unref();
  }

  progress(subject: Subject, step: Step | undefined): void {
    if (step) this.#active.set(subject, step);
    else this.#active.delete(subject);
  }

  tracker(subject: Subject): (step: Step) => void {
    return (step) => this.progress(subject, step);
  }

  settle(task: Task, outcome: Outcome): void {
    this.#active.delete(task.input);
    this.#done++;
    this.outcomes.push(outcome);
    if (outcome.status !== 'converted' || this.#json) return;
    const mark = process.stdout.isTTY ? `${styleText('green', '✓')} ` : '';
    const line = `${outcome.input} -> ${task.output} (${byteSize(outcome.bytes ?? 0)})`;
    this.#print(console.log, mark + printable(line));
  }

  end(): void {
    clearInterval(this.#timer);
    this.#bars?.clear();
    const outcomes = this.outcomes.toSorted((a, b) => BY_NAME.compare(a.input, b.input));
    const having = (status: Outcome['status']): Outcome[] => outcomes.filter((outcome) => outcome.status === status);
    const counts = STATUSES.map((status) => [status, having(status).length] as const);
    if (this.#json) return printJson({ ...Object.fromEntries(counts), files: outcomes.map(toJson) });
    for (const { input, warnings } of outcomes) printWarnings(input, warnings);
    const left = having('skipped').filter(({ reason }) => reason?.code !== 'done');
    for (const outcome of left) console.error(reasonLine('skipped', 'yellow', outcome));
    for (const outcome of having('failed')) console.error(reasonLine('failed', 'red', outcome));
    const done = having('skipped').length - left.length;
    const parts = counts
      .filter(([, number]) => number > 0)
      .map(([status, number]) => `${number} ${status}${status === 'skipped' && done ? ` (${done} done before)` : ''}`);
    if (outcomes.length > 1 || done > 0) console.error(`${count(outcomes.length, 'file')}: ${parts.join(', ')}.`);
  }

  #print(write: (line: string) => void, line: string): void {
    this.#bars?.clear();
    write(line);
  }

  #draw(): void {
    const scene = {
      active: [...this.#active].map(([{ path }, step]): [string, Step] => [path, step]),
      done: this.#done,
      total: this.#total,
      waitSeconds: Math.ceil((this.#waitUntil - Date.now()) / 1000),
    };
    const lines = drawBars(scene, process.stderr.columns || 80, process.stderr.rows || 24);
    if (lines.length > 0) this.#bars?.(lines.join('\n'));
    else this.#bars?.clear();
  }
}

function reasonLine(word: string, colour: 'red' | 'yellow', { input, reason }: Outcome): string {
  return `${styleText(colour, word, { stream: process.stderr })} ${printable(`${input}: ${reason?.message}`)}`;
}

function toJson({ input, status, output, bytes, conversionId, reason, warnings, conversion }: Outcome): object {
  return {
    input,
    status,
    output: output ?? null,
    size_bytes: bytes ?? null,
    conversion_id: conversionId ?? null,
    reason: reason ?? null,
    warnings: warnings ?? [],
    input_facts: conversion?.input_facts ?? null,
    output_facts: conversion?.output?.facts ?? null,
  };
}
