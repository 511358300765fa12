import type { Task } from '../../engine.ts';
import { run } from '../../run.ts';
import { damaged } from '../failures.ts';

/** Runs ffmpeg or ffprobe on one file. The forced format keeps it from following a playlist to other files. */
export async function runFfmpeg(
  task: Task,
  program: 'ffmpeg' | 'ffprobe',
  input: { format: string[]; path: string },
  output: string[],
): Promise<string> {
  const args = ['-v', 'error', '-protocol_whitelist', 'file', ...input.format, '-i', `file:${input.path}`, ...output];
  const { exitCode, stdout } = await run(task, program, args);
  if (exitCode !== 0) throw damaged(task);
  return stdout;
}
