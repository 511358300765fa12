/** Deletes the workers' Jobs, which no release owns. */
import { BatchV1Api, KubeConfig } from '@kubernetes/client-node';

const config = new KubeConfig();
config.loadFromCluster();
await config.makeApiClient(BatchV1Api).deleteCollectionNamespacedJob({
  namespace: String(process.env['NAMESPACE']),
  labelSelector: 'app.kubernetes.io/name=remold,app.kubernetes.io/component=worker',
  propagationPolicy: 'Background',
});
