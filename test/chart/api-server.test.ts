import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { parse } from 'yaml';
import { buildJob } from '../../controller/job-template.ts';
import { startStack } from '../support/stack.ts';
import { until } from '../support/until.ts';
import { CHART, EXTERNAL, GRAPHVIZ, INGRESS, NAMESPACE, render, ROOT } from './render.ts';

const stack = await startStack(t, { serversOnly: true });
const kubectl = (...args) => stack.kubectl(...args);
const listOf = (items) => ({ apiVersion: 'v1', kind: 'List', items });
const validate = (objects) =>
  kubectl(
    'create',
    `--namespace=${NAMESPACE}`,
    '--dry-run=server',
    '--validate=strict',
    '--warnings-as-errors',
    '--filename=-',
    listOf(objects),
  );

/** The Prometheus Operator is not here, so of its kinds only the metadata is validated. */
const operatorKind = (kind, plural) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `${plural}.monitoring.coreos.com` },
  spec: {
    group: 'monitoring.coreos.com',
    scope: 'Namespaced',
    names: { kind, plural },
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
      },
    ],
  },
});

// `enforce` looks only at pods. `warn` also looks at what would make one.
const labels = { 'pod-security.kubernetes.io/enforce': 'restricted', 'pod-security.kubernetes.io/warn': 'restricted' };
await kubectl(
  'create',
  '--filename=-',
  listOf([
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: NAMESPACE, labels } },
    operatorKind('ServiceMonitor', 'servicemonitors'),
    operatorKind('PrometheusRule', 'prometheusrules'),
  ]),
);
await until(() => kubectl('get', `--namespace=${NAMESPACE}`, 'serviceaccount/default'));
await until(() => kubectl('get', 'servicemonitors,prometheusrules').then(() => true));

const placement = {
  nodeSelector: { pool: 'convert' },
  tolerations: [{ key: 'convert', operator: 'Exists' }],
  affinity: {
    podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: 'zone', labelSelector: {} }] },
  },
  podLabels: { team: '7' },
  podAnnotations: { 'example.com/note': 'a: "b"' },
};
const program = {
  ...placement,
  priorityClassName: 'system-cluster-critical',
  maxUnavailable: '25%',
  serviceAccountAnnotations: { 'example.com/role': 'remold' },
  extraEnv: [{ name: 'TZ', value: 'UTC' }],
  extraVolumes: [{ name: 'extra', secret: { secretName: 'extra' } }],
  extraVolumeMounts: [{ name: 'extra', mountPath: '/extra' }],
  topologySpreadConstraints: [
    { maxSkew: 1, topologyKey: 'zone', whenUnsatisfiable: 'DoNotSchedule', labelSelector: {} },
  ],
};
const VALUES = {
  'the defaults': {},
  'external servers': EXTERNAL,
  'every optional part': {
    image: { pullSecrets: ['first', 'second'], tag: '1' },
    trust: { caConfigMap: 'company' },
    ingress: INGRESS,
    api: { ...program, service: { type: 'LoadBalancer', annotations: { 'example.com/internal': 'true' } } },
    controller: program,
    converterDefaults: { ...placement, runtimeClassName: 'gvisor' },
    converters: { browser: { enabled: true }, ocr: { enabled: true } },
    extraConverters: { graphviz: GRAPHVIZ.spec },
    hooks: { podAnnotations: placement.podAnnotations, podLabels: placement.podLabels },
    mongodb: { ...placement, persistence: { existingClaim: 'mine' } },
    seaweedfs: { persistence: { storageClassName: 'fast', size: '1Ti' } },
  },
  'the least': {
    networkPolicy: { enabled: false },
    clamd: { freshclam: { enabled: false } },
    api: { replicas: 1, podSecurityContext: { runAsUser: null, runAsGroup: null } },
    converters: { image: { standby: 0 } },
  },
};

for (const [name, values] of Object.entries(VALUES)) {
  t.test(`the API server accepts ${name} under the restricted level, with the workers' Jobs`, async (t) => {
    const { objects, all } = await render(values);
    const settings = { gatewayUrl: 'http://remold-gateway:8082', workerServiceAccount: 'remold-worker' };
    const jobs = all('ConverterClass').map(({ metadata, spec }) =>
      buildJob({ metadata: { ...metadata, uid: '1' }, spec }, settings),
    );
    t.equal((await validate([...objects, ...jobs])).trim().split('\n').length, objects.length + jobs.length);
  });
}

t.test('it accepts the values that the production guide shows', async (t) => {
  const examples = (await readFile(join(ROOT, 'docs/production.md'), 'utf8')).match(/(?<=^```yaml\n).*?(?=^```)/gms);
  for (const example of examples)
    await t.resolves(validate((await render(parse(example))).objects), example.split('\n')[0]);
});

t.test('the monitoring objects carry the alerts and the dashboard unchanged', async (t) => {
  const on = { enabled: true, labels: { release: 'prometheus' } };
  const { objects, one } = await render({ monitoring: { serviceMonitor: on, prometheusRule: on, dashboard: on } });
  await validate(objects);
  const file = (name) => readFile(join(CHART, 'files', name), 'utf8');
  t.same(one('PrometheusRule', 'remold-alerts').spec, parse(await file('alerts.yaml')));
  t.equal(one('ConfigMap', 'remold-dashboard').data['remold.json'], await file('dashboard.json'));
  t.has(one('ServiceMonitor', 'remold-metrics').metadata.labels, on.labels);
});

t.test('it refuses a render whose pod breaks the restricted level', async (t) => {
  const { objects } = await render({ valkey: { podSecurityContext: { runAsUser: 0 } } });
  await t.rejects(validate(objects), /PodSecurity "restricted/);
});

// Last, as it leaves a definition changed.
t.test('Helm stops at a definition that was not upgraded, and says what to run', async (t) => {
  const helm = () =>
    execa('helm', ['template', 'remold', CHART, `--namespace=${NAMESPACE}`, '--dry-run=server'], {
      env: { KUBECONFIG: stack.kubeconfig },
    });
  await t.resolves(helm());
  const path = '/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/formats';
  const patch = JSON.stringify([{ op: 'remove', path }]);
  await kubectl('patch', 'crd', 'converterclasses.remold.dev', '--type=json', `--patch=${patch}`);
  await t.rejects(helm(), {
    stderr: /converterclasses\.remold\.dev in the cluster lacks spec\.formats.*helm show crds/,
  });
});
