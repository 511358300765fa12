/** Adds to the Secret `remold-generated` whatever it lacks, and never changes a key that it has. */
import { randomBytes } from 'node:crypto';
import { ApiException, CoreV1Api, KubeConfig } from '@kubernetes/client-node';

const name = 'remold-generated';
const namespace = String(process.env['NAMESPACE']);
const hex = (bytes: number): string => randomBytes(bytes).toString('hex');
const fresh = {
  'admin-token': hex(24),
  'admin-read-token': hex(24),
  'sealing-keys': '1:' + randomBytes(32).toString('base64'),
  's3-access-key-id': hex(10),
  's3-secret-access-key': hex(20),
  'mongodb-password': hex(24),
  'valkey-password': hex(24),
  'seaweedfs-signing-key': hex(32),
};

const config = new KubeConfig();
config.loadFromCluster();
const api = config.makeApiClient(CoreV1Api);

const existing = await api.readNamespacedSecret({ name, namespace }).catch((error: unknown) => {
  if (error instanceof ApiException && error.code === 404) return undefined;
  throw error;
});
const missing = Object.entries(fresh).filter(([key]) => !existing?.data?.[key]);
const stringData = Object.fromEntries(missing);

if (!existing) {
  const metadata = { name, labels: { 'app.kubernetes.io/name': 'remold' } };
  await api.createNamespacedSecret({ namespace, body: { metadata, stringData } });
} else if (missing.length > 0) {
  await api.replaceNamespacedSecret({ name, namespace, body: Object.assign(existing, { stringData }) });
}
console.log('Made', missing.length, 'keys in the Secret', name);
