import type { StartEngine, Task } from '../engine.ts';
import { isAudioTarget, toAudio } from './to-audio.ts';
import { isFilmTarget, toFilm } from './to-film.ts';
import { toGif, toStill } from './to-image.ts';
import { warmUp } from './warm.ts';

export const startEngine: StartEngine = async (setup) => {
  await warmUp(setup);
  return { convert };
};

async function convert(task: Task): Promise<void> {
  const { target } = task;
  if (isAudioTarget(target)) return toAudio(task, target);
  if (isFilmTarget(target)) return toFilm(task, target);
  if (target === 'gif') return toGif(task);
  if (target === 'png' || target === 'jpg' || target === 'webp') return toStill(task);
  throw new Error(`The video engine does not write ${target}`);
}
