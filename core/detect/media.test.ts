import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import t from 'tap';
import { detect } from '../../test/support/archive-detection.ts';
import { tool } from '../../test/support/archive-tools.ts';
import { sample, scratch } from '../../test/support/engine.ts';

const SOUND = ['-map', '0'];
const PICTURE = ['-map', '1'];
const FILM = [...SOUND, ...PICTURE];
const each = (names, args) => Object.fromEntries(names.map((name) => [`a.${name}`, args]));

const RECIPES = {
  ...each(['mp3', 'wav', 'ogg', 'opus', 'flac', 'aac', 'm4a', 'aiff', 'wma', 'caf', 'ac3'], SOUND),
  ...each(['mp4', 'mov', 'mkv', 'webm', 'avi', 'mpeg', 'ts', 'wmv', 'flv'], FILM),
  ...each(['png', 'jpg', 'gif', 'tiff', 'bmp', 'ico', 'webp'], [...PICTURE, '-frames:v', '1']),
  'a.apng': PICTURE,
  'a.3gp': [...FILM, '-c:a', 'aac', '-c:v', 'mpeg4'],
  'isom.m4a': [...SOUND, '-f', 'mp4', '-brand', 'isom'],
  'fragments.m4a': [...SOUND, '-f', 'mp4', '-movflags', 'empty_moov'],
  'rf64.wav': [...SOUND, '-rf64', 'always'],
  'camcorder.ts': [...FILM, '-mpegts_m2ts_mode', '1'],
  'dvd.mpeg': [...FILM, '-f', 'vob'],
  'bare.mp3': [...SOUND, '-id3v2_version', '0'],
};

const folder = await scratch(t);
const inputs = ['-f', 'lavfi', '-i', 'sine=d=0.4:r=44100', '-f', 'lavfi', '-i', 'testsrc=d=0.12:s=32x32'];
tool('ffmpeg', [...inputs, ...Object.entries(RECIPES).flatMap(([name, args]) => [...args, name])], { cwd: folder });
const file = (name) => readFileSync(join(folder, name));

function id3(size) {
  const length = [21, 14, 7, 0].map((shift) => (size >> shift) & 0x7f);
  return Buffer.concat([Buffer.from('ID3\x03\0\0'), Buffer.from(length), Buffer.alloc(size)]);
}

t.test('each format is known by its bytes alone, and is no text', async (t) => {
  for (const name of Object.keys(RECIPES)) {
    const [, format] = name.split('.');
    const found = [await detect(file(name)), await detect(file(name), format), await detect(file(name), 'txt')];
    t.same(found, [format, format, `mismatch: ${format}`], name);
  }
  t.equal(await detect(await sharp(file('a.png')).avif({ effort: 0 }).toBuffer()), 'avif');
  t.equal(await detect(Buffer.concat([Buffer.from('#!AMR\n'), Buffer.alloc(50, 0x7c)]), 'amr'), 'amr');
});

t.test('the spellings of browsers, file, Python and Windows are no mismatch', async (t) => {
  const spellings = {
    png: ['IMAGE/PNG', 'image/x-png', ' image/png; charset=binary', 'binary/octet-stream'],
    jpg: ['image/jpg', 'image/pjpeg'],
    bmp: ['image/x-ms-bmp'],
    ico: ['image/vnd.microsoft.icon'],
    mp3: ['audio/mp3'],
    wav: ['audio/x-wav', 'audio/wave'],
    flac: ['audio/x-flac'],
    aac: ['audio/x-hx-aac-adts', 'audio/vnd.dlna.adts'],
    m4a: ['audio/x-m4a', 'audio/aac'],
    aiff: ['audio/x-aiff'],
    ac3: ['audio/vnd.dolby.dd-raw'],
    ogg: ['application/ogg'],
    wma: ['video/x-ms-asf'],
    wmv: ['video/x-ms-asf'],
    avi: ['video/avi'],
    webm: ['audio/webm;codecs=opus'],
    ts: ['video/MP2T', 'video/vnd.dlna.mpeg-tts', 'video/mpeg'],
    '3gp': ['audio/3gpp'],
  };
  for (const [format, types] of Object.entries(spellings)) {
    for (const type of types) t.equal(await detect(file(`a.${format}`), type), format, type);
  }
});

t.test('where the bytes fit several types, the declared one decides', async (t) => {
  const fitting = {
    'isom.m4a': 'mp4',
    'a.apng': 'png',
    'a.png': 'apng',
    'a.opus': 'ogg',
    'a.webm': 'mkv',
    'a.mkv': 'webm',
    'a.wma': 'wmv',
    'a.mov': 'mp4',
  };
  for (const [name, declared] of Object.entries(fitting)) t.equal(await detect(file(name), declared), declared, name);
});

t.test('a wrong type is a mismatch, whatever the name says', async (t) => {
  const wrong = { png: 'jpg', mp4: 'm4a', wmv: 'wma', ogg: 'opus', wav: 'mp3', mkv: 'mp4', gif: 'image/x-unheard-of' };
  for (const [format, declared] of Object.entries(wrong)) {
    t.equal(await detect(file(`a.${format}`), declared, `a.${declared}`), `mismatch: ${format}`);
  }
});

t.test('audio behind long tags, padding or half a frame is of its own type', async (t) => {
  for (const name of ['a.flac', 'a.aac', 'bare.mp3']) {
    t.equal(await detect(Buffer.concat([id3(900_000), id3(20), file(name)])), name.split('.')[1]);
  }
  t.equal(await detect(Buffer.concat([id3(20), Buffer.alloc(300), file('a.aac')])), 'aac');
  t.equal(await detect(Buffer.concat([Buffer.alloc(1000), file('bare.mp3')])), 'mp3');
  t.equal(await detect(file('bare.mp3').subarray(333)), 'mp3');
  t.equal(await detect(file('a.ts').subarray(100)), 'ts');
});

t.test('an index in the middle of a long MP4 is found', async (t) => {
  const audio = file('isom.m4a');
  const free = Buffer.alloc(1e6);
  free.writeUInt32BE(free.length);
  free.write('free', 4);
  const brandsEnd = audio.readUInt32BE();
  t.equal(await detect(Buffer.concat([audio.subarray(0, brandsEnd), free, audio.subarray(brandsEnd), free])), 'm4a');
});

t.test('a cut-off file keeps its type', async (t) => {
  for (const name of ['a.png', 'a.tiff', 'a.jpg', 'a.mp4', 'isom.m4a', 'a.mkv', 'a.wav']) {
    const [, format] = name.split('.');
    t.equal(await detect(file(name).subarray(0, 36), format), format, name);
  }
});

const heic = sample('three-images.heic');
t.test('HEIC may be declared HEIF', { skip: heic.skip }, async (t) => {
  const bytes = readFileSync(heic.path);
  t.same(
    [await detect(bytes), await detect(bytes, 'heif'), await detect(bytes, 'avif')],
    ['heic', 'heif', 'mismatch: heic'],
  );
});
