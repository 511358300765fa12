import t from 'tap';
import { admin, newClient } from './client.ts';
import { holdConversion } from './held-conversion.ts';
import { eventually, get, kubectl, list, PATIENCE, release } from './installation.ts';
import { assertOutput, film, png, SAMPLES } from './samples.ts';

t.setTimeout(PATIENCE.timeout);
const client = await newClient();

const convert = async (type) => client.create(await client.upload(await SAMPLES[type].input()), SAMPLES[type].target);

/** Waits until GraphQL and the resource both give this reason, each in its spelling, and gives the message. */
function waitsFor(id, reason, inResource) {
  const query = 'query ($id: ID!) { result: conversion(id: $id) { status waitingReason waitingMessage } }';
  return eventually(async () => {
    const [record, { status }] = await Promise.all([admin(query, { id }), get('conversion', id)]);
    const isTold = record.waitingReason === reason && status.waiting?.reason === inResource;
    return isTold && record.status === 'QUEUED' && status.phase === 'Queued' && record.waitingMessage;
  });
}

async function assertFirstAttempt(t, type, id) {
  await assertOutput(t, type, await client.download(id));
  t.has(await client.finished(id), { attempt_count: 1 }, 'the wait cost no attempt');
}

/** The chart renders no `nodeSelector`, so a later upgrade meets no conflict. */
async function selectNodes(type, nodeSelector) {
  await kubectl('patch', 'converterclass', type, '--type=merge', '--patch', JSON.stringify({ spec: { nodeSelector } }));
  await eventually(async () => {
    const { metadata, status } = await get('converterclass', type);
    return status.observedGeneration === metadata.generation;
  });
}

t.test('a pod that fits no node is named as the reason for waiting', PATIENCE, async (t) => {
  await selectNodes('audio', { pool: 'none' });
  const id = await convert('audio');
  t.match(await waitsFor(id, 'UNSCHEDULABLE', 'Unschedulable'), /No node can take its pod: .*selector/);
  await selectNodes('audio', null);
  await assertFirstAttempt(t, 'audio', id);
});

t.test('so is a Job that a quota refuses', PATIENCE, async (t) => {
  await kubectl('create', 'quota', 'no-jobs', '--hard=count/jobs.batch=0');
  await eventually(async () => (await get('resourcequota', 'no-jobs')).status.used);
  const file = await client.upload(await SAMPLES.archive.input());
  // A standby would take the conversion without a new Job.
  await kubectl('delete', 'jobs', '--selector=remold.dev/worker-type=archive', '--ignore-not-found');
  const id = await client.create(file, SAMPLES.archive.target);
  t.match(await waitsFor(id, 'JOB_REFUSED', 'JobRefused'), 'exceeded quota: no-jobs');
  await kubectl('delete', 'resourcequota', 'no-jobs');
  await assertFirstAttempt(t, 'archive', id);
});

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

  t.test('an image that cannot be pulled is named as the reason for waiting', PATIENCE, async (t) => {
    const id = await convert('archive');
    t.match(await waitsFor(id, 'IMAGE_PULL', 'ImagePull'), missing);
    await kubectl('wait', '--for=condition=Ready=False', '--timeout=5m', 'converterclass/archive');
    await release('upgrade');
    await assertFirstAttempt(t, 'archive', id);
  });
});
