/** The engine of every class of the operator's own: it runs the class's command, and checks what that made. */
import { createWriteStream, lstatSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { knownMimeOf } from '../../core/catalog/formats.ts';
import type { Program } from '../../core/catalog/own-formats.ts';
import { fillIn } from '../../core/catalog/placeholders.ts';
import { detectFile } from '../../core/detect/file.ts';
import { ConversionFailure, type StartEngine, type Task } from '../engine.ts';
import { run } from '../run.ts';
import { withoutByteOrderMark } from './text.ts';

export const startEngine: StartEngine = () => Promise.resolve({ convert });

async function convert(task: Task): Promise<void> {
  const { program } = task;
  if (!program) throw new Error('The conversion has no command');
  const [name = '', ...args] = commandLine(program, task);
  const consume = (stdout: Readable): Promise<void> =>
    program.stdout ? pipeline(stdout, createWriteStream(task.output)) : copyToLog(stdout, task);
  if (program.formats.some((format) => format.name === task.source && format.text)) {
    await withoutByteOrderMark(task.input, task.signal);
  }
  task.progress(0);
  const { exitCode } = await run(task, name, args, { consume });
  if (exitCode !== 0) {
    task.log(`${name} exited with ${exitCode}`);
    // What a program prints may tell of its image and its arguments, so only the operator reads it.
    throw new ConversionFailure('invalid_input', `The converter could not read this file as ${task.source}.`);
  }
  await confirm(program, task);
}

/** The paths are of the worker's choosing, and each parameter is a number, a boolean or one of the class's words. */
function commandLine({ command }: Program, { input, output, source, target, params }: Task): string[] {
  const options = Object.entries(params).map(([key, value]) => [`options.${key}`, String(value)] as const);
  return fillIn(command, new Map([...Object.entries({ input, output, source, target }), ...options]));
}

async function copyToLog(stdout: Readable, task: Task): Promise<void> {
  for await (const text of stdout.setEncoding('utf8') as AsyncIterable<string>) task.log(text.trimEnd());
}

async function confirm({ formats }: Program, { output, target }: Task): Promise<void> {
  const made = lstatSync(output, { throwIfNoEntry: false });
  if (!made?.isFile() || made.size === 0) {
    throw new ConversionFailure('invalid_input', 'The converter made nothing of this file.');
  }
  const wanted = formats.find(({ name }) => name === target)?.mime ?? knownMimeOf(target) ?? '';
  const { mime, matches } = await detectFile(output, wanted, formats);
  if (!matches || mime !== wanted) throw new Error(`The command made ${mime}, and not ${wanted}`);
}
