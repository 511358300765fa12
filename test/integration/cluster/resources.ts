import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { getJson, whilePaused } from '../../support/classes.ts';
import { graphql, newClient } from '../../support/client.ts';
import { tool } from '../../support/image-judges.ts';
import { until } from '../../support/until.ts';

const read = (path) => parse(readFileSync(new URL(`../../../crds/${path}`, import.meta.url), 'utf8'));

function undocumented({ description, properties = {}, items }, path) {
  const inner = Object.entries(items?.properties ?? properties).flatMap(([key, part]) =>
    undocumented(part, `${path}.${key}`),
  );
  return description || path.endsWith('.metadata') ? inner : [path, ...inner];
}

export async function resources(t, stack) {
  const { kubectl } = stack;
  const client = await newClient(stack);
  const file = await client.upload();
  const byHand = (name, spec) => {
    const example = read('examples/conversion.yaml');
    return kubectl('apply', '-f', '-', {
      ...example,
      metadata: { name },
      spec: { ...example.spec, inputFileId: file.id, ...spec },
    });
  };
  const patch = (name, spec) => kubectl('patch', 'conversion', name, '--type=merge', '-p', JSON.stringify({ spec }));

  await t.test('a conversion shows in kubectl, owns a Job of its class, and is the same in GraphQL', async (t) => {
    const id = await client.convert(file);
    await kubectl('wait', '--for=condition=Succeeded', '--timeout=120s', `conversion/${id}`);
    t.match(
      await kubectl('get', 'conv', id),
      /SOURCE +TARGET +WORKER +PHASE +PROGRESS +AGE\n\S+ +png +webp +image +Completed +100/,
    );
    const { metadata, status } = await getJson(stack, 'conversion', id);
    t.has(metadata.labels, { 'remold.dev/account': client.accountId, 'remold.dev/worker-type': 'image' });
    t.has(status, {
      jobName: `${id}-1`,
      attempts: 1,
      observedGeneration: 1,
      output: { fileId: (await client.snapshot(id)).output.file_id },
    });
    const [job, converterClass] = [
      await getJson(stack, 'job', status.jobName),
      await getJson(stack, 'converterclass', 'image'),
    ];
    t.has(job.metadata.ownerReferences, [{ kind: 'Conversion', uid: metadata.uid }]);
    t.equal(job.spec.template.spec.containers[0].image, converterClass.spec.image);
    t.equal(
      (await graphql(stack, 'query($id: ID!) { conversion(id: $id) { jobName } }', { id })).conversion.jobName,
      status.jobName,
    );
    t.ok(await until(async () => /Events:[^]*Normal +Completed/.test(await kubectl('describe', 'conversion', id))));
  });

  await t.test('one written by hand runs under the account of its file, with its uid as its id', async (t) => {
    await byHand('thumbnail', { options: { width: 32 } });
    await kubectl('wait', '--for=condition=Succeeded', '--timeout=120s', 'conversion/thumbnail');
    const { metadata } = await getJson(stack, 'conversion', 'thumbnail');
    t.equal(metadata.labels['remold.dev/account'], client.accountId);
    t.equal(tool('identify', ['-format', '%m %w', '-'], await client.download(metadata.uid)).toString(), 'WEBP 32');
  });

  await t.test('an invalid one fails with the reason', async (t) => {
    for (const [name, spec, code] of [
      ['no-file', { inputFileId: 'fil-none' }, 'not_found'],
      ['no-pair', { targetFormat: 'mp3' }, 'unsupported_pair'],
    ]) {
      await byHand(name, spec);
      await kubectl('wait', '--for=condition=Succeeded=false', '--timeout=120s', 'conversion', name);
      t.has((await getJson(stack, 'conversion', name)).status, { phase: 'Failed', error: { code } });
    }
    await t.rejects(byHand('leaky', { options: { password: 'x' } }), /passwords cannot be kept in a resource/);
  });

  await t.test('only `cancelled` can change, and both it and a deletion cancel', (t) =>
    whilePaused(stack, 'image', async () => {
      const [flagged, deleted] = [await client.convert(file), await client.convert(file)];
      await kubectl(
        'wait',
        '--for=jsonpath={.status.waiting.reason}=Paused',
        '--timeout=120s',
        `conv/${flagged}`,
        `conv/${deleted}`,
      );
      const status = { queued: 2, running: 0, conditions: [{ type: 'Ready', status: 'True', reason: 'Paused' }] };
      await kubectl('wait', '--for=jsonpath={.status.queued}=2', '--timeout=120s', 'converterclass/image');
      t.has((await getJson(stack, 'converterclass', 'image')).status, status);
      for (const change of [
        { targetFormat: 'png' },
        { preset: null },
        { options: { width: '1' } },
        { preserveMetadata: true },
      ]) {
        await t.rejects(patch(flagged, change), /immutable/);
      }
      await patch(flagged, { cancelled: true });
      await t.rejects(patch(flagged, { cancelled: false }), /cannot be turned off/);
      await kubectl('delete', 'conversion', deleted);
      t.same(
        [(await client.settled(flagged)).status, (await client.settled(deleted)).status],
        ['cancelled', 'cancelled'],
      );
    }),
  );

  await t.test('every field is documented, and a class must be named after a worker type', async (t) => {
    for (const name of ['conversions', 'converterclasses'])
      t.same(undocumented(read(`${name}.yaml`).spec.versions[0].schema.openAPIV3Schema, name), []);
    const example = read('examples/converterclass.yaml');
    await t.resolves(kubectl('apply', '--dry-run=server', '-f', '-', example));
    await t.rejects(
      kubectl('apply', '-f', '-', { ...example, metadata: { name: 'pictures' } }),
      /must be a worker type/,
    );
  });

  await t.test('the API, the controller and the workers have only their own rights', async (t) => {
    const may = (account, ...what) =>
      kubectl('auth', 'can-i', ...what, `--as=system:serviceaccount:${stack.namespace}:remold-${account}`).then(
        () => true,
        (error) => error.stdout.trim() !== 'no',
      );
    t.same([await may('api', 'create', 'conversions'), await may('api', 'create', 'jobs')], [true, false]);
    t.same([await may('controller', 'create', 'jobs'), await may('controller', 'get', 'secrets')], [true, false]);
    t.equal(await may('worker', 'list', 'conversions'), false);
  });
}
