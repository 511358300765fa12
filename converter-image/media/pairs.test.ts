import { fileTypeFromFile } from 'file-type';
import t from 'tap';
import { AUDIO_PAIRS } from '../../core/catalog/audio.ts';
import { VIDEO_PAIRS } from '../../core/catalog/video.ts';
import { useEngine } from '../../test/support/engine.ts';
import { amrNoise, BLUE, flag, makeMedia, RED, tone } from '../../test/support/media-inputs.ts';
import { convertAll, near, play } from '../../test/support/media-judge.ts';
import { startEngine as startAudio } from './audio.ts';
import { isAudioTarget } from './to-audio.ts';
import { isFilmTarget } from './to-film.ts';
import { startEngine as startVideo } from './video.ts';

const songs = await makeMedia(t, tone(), {
  ...Object.fromEntries(
    ['mp3', 'wav', 'ogg', 'opus', 'flac', 'aac', 'm4a', 'aiff', 'caf', 'ac3'].map((name) => [`in.${name}`, '']),
  ),
  'in.wma': '-b:a 64k',
});
const films = await makeMedia(t, `${flag(1, '128x96', 25)} ${tone()}`, {
  'in.mp4': '-pix_fmt yuv420p',
  'in.mov': '-c:v prores_ks -c:a pcm_s16le',
  'in.mkv': '-pix_fmt yuv420p -c:a flac',
  'in.webm': '-pix_fmt yuv420p -c:v libvpx -c:a libvorbis',
  'in.avi': '-bf 2 -c:a libmp3lame',
  'in.mpeg': '-c:v mpeg2video -pix_fmt yuv420p',
  'in.ts': '-c:v libx264 -pix_fmt yuv420p -c:a aac',
  'in.wmv': '',
  'in.flv': '',
  'in.3gp': '-c:a aac',
  'in.gif': '-filter_complex [0:v]split[a][b];[a]palettegen[p];[b][p]paletteuse',
});
const inputs = { ...songs, ...films, 'in.amr': amrNoise() };
const engines = { audio: await useEngine(t, startAudio, { warm: true }), video: await useEngine(t, startVideo) };

function tracksOf({ source, target }) {
  if (isAudioTarget(target)) return 'a';
  return isFilmTarget(target) && source !== 'gif' ? 'av' : 'v';
}

for (const [source, pairs] of Map.groupBy([...AUDIO_PAIRS, ...VIDEO_PAIRS], (pair) => pair.source)) {
  await t.test(`${source} converts to each of its targets, with its content`, async (t) => {
    const jobs = pairs.map(({ target }) => [inputs[`in.${source}`], source, target]);
    const outputs = await convertAll(engines[pairs[0].worker].convert, jobs);
    const played = await play(outputs, (_, index) => tracksOf(pairs[index]));
    for (const [index, { target }] of pairs.entries()) {
      const result = played[index];
      t.equal((await fileTypeFromFile(outputs[index])).ext, target, `${target}: the type`);
      if (result.rate) {
        near(t, result.seconds, 1, 0.25, `${target}: the length of the sound`);
        if (source === 'amr') t.ok(result.level() > -60, `${target}: the noise`);
        else near(t, result.hertz(), 440, 10, `${target}: the tone`);
      }
      if (result.frames) {
        const frames = { png: 1, jpg: 1, webp: 1, gif: 15 }[target] ?? 25;
        t.same([result.width, result.height], [128, 96], `${target}: the size`);
        near(t, result.frames, frames, target === 'gif' ? 1 : 0, `${target}: the frames`);
        near(t, [...result.at(0.2, 0.2, -1), ...result.at(0.8, 0.8)], [...BLUE, ...RED], 20, `${target}: the colours`);
      }
    }
  });
}
