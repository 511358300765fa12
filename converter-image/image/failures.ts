import { ConversionFailure, Interruption, type Task } from '../engine.ts';

export function damaged({ source }: Pick<Task, 'source'>, cause?: unknown): ConversionFailure {
  const fault = `The file could not be read as ${source.toUpperCase()}: it is damaged, incomplete or of an unsupported kind.`;
  return new ConversionFailure('invalid_input', `${fault} Save or export it again, and retry.`, { cause });
}

export function warnOfOtherImages(task: Task, count: number): void {
  if (count <= 1) return;
  const advice = 'Export the others from a photo program, and convert each alone.';
  task.warn('content_omitted', `The file holds ${count} images, and only its primary one is converted. ${advice}`);
}

/** Decoders throw plain errors, and a read past the end of a file is a RangeError. This says whose fault they are. */
export function explain(task: Task, error: unknown): unknown {
  if (!(error instanceof Error) || error === task.signal.reason) return error;
  if (error instanceof ConversionFailure || error instanceof Interruption) return error;
  if ('syscall' in error || error instanceof TypeError) return error;
  task.log(error.message);
  if (/no space left|unable to open for write/i.test(error.message)) return new Interruption(error.message);
  if (/out of memory|allocation (failed|error)|could not allocate/i.test(error.message)) {
    return new ConversionFailure('out_of_memory', 'The image is too large for the memory of the converter.');
  }
  return damaged(task, error);
}
