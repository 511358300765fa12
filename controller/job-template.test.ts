import t from 'tap';
import { aClass, aResource } from '../test/support/builders.ts';
import { buildClaimPatch, buildJob, templateHash } from './job-template.ts';

const settings = { gatewayUrl: 'http://gateway', workerServiceAccount: 'worker' };
const claim = { resource: aResource(), id: 'cnv-1', accountId: 'acc-1', attempt: 2, sharing: { most: 1 } };
const ownerOf = (job) => [job.metadata.ownerReferences[0].kind, job.spec.ttlSecondsAfterFinished];

t.test('a Job is named after its attempt, runs the image of its class, and is not retried by Kubernetes', async (t) => {
  const { metadata, spec } = buildJob(aClass({ runtimeClassName: 'gvisor' }), settings, claim);
  t.has(metadata, { name: 'cnv-1-2', labels: { 'remold.dev/conversion': 'cnv-1', 'remold.dev/account': 'acc-1' } });
  t.equal(spec.backoffLimit, 0);
  t.has(spec.template.spec, {
    automountServiceAccountToken: false,
    runtimeClassName: 'gvisor',
    containers: [{ image: 'converter:1' }],
  });
});

t.test('the Conversion owns its Job, and the class owns standbys and reusable Jobs, which expire', async (t) => {
  t.strictSame(ownerOf(buildJob(aClass(), settings, claim)), ['Conversion', undefined]);
  t.strictSame(ownerOf(buildClaimPatch(aClass(), claim, '7')), ['Conversion', null]);
  t.strictSame(ownerOf(buildJob(aClass(), settings)), ['ConverterClass', 60]);
  t.strictSame(ownerOf(buildJob(aClass(), settings, { ...claim, sharing: { most: 5 } })), ['ConverterClass', 60]);
});

t.test('the hash follows the pod, and not how many of them run', async (t) => {
  const hash = (spec) => templateHash(aClass(spec), settings);
  t.equal(hash({ paused: true, standby: 3, maxConcurrent: 9, timeoutSeconds: 1 }), hash({}));
  t.not(hash({ image: 'converter:2' }), hash({}));
  t.not(hash({ resources: { limits: { memory: '1Gi' } } }), hash({}));
});

t.test("a class's pod labels cannot take a worker out of its NetworkPolicy", async (t) => {
  const job = buildJob(aClass({ podLabels: { 'app.kubernetes.io/component': 'api', team: 'x' } }), settings);
  t.has(job.spec.template.metadata.labels, { 'app.kubernetes.io/component': 'worker', team: 'x' });
});
