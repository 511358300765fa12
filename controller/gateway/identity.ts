import type { V1TokenReview } from '@kubernetes/client-node';
import { LRUCache } from 'lru-cache';
import { KubeError } from '../../core/kube/client.ts';
import type { WorkerPod } from '../../core/records/types.ts';
import { Unavailable } from '../../core/unavailable.ts';
import { TOKEN_AUDIENCE } from '../job-template.ts';
import type { Services } from '../world.ts';

const REVIEW_PATH = '/apis/authentication.k8s.io/v1/tokenreviews';
const FRESH_MS = 30_000;
/** With an older answer at hand, a slow Kubernetes is not waited for. */
const RECHECK_TIMEOUT_MS = 1500;

export interface Worker {
  pod: WorkerPod;
  jobName: string;
}

/** Finds out which worker pod a token is of. While Kubernetes is away its last answer holds, so running work goes on. */
export function createIdentifier({ kube, settings }: Services): (token: string) => Promise<Worker | undefined> {
  const workerUser = `system:serviceaccount:${kube.namespace}:${settings.workerServiceAccount}`;
  const reviews = new LRUCache<string, { worker?: Worker }>({
    max: 5000,
    ttl: FRESH_MS,
    noDeleteOnStaleGet: true,
    ignoreFetchAbort: true,
    async fetchMethod(token, last, { options }) {
      const review = { spec: { token, audiences: [TOKEN_AUDIENCE] } };
      try {
        const answer = await kube.send<V1TokenReview>('POST', REVIEW_PATH, review, last && RECHECK_TIMEOUT_MS);
        const worker = readReview(answer, workerUser);
        // An API server that is starting refuses good tokens for a moment.
        if (!worker) options.ttl = 1000;
        return { worker };
      } catch (error) {
        if (last) return last;
        // An API server that is starting refuses the controller too, until it has read its token and rights.
        const isRefused = error instanceof KubeError && [401, 403].includes(error.status);
        throw isRefused ? new Unavailable('Kubernetes', error) : error;
      }
    },
  });
  return async (token) => (await reviews.fetch(token))?.worker;
}

function readReview({ status }: V1TokenReview, workerUser: string): Worker | undefined {
  if (!status?.authenticated || !status.audiences?.includes(TOKEN_AUDIENCE)) return undefined;
  const extra = (key: string): string | undefined => status.user?.extra?.[`authentication.kubernetes.io/${key}`]?.[0];
  const [name, uid, node] = [extra('pod-name'), extra('pod-uid'), extra('node-name')];
  if (status.user?.username !== workerUser || !name || !uid) return undefined;
  // A review names only the pod, which Kubernetes names after its Job, with a random ending.
  return { pod: { name, uid, node }, jobName: name.slice(0, name.lastIndexOf('-')) };
}
