import t from 'tap';
import { newClient } from './client.ts';
import { holdConversion } from './held-conversion.ts';
import { eventually, get, kubectl, list, PATIENCE, release } from './installation.ts';
import { assertOutput, film, png, SAMPLES } from './samples.ts';

t.setTimeout(PATIENCE.timeout);
const client = await newClient();

t.test('a conversion whose pod is deleted gets a second attempt', PATIENCE, async (t) => {
  const { id, pod } = await holdConversion(client);
  await kubectl('delete', 'pod', pod.metadata.name);
  t.has(await client.finished(id), { status: 'completed', attempt_count: 2 });
});

t.test('classes that are set up wrongly', PATIENCE, async (t) => {
  const cramped = { resources: { requests: { memory: '64Mi' }, limits: { memory: '160Mi' } } };
  const missing = 'localhost/remold/no-such-image:1';
  // Helm would wait for the class with the missing image to be Ready.
  await release(
    'upgrade',
    { converters: { image: cramped, video: cramped, archive: { image: missing } } },
    '--wait=hookOnly',
  );
  await eventually(async () =>
    (await list('converterclasses')).every(({ metadata, status }) => status.observedGeneration === metadata.generation),
  );

  t.test('an engine that passes the memory limit ends in out_of_memory', PATIENCE, async (t) => {
    const id = await client.create(await client.upload(await film('testsrc2=s=3840x2160:d=1')), 'mp4');
    t.has(await client.finished(id), { status: 'failed', error_code: 'out_of_memory', attempt_count: 1 });
  });

  t.test('so does a worker that passes it in its own process', PATIENCE, async (t) => {
    const id = await client.create(await client.upload(await png('color=teal:s=8000x8000')), 'avif');
    t.has(await client.finished(id), { status: 'failed', error_code: 'out_of_memory', attempt_count: 1 });
  });

  t.test(
    'an image that cannot be pulled is named as the reason for waiting, and costs no attempt',
    PATIENCE,
    async (t) => {
      const id = await client.create(await client.upload(await SAMPLES.archive.input()), SAMPLES.archive.target);
      const { phase, waiting } = await eventually(async () => {
        const { status } = await get('conversion', id);
        return /pull/i.test(status.waiting.reason) && status;
      });
      t.equal(phase, 'Queued');
      t.match(waiting.message, missing);
      await kubectl('wait', '--for=condition=Ready=False', '--timeout=5m', 'converterclass/archive');

      await release('upgrade');
      await assertOutput(t, 'archive', await client.download(id));
      t.has(await client.finished(id), { attempt_count: 1 });
    },
  );
});
