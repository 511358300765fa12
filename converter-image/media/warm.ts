import type { EngineSetup } from '../engine.ts';
import { run } from '../run.ts';

/** FFmpeg links some two hundred libraries. One run brings them into the page cache, for ffprobe too. */
export async function warmUp({ home, warm }: EngineSetup): Promise<void> {
  if (!warm) return;
  const context = { directory: home, signal: AbortSignal.timeout(120_000), log() {} };
  await run(context, 'ffmpeg', ['-version']);
}
