import type { StartEngine } from '../engine.ts';
import { isAudioTarget, toAudio } from './to-audio.ts';
import { warmUp } from './warm.ts';

export const startEngine: StartEngine = async (setup) => {
  await warmUp(setup);
  return {
    async convert(task) {
      if (!isAudioTarget(task.target)) throw new Error(`The audio engine does not write ${task.target}`);
      await toAudio(task, task.target);
    },
  };
};
