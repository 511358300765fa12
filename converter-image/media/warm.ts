import type { EngineSetup } from '../engine.ts';
import { run } from '../run.ts';

/** FFmpeg links some two hundred libraries. One run of each program brings them into the page cache. */
export async function warmUp({ home, warm }: EngineSetup): Promise<void> {
  if (!warm) return;
  const context = { directory: home, signal: AbortSignal.timeout(120_000), log() {} };
  for (const program of ['ffprobe', 'ffmpeg']) await run(context, program, ['-version']);
}
