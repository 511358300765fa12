import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import t from 'tap';
import { newClient } from './client.ts';
import { holdConversion } from './held-conversion.ts';
import {
  CHART,
  eventually,
  generatedSecret,
  get,
  helm,
  kubectl,
  list,
  PATIENCE,
  release,
  standbyPod,
} from './installation.ts';
import { assertOutput, SAMPLES } from './samples.ts';

t.setTimeout(PATIENCE.timeout);
const client = await newClient();

const pause = (paused) =>
  kubectl('patch', 'converterclass', 'document', '--type=merge', `--patch={"spec":{"paused":${paused}}}`);
const programPods = async () =>
  (await list('pods', '--selector=app.kubernetes.io/component in (api,controller)')).map(
    ({ metadata }) => metadata.name,
  );

/** Creates image conversions, one after the other, until `work` is done. */
async function convertDuring(work) {
  const file = await client.upload(await SAMPLES.image.input());
  const ids = [];
  const state = { done: false };
  const traffic = async () => {
    while (!state.done) {
      ids.push(await client.create(file, SAMPLES.image.target));
      await client.finished(ids.at(-1));
      // Each one starts a pod. With no pause, they would leave a small node no CPU for the upgrade.
      await sleep(3000);
    }
  };
  await Promise.all([traffic(), work().finally(() => (state.done = true))]);
  return ids;
}

t.test('an upgrade with a paused class, work in flight and a new sealing key loses nothing', PATIENCE, async (t) => {
  await pause(true);
  const letter = await client.upload(await SAMPLES.document.input());
  const queued = await client.create(letter, 'pdf', { password: 'sealed before' });
  const running = await holdConversion(client);
  const oldPods = await programPods();

  const keys = `2:${randomBytes(32).toString('base64')},${await generatedSecret('sealing-keys')}`;
  await kubectl(
    'patch',
    'secret',
    'remold-generated',
    '--patch',
    JSON.stringify({ stringData: { 'sealing-keys': keys } }),
  );
  const { data: secrets } = await get('secret', 'remold-generated');

  const during = await convertDuring(async () => {
    const input = await helm('show', 'crds', CHART);
    await execa('kubectl', ['apply', '--server-side', '--force-conflicts', '--filename=-'], { input });
    const changed = { podAnnotations: { version: 'next' } };
    await release('upgrade', { api: changed, controller: changed, converterDefaults: changed });
    await eventually(async () => (await programPods()).every((name) => !oldPods.includes(name)));
  });

  t.same((await get('secret', 'remold-generated')).data, secrets, 'the secrets are the same');
  t.equal((await get('converterclass', 'document')).spec.paused, true, 'the class is still paused');
  t.equal(await client.status(queued), 'queued');
  t.ok(await eventually(async () => (await standbyPod('audio')).metadata.annotations?.version), 'standbys are new');
  for (const id of during) await assertOutput(t, 'image', await client.download(id));

  await running.resume();
  t.has(await client.finished(running.id), { status: 'completed', attempt_count: 1 }, 'the running Job went on');

  await pause(false);
  const input = await client.download(queued);
  await t.rejects(execa('pdftotext', ['-', '-'], { input }), /Incorrect password/);
  t.match((await execa('pdftotext', ['-upw', 'sealed before', '-', '-'], { input })).stdout, 'Dear reader,');
});

t.test('an outage of MongoDB restarts no pod and takes none out of service', PATIENCE, async (t) => {
  const pods = () => list('pods', '--selector=app.kubernetes.io/component in (api,controller)');
  const health = async () =>
    (await pods()).map(({ status }) => [
      status.containerStatuses[0].restartCount,
      status.conditions.find(({ type }) => type === 'Ready'),
    ]);
  const file = await client.upload(await SAMPLES.image.input());
  const before = await health();

  await kubectl('scale', 'statefulset/remold-mongodb', '--replicas=0');
  await kubectl('wait', '--for=delete', '--timeout=5m', 'pod/remold-mongodb-0');
  await t.rejects(client.create(file, 'webp'), { status: 503 });
  await kubectl('scale', 'statefulset/remold-mongodb', '--replicas=1');

  await assertOutput(t, 'image', await client.download(await eventually(() => client.create(file, 'webp'))));
  t.same(await health(), before);
});
