/** etcd, kube-apiserver and kube-controller-manager, with their credentials. */
import { execFileSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { NAMESPACE, type Stack, writePrivate } from '../home.ts';
import { certificateOf, Kubernetes } from '../kubernetes.ts';
import { LOOPBACK, urlOf } from '../ports.ts';
import { run, type Server } from '../programs.ts';
import { answers } from './probes.ts';

const CONTROLLERS = 'job,garbagecollector,serviceaccount,ttl-after-finished,namespace,podgc';

export const etcd: Server = { name: 'etcd', isReady: ({ ports }) => answers(ports.etcd, '/health') };
export const apiServer: Server = { name: 'kube-apiserver', isReady: (stack) => serves(stack, '/readyz') };
export const controllerManager: Server = {
  name: 'kube-controller-manager',
  isReady: (stack) => serves(stack, `/api/v1/namespaces/${NAMESPACE}/serviceaccounts/default`),
};

export async function serves(stack: Stack, path: string): Promise<boolean> {
  const kubernetes = new Kubernetes(stack);
  await kubernetes.call('GET', path).finally(() => kubernetes.close());
  return true;
}

export function kubeconfigOf(home: string, user: 'admin' | 'api' | 'controller'): string {
  return join(home, 'config/kubernetes', `${user}.kubeconfig`);
}

export async function startKubernetes(stack: Stack): Promise<void> {
  await startEtcd(stack);
  const folder = join(stack.home, 'config/kubernetes');
  const args = [
    `--etcd-servers=${urlOf(stack.ports.etcd)}`,
    `--bind-address=${LOOPBACK}`,
    `--advertise-address=${LOOPBACK}`,
    `--secure-port=${stack.ports.kubernetes}`,
    '--endpoint-reconciler-type=none',
    `--tls-cert-file=${certificateOf(stack.home)}`,
    `--tls-private-key-file=${folder}/server.key`,
    `--token-auth-file=${folder}/tokens.csv`,
    '--authorization-mode=RBAC',
    `--service-account-key-file=${folder}/signing.key`,
    `--service-account-signing-key-file=${folder}/signing.key`,
    '--service-account-issuer=https://kubernetes.default.svc',
    '--service-cluster-ip-range=10.96.0.0/24',
    // This etcd sends no progress notices, without which a streamed list dies after 3 s.
    '--feature-gates=WatchList=false',
    '--profiling=false',
  ];
  await run(stack, apiServer, { command: join(stack.tools, 'kube-apiserver'), args });
}

export function startControllerManager(stack: Stack): Promise<void> {
  const args = [
    `--kubeconfig=${kubeconfigOf(stack.home, 'admin')}`,
    `--controllers=${CONTROLLERS}`,
    '--leader-elect=false',
    '--secure-port=0',
    // At the default of 20 calls a second, a batch of Jobs would wait for its pods.
    '--kube-api-qps=500',
    '--kube-api-burst=1000',
  ];
  return run(stack, controllerManager, { command: join(stack.tools, 'kube-controller-manager'), args });
}

function startEtcd(stack: Stack): Promise<void> {
  const [client, peer] = [urlOf(stack.ports.etcd), urlOf(stack.ports.etcdPeer)];
  const args = [
    '--data-dir=.',
    '--logger=zap',
    `--listen-client-urls=${client}`,
    `--advertise-client-urls=${client}`,
    `--listen-peer-urls=${peer}`,
    `--initial-advertise-peer-urls=${peer}`,
    `--initial-cluster=default=${peer}`,
    // A lone member waits this long before it elects itself.
    '--election-timeout=500',
  ];
  const env = process.arch === 'arm64' ? { ETCD_UNSUPPORTED_ARCH: 'arm64' } : undefined;
  return run(stack, etcd, { command: join(stack.tools, 'etcd'), args, env });
}

export function writeCredentials(stack: Stack): void {
  const { home, secrets } = stack;
  if (!existsSync(certificateOf(home))) makeKeys(stack);
  // RBAC knows a ServiceAccount by its user name, so these tokens carry exactly the chart's rules and never expire.
  const account = (name: string): string =>
    `system:serviceaccount:${NAMESPACE}:${name},${name},"system:serviceaccounts,system:serviceaccounts:${NAMESPACE}"`;
  const users = [
    `${secrets.clusterAdminToken},admin,admin,system:masters`,
    `${secrets.apiAccountToken},${account('remold-api')}`,
    `${secrets.controllerAccountToken},${account('remold-controller')}`,
  ];
  writePrivate(join(home, 'config/kubernetes/tokens.csv'), users.join('\n'));
  writePrivate(kubeconfigOf(home, 'admin'), kubeconfig(stack, secrets.clusterAdminToken));
  writePrivate(kubeconfigOf(home, 'api'), kubeconfig(stack, secrets.apiAccountToken));
  writePrivate(kubeconfigOf(home, 'controller'), kubeconfig(stack, secrets.controllerAccountToken));
}

/** The certificate that kube-apiserver would make for itself is slow to make, and expires after a year. */
function makeKeys({ home, tools }: Stack): void {
  const writeKey = (name: string): string => {
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    const pem = privateKey.export({ type: 'sec1', format: 'pem' }).toString();
    return writePrivate(join(home, 'config/kubernetes', name), pem);
  };
  writeKey('signing.key');
  const subject = ['-subj', '/CN=remold', '-addext', `subjectAltName=IP:${LOOPBACK}`];
  const args = ['req', '-x509', '-days', '36500', '-key', writeKey('server.key'), ...subject];
  writePrivate(certificateOf(home), execFileSync(join(tools, 'openssl'), args, { encoding: 'utf8', env: {} }));
}

function kubeconfig({ home, ports }: Stack, token: string): string {
  const cluster = { server: `https://${LOOPBACK}:${ports.kubernetes}`, 'certificate-authority': certificateOf(home) };
  return stringify({
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name: 'remold', cluster }],
    users: [{ name: 'remold', user: { token } }],
    contexts: [{ name: 'remold', context: { cluster: 'remold', user: 'remold', namespace: NAMESPACE } }],
    'current-context': 'remold',
  });
}
