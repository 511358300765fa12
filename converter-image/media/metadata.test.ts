import { readFile } from 'node:fs/promises';
import t from 'tap';
import { useEngine } from '../../test/support/engine.ts';
import { flag, makeMedia, tone } from '../../test/support/media-inputs.ts';
import { ffprobe } from '../../test/support/media-judge.ts';
import { startEngine } from './video.ts';

const { convert } = await useEngine(t, startEngine);
const SONG = '-metadata artist=SECRET-Björk -metadata title=SECRET-title';
const FILM = `${SONG} -pix_fmt yuv420p -metadata:s:v handler_name=SECRET-camera -metadata creation_time=2019-05-06T07:08:09Z`;
const files = await makeMedia(t, `${flag(0.3)} ${tone(0.3)}`, {
  'song.mp3': `-vn ${SONG}`,
  'song.ogg': `-vn ${SONG}`,
  'android.mp4': `${FILM} -metadata location=+48.8577+002.2950/`,
  'iphone.mov': `${FILM} -movflags use_metadata_tags -metadata com.apple.quicktime.location.ISO6709=+48.8577+002.2950/`,
  'camcorder.ts':
    '-c:v libx264 -pix_fmt yuv420p -bsf:v h264_metadata=sei_user_data=17ee8c60f84d11d98cd60800200c9a66+MDPM-SECRET',
});
const job = (name, target, more?) => [files[name], name.split('.')[1], target, more];

async function tagsOf(path) {
  const { format, streams } = await ffprobe(path);
  const tags = Object.entries({ ...streams[0].tags, ...format.tags });
  return Object.fromEntries(tags.map(([key, value]) => [key.toLowerCase(), value]));
}

await t.test('tags, dates and places are gone by default, from copies too', async (t) => {
  const jobs = [
    job('song.mp3', 'mp3'),
    job('song.ogg', 'opus'),
    job('android.mp4', 'mp4'),
    job('iphone.mov', 'webm'),
    job('camcorder.ts', 'mp4'),
  ];
  for (const each of jobs) {
    const output = await convert(...each);
    t.notMatch(await readFile(output, 'latin1'), /SECRET|48\.8577|loci/, `${each[1]} to ${each[2]}`);
    if (each[1] === 'mp4') t.equal((await tagsOf(output)).creation_time, undefined);
  }
});

await t.test("a song's tags are kept with preserveMetadata, wherever each format puts them", async (t) => {
  const pairs = [
    ...['mp3', 'm4a', 'flac', 'aac'].map((target) => ['song.ogg', target]),
    ['song.mp3', 'opus'],
    ['song.mp3', 'wav'],
  ];
  for (const [name, target] of pairs) {
    const tags = await tagsOf(await convert(...job(name, target, { preserveMetadata: true })));
    t.match(tags, { artist: 'SECRET-Björk', title: 'SECRET-title' }, target);
  }
});

await t.test("a film's tags, date and place are kept with preserveMetadata", async (t) => {
  const kept = { title: 'SECRET-title', creation_time: /^2019-05-06T07:08:09/ };
  const android = await convert(...job('android.mp4', 'webm', { preserveMetadata: true }));
  t.match(await tagsOf(android), { ...kept, location: '+48.8577+002.2950/' });
  const iphone = await convert(...job('iphone.mov', 'mp4', { preserveMetadata: true }));
  t.match(await tagsOf(iphone), { ...kept, 'com.apple.quicktime.location.iso6709': '+48.8577+002.2950/' });
});
