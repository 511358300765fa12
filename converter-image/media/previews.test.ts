import t from 'tap';
import { useEngine } from '../../test/support/engine.ts';
import { framesOf, identify, pixelAt } from '../../test/support/image-judges.ts';
import { makeMedia, pattern, RED } from '../../test/support/media-inputs.ts';
import { near } from '../../test/support/media-judge.ts';
import { startEngine } from './video.ts';

const { convert } = await useEngine(t, startEngine);
const files = await makeMedia(t, `-f lavfi -i color=0xc81e1e:s=270x480:r=10:d=2 ${pattern(0.2)}`, {
  'dawn.mp4': '-map 0 -vf fade=in:st=1:d=0.2 -pix_fmt yuv420p -preset ultrafast',
  'small.mp4': '-map 1 -pix_fmt yuv420p',
});

t.test('a thumbnail of a film is 320 px long, and not its black start', async (t) => {
  for (const target of ['png', 'jpg', 'webp']) {
    const [frame] = framesOf(await convert(files['dawn.mp4'], 'mp4', target, { preset: 'thumbnail' }));
    t.same([frame.width, frame.height], [180, 320], target);
    near(t, pixelAt(frame).slice(0, 3), RED, 10, target);
  }
});

t.test('a small film is enlarged unless enlarge is false', async (t) => {
  const sizeOf = async (wish) => identify(await convert(files['small.mp4'], 'mp4', 'png', wish), '%wx%h')[0];
  t.equal(await sizeOf({ preset: 'thumbnail' }), '320x240');
  t.equal(await sizeOf({ preset: 'thumbnail', options: { enlarge: false } }), '64x48');
  t.equal(await sizeOf({ options: { width: 100, enlarge: false } }), '64x48');
});

t.test('a lossless webp frame has the pixels of the png', async (t) => {
  const pixelsOf = async (target) =>
    framesOf(await convert(files['small.mp4'], 'mp4', target, { preset: 'lossless' }))[0].data;
  t.same(await pixelsOf('webp'), await pixelsOf('png'));
});
