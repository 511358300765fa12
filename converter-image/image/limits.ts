import { ConversionFailure, type Task } from '../engine.ts';
import type { Layout } from './geometry.ts';
import type { Size } from './picture.ts';
import type { Settings } from './settings.ts';

const LONGEST_SIDE: Partial<Record<string, number>> = { webp: 16_383, avif: 16_384, jpg: 65_500, gif: 65_535 };

function refuseBeyondLimit(task: Task, pixels: number, subject: string): void {
  if (pixels <= task.limits.pixels) return;
  const [has, limit] = [pixels, task.limits.pixels].map((count) => count.toLocaleString('en'));
  const message = `${subject} ${has} pixels over all its frames and pages, and the limit is ${limit}.`;
  throw new ConversionFailure('limit_exceeded', message);
}

export function pixelsOf(sizes: Size[]): number {
  return sizes.reduce((sum, { width, height }) => sum + width * height, 0);
}

/** Every reader calls this with what the headers promise, before it decodes anything. */
export function admit(task: Task, pixels: number): void {
  refuseBeyondLimit(task, pixels, 'The image has');
  task.progress(0);
}

/** Options can enlarge an image past the limit, and some formats cannot hold a long side. */
export function admitOutput(task: Task, { target }: Settings, layouts: Layout[]): void {
  const sizes = layouts.map(({ output }) => output);
  const uncropped = layouts.map(({ scaled }) => scaled);
  refuseBeyondLimit(task, Math.max(pixelsOf(sizes), pixelsOf(uncropped)), 'The result would have');
  const longest = LONGEST_SIDE[target] ?? Infinity;
  const large = sizes.find(({ width, height }) => Math.max(width, height) > longest);
  if (!large) return;
  const fault = `The result would be ${large.width}×${large.height} pixels, and ${target} holds ${longest} a side at most.`;
  throw new ConversionFailure('limit_exceeded', `${fault} Set a smaller width or height, or choose png.`);
}
