import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { parse, parseAllDocuments } from 'yaml';

export const ROOT = join(import.meta.dirname, '../..');
export const CHART = join(ROOT, 'charts/remold');
export const NAMESPACE = 'chart-test';
export const GRAPHVIZ = parse(readFileSync(join(ROOT, 'examples/graphviz/class.yaml'), 'utf8'));

export async function renderText(values = {}, chart = CHART) {
  const args = ['template', 'remold', chart, `--namespace=${NAMESPACE}`, '--values=-'];
  return (await execa('helm', args, { input: JSON.stringify(values) })).stdout;
}

export async function render(values, chart) {
  const objects = parseAllDocuments(await renderText(values, chart)).flatMap((document) => {
    if (document.errors.length > 0) throw document.errors[0];
    return document.toJS() ?? [];
  });
  const all = (kind) => objects.filter((object) => object.kind === kind);
  const one = (kind, name) => all(kind).find(({ metadata }) => metadata.name === name);
  const container = (name) => one('Deployment', `remold-${name}`).spec.template.spec.containers[0];
  /** A variable from a Secret reads as `SECRET/KEY`. */
  const environment = (name) =>
    Object.fromEntries(
      container(name).env.map(({ name, value, valueFrom }) => {
        const secret = valueFrom?.secretKeyRef;
        return [name, value ?? (secret ? `${secret.name}/${secret.key}` : valueFrom.fieldRef.fieldPath)];
      }),
    );
  return { objects, all, one, environment };
}

export const EXTERNAL = {
  mongodb: { enabled: false },
  valkey: { enabled: false },
  seaweedfs: { enabled: false },
  clamd: { enabled: false },
  secrets: { mongodbUrl: { name: 'database' }, redisUrl: { name: 'cache', key: 'url' } },
  settings: { clamdHost: 'clamd.security' },
  networkPolicy: { storeEgress: [{ to: [{ ipBlock: { cidr: '192.0.2.0/24' } }], ports: [{ port: 443 }] }] },
};

export const INGRESS = {
  enabled: true,
  className: 'public',
  annotations: { 'example.com/body-size': '2g' },
  host: 'convert.example.com',
  storeHost: 'files.example.com',
  tls: [{ secretName: 'certificate', hosts: ['convert.example.com', 'files.example.com'] }],
};
