import t from 'tap';
import { newClient } from './client.ts';
import { holdConversion } from './held-conversion.ts';
import { createNamespace, eventually, get, helm, kubectl, list, PATIENCE, release } from './installation.ts';
import { assertOutput, SAMPLES } from './samples.ts';

t.setTimeout(PATIENCE.timeout);
const client = await newClient();
const picture = await client.upload(await SAMPLES.image.input());
const old = await client.create(picture, SAMPLES.image.target);
const oldOutput = await client.download(old);

const names = async (kind) => (await list(kind)).map(({ metadata }) => metadata.name);
const patch = (kind, name, spec) => kubectl('patch', kind, name, '--type=merge', '--patch', JSON.stringify({ spec }));

t.test('an uninstall leaves no Job or pod, and a new install goes on where it stopped', PATIENCE, async (t) => {
  const running = await holdConversion(client);
  await helm('uninstall', 'remold', '--wait', '--timeout=10m');
  t.ok(await eventually(async () => (await names('jobs,pods')).length === 0), 'no Job or pod is left');
  t.same(await names('secrets'), ['remold-generated']);
  t.equal((await names('persistentvolumeclaims')).length, 4);

  await release('install');
  t.same(await eventually(() => client.download(old)), oldOutput, 'the old key downloads the old output');
  t.has(await client.finished(running.id), { status: 'completed', attempt_count: 2 });
});

t.test(
  'after the namespace is lost, an install on the kept data and secrets runs what was unfinished',
  PATIENCE,
  async (t) => {
    await patch('converterclass', 'image', { paused: true });
    const unfinished = await client.create(picture, SAMPLES.image.target);
    await eventually(async () => (await get('conversion', unfinished)).status.waiting);
    const { data } = await get('secret', 'remold-generated');
    const claims = await list('persistentvolumeclaims');
    for (const { spec } of claims)
      await patch('persistentvolume', spec.volumeName, { persistentVolumeReclaimPolicy: 'Retain' });

    // A controller that saw the Conversion go would take that for a cancel. In a lost cluster, none is left to see it.
    await helm('uninstall', 'remold', '--wait', '--timeout=10m');
    await kubectl('delete', 'namespace', 'remold', '--timeout=10m');

    await createNamespace();
    await kubectl('create', '--filename=-', {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: 'remold-generated' },
      data,
    });
    for (const { spec } of claims)
      await patch('persistentvolume', spec.volumeName, { claimRef: { uid: null, resourceVersion: null } });
    await release('install');

    await assertOutput(t, 'image', await eventually(() => client.download(unfinished)));
    t.ok((await names('conversions')).includes(unfinished), 'its Conversion was written again');
  },
);
