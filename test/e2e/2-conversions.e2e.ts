import { execFileSync } from 'node:child_process';
import t from 'tap';
import { newClient } from './client.ts';
import { eventually, imageOf, kubectl, PATIENCE, podOf, shellIn, standbyPod, TYPES } from './installation.ts';
import { assertOutput, SAMPLES } from './samples.ts';

t.setTimeout(PATIENCE.timeout);
const client = await newClient();

const ENGINES = {
  image: ['ffmpeg', 'exiftool', 'sharp', 'qpdf'],
  audio: ['ffmpeg'],
  video: ['ffmpeg'],
  document: ['sharp', 'qpdf', 'soffice', 'pandoc'],
  archive: ['7z', 'bsdtar'],
  browser: ['sharp', 'qpdf', 'pandoc', 'chromium-headless-shell'],
  ocr: ['ffmpeg', 'exiftool', 'sharp', 'qpdf', 'pandoc', 'tesseract'],
};
const LIST_PRESENT =
  'for name; do if command -v $name >/dev/null || [ -e node_modules/$name ]; then echo $name; fi; done';

for (const type of TYPES) {
  t.test(`the ${type} image is confined, holds only its engines, and converts`, PATIENCE, async (t) => {
    const standby = await standbyPod(type);
    t.equal(await shellIn(standby, 'id -u; cat /proc/1/comm'), '1000\ntini', 'no root, and an init');
    await t.rejects(shellIn(standby, 'touch /var/tmp/file'), /Read-only file system/);
    t.equal(await shellIn(standby, 'ls /var/run/secrets'), 'remold', 'no Kubernetes credentials');
    const candidates = [...new Set(Object.values(ENGINES).flat()), 'mongodb', '@aws-sdk'];
    t.same((await shellIn(standby, LIST_PRESENT, ...candidates)).split('\n'), ENGINES[type]);

    const { input, target, worker = type } = SAMPLES[type];
    const id = await client.create(await client.upload(await input()), target);
    await assertOutput(t, type, await client.download(id));
    await kubectl('wait', '--for=condition=Succeeded', '--timeout=5m', `conversion/${id}`);
    const { metadata, spec } = await eventually(() => podOf(id));
    t.match(metadata.name, `${type}-standby-`, 'a standby took it');
    t.match(spec.containers, [{ image: imageOf(type), securityContext: { readOnlyRootFilesystem: true } }]);

    const table = await kubectl('get', 'conversions');
    t.match(table, /^NAME +SOURCE +TARGET +WORKER +PHASE +PROGRESS +AGE$/m);
    t.match(table, new RegExp(`^${id} +\\S+ +${target} +${worker} +Completed +100 `, 'm'));
  });
}

t.test('a pipeline passes its files from one class to the next, under one label', PATIENCE, async (t) => {
  const file = await client.upload(await SAMPLES.image.input());
  const { id, status, steps } = await client.runPipeline([
    { name: 'page', inputs: [{ file: file.id }], target_format: 'pdf' },
    { name: 'merged', inputs: [{ step: 'page' }, { step: 'page' }], target_format: 'pdf' },
  ]);
  t.equal(status, 'completed');
  const ids = steps.map(({ conversion }) => conversion.id);
  const input = await client.download(ids.at(-1));
  t.match(execFileSync('pdfinfo', ['-'], { input, encoding: 'utf8' }), /^Pages: +2$/m);
  const names = await kubectl('get', 'conversions', `-l=remold.dev/pipeline=${id}`, '-o=jsonpath={..metadata.name}');
  t.equal(names, ids.join(' '));
});

t.test('the EICAR test file is refused', PATIENCE, async (t) => {
  // In two halves, or a scanner would refuse this file too.
  const bytes = Buffer.from(
    [String.raw`X5O!P%@AP[4\PZX54(P^)7CC)7}$EICAR-STANDARD`, 'ANTIVIRUS-TEST-FILE!$H+H*'].join('-'),
  );
  await t.rejects(client.upload({ bytes, mime: 'text/plain' }), { status: 422, code: 'malware_detected' });
});
