/** The release under test, in the cluster that run.sh made. */
import { join } from 'node:path';
import { execa } from 'execa';
import { until } from '../support/until.ts';

export const CHART = join(import.meta.dirname, '../../charts/remold');
export const TYPES = ['image', 'audio', 'video', 'document', 'archive', 'browser', 'ocr'];
export const NODE_PORTS = { api: 30_080, admin: 30_081, seaweedfs: 30_333 };
/** For each test and each file. Servers start slowly on a small, busy machine. */
export const PATIENCE = { timeout: 3_600_000 };

const { E2E_CLUSTER, REGISTRY, TAG } = process.env;
if (!E2E_CLUSTER) throw new Error('These tests change the cluster that they find. Run them with `make e2e`.');

/** An object among the arguments goes to standard input. */
async function call(program, args) {
  const input = args.find((arg) => typeof arg === 'object');
  const words = args.filter((arg) => arg !== input);
  return (await execa(program, ['--namespace=remold', ...words], { input: JSON.stringify(input ?? '') })).stdout;
}

export const kubectl = (...args) => call('kubectl', args);
export const helm = (...args) => call('helm', args);
export const get = async (...args) => JSON.parse(await kubectl('get', ...args, '--output=json'));
export const list = async (...args) => (await get(...args)).items;
export const eventually = (probe) => until(probe, { seconds: 600 });
export const imageOf = (type) => `${REGISTRY}/converter-${type}:${TAG}`;

/** The defaults, but for the images, and for requests that fit two cores. */
function baseFlags() {
  const servers = ['mongodb', 'valkey', 'seaweedfs', 'clamd'];
  const standIns = servers.map((name) => `${name}.image=localhost/remold-stand-in/servers:local`);
  return [
    `image.registry=${REGISTRY}`,
    `image.tag=${TAG}`,
    // A mirror that is not there: the scanner must serve while freshclam fails.
    'clamd.freshclam.config={PrivateMirror http://127.0.0.1:1}',
    'settings.requestsPerMinute=100000',
    'settings.conversionsPerMinute=100000',
    ...TYPES.map((type) => `converters.${type}.resources.requests.cpu=50m`),
    // The stand-in's SeaweedFS is older than the chart's, and would end at a flag that it lacks.
    ...(E2E_CLUSTER === 'bare' ? [...standIns, 'seaweedfs.extraArgs=null'] : []),
  ].map((value) => `--set=${value}`);
}

export function release(verb, values = {}, wait = '--wait') {
  return helm(verb, 'remold', CHART, '--values=-', values, ...baseFlags(), wait, '--timeout=15m');
}

/** A namespace that enforces `restricted`, with node ports that outlast any pod, unlike a port-forward. */
export async function createNamespace() {
  const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  const service = (name, component) => ({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: `e2e-${name}` },
    spec: {
      type: 'NodePort',
      selector: { 'app.kubernetes.io/component': component },
      ports: [{ port: 80, nodePort: NODE_PORTS[name], targetPort: { api: 'http', seaweedfs: 's3' }[name] ?? name }],
    },
  });
  const items = [
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'remold', labels } },
    service('api', 'api'),
    service('admin', 'api'),
    service('seaweedfs', 'seaweedfs'),
  ];
  await kubectl('create', '--filename=-', { apiVersion: 'v1', kind: 'List', items });
}

export async function generatedSecret(key) {
  return Buffer.from((await get('secret', 'remold-generated')).data[key], 'base64').toString();
}

/** The running pods of a class's unclaimed Jobs. */
export async function standbyPods(type) {
  const ofType = `--selector=remold.dev/worker-type=${type}`;
  const [jobs, pods] = await Promise.all([list('jobs', `${ofType},!remold.dev/conversion`), list('pods', ofType)]);
  return pods.filter(
    ({ metadata, status }) =>
      status.phase === 'Running' &&
      !metadata.deletionTimestamp &&
      jobs.some((job) => job.metadata.name === metadata.labels['job-name']),
  );
}

export const standbyPod = (type) => eventually(async () => (await standbyPods(type))[0]);

export async function podOf(conversionId) {
  const { status } = await get('conversion', conversionId);
  return status?.jobName && (await list('pods', `--selector=job-name=${status.jobName}`))[0];
}

export const shellIn = (pod, script, ...args) =>
  kubectl('exec', pod.metadata.name, '--', 'sh', '-c', script, 'sh', ...args);
