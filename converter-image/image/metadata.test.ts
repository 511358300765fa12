import { readFileSync } from 'node:fs';
import t from 'tap';
import { useEngine } from '../../test/support/engine.ts';
import { CARD, card, cardAs, magick, tagged } from '../../test/support/image-inputs.ts';
import { sketches, tagsOf } from '../../test/support/image-judges.ts';
import { startEngine } from './index.ts';

const { convert } = await useEngine(t, startEngine);
const TAGS = [
  '-GPSLatitude=33.5',
  '-GPSLatitudeRef=S',
  '-Make=SecretCam',
  '-Artist=Secret Zoë',
  '-XMP:Subject=SecretTag',
];
const sideways = magick('jpg', card(), '-rotate', '270');
const photo = Buffer.concat([
  tagged(sideways, ...TAGS, '-Orientation=6', '-XMP:Orientation=6', '-IPTC:City=SecretCity', '-Comment=SecretNote'),
  Buffer.from('SecretFilm of a motion photo'),
]);
const facts = (tags) => [tags.GPSLatitude, tags.Make, tags.Artist ?? tags.Creator, tags.Subject];
const FACTS = [-33.5, 'SecretCam', 'Secret Zoë', 'SecretTag'];

t.test('location, camera, author and tags are gone by default, under every preset', async (t) => {
  const outputs = [];
  for (const target of ['png', 'jpg', 'webp', 'gif', 'tiff', 'avif', 'ico', 'pdf']) {
    for (const preset of ['web', 'lossless']) outputs.push(await convert(photo, 'jpg', target, { preset }));
  }
  const upright = tagged(cardAs('jpg'), ...TAGS);
  t.ok(photo.includes('SecretCam') && upright.includes('SecretCam'), 'the inputs hold them');
  outputs.push(await convert(Buffer.concat([upright, photo]), 'jpg', 'jpg', { preset: 'lossless' }));
  t.same(
    tagsOf(...outputs)
      .flatMap(facts)
      .filter(Boolean),
    [],
  );
  t.same(
    outputs.filter((output) => readFileSync(output).includes('Secret')),
    [],
  );
});

t.test('dpi on a photo with a location sets the one and drops the other', async (t) => {
  const [tags] = tagsOf(await convert(photo, 'jpg', 'jpg', { options: { dpi: 300 } }));
  t.same([tags.XResolution, tags.GPSLatitude], [300, undefined]);
});

t.test('preserve_metadata keeps them in every target that can hold them, and the photo stays upright', async (t) => {
  const outputs = [];
  for (const target of ['jpg', 'png', 'webp', 'gif', 'tiff', 'avif', 'pdf']) {
    const options = target === 'jpg' ? { dpi: 300 } : {};
    outputs.push(await convert(photo, 'jpg', target, { preserveMetadata: true, options }));
    t.same(sketches(outputs.at(-1)), [CARD], target);
  }
  const all = tagsOf(...outputs);
  for (const tags of all) {
    t.same([...facts(tags), tags.City, tags.Orientation ?? 1], [...FACTS, 'SecretCity', 1], tags.FileType);
  }
  t.equal(all[0].XResolution, 300);
});

t.test('preserve_metadata reads them from formats whose pixels take another way', async (t) => {
  const outputs = [];
  for (const source of ['tiff', 'heic', 'psd']) {
    outputs.push(await convert(tagged(cardAs(source), ...TAGS), source, 'jpg', { preserveMetadata: true }));
  }
  t.same(tagsOf(...outputs).map(facts), Array(3).fill(FACTS));
});

t.test('preserve_metadata harms neither transparency, nor pages, nor a file with no metadata', async (t) => {
  const holed = card('red', 'none', 'blue', 'yellow');
  const keeping = { preserveMetadata: true, preset: 'lossless' };
  const webp = await convert(tagged(magick('png32', holed), ...TAGS), 'png', 'webp', keeping);
  t.same([sketches(webp), tagsOf(webp)[0].WebP_Flags & 0x10], [['48x32 R.BY'], 0x10]);
  const pages = await convert(tagged(magick('tiff', holed, card()), ...TAGS), 'tiff', 'tiff', keeping);
  t.same(sketches(pages), ['48x32 R.BY', CARD]);
  t.same(sketches(await convert(cardAs('svg'), 'svg', 'gif', keeping)), [CARD]);
});
