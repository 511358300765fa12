/** Builds Jobs. Values in, values out. */
import { createHash } from 'node:crypto';
import type { V1Container, V1Job, V1PodSpec, V1PodTemplateSpec, V1Volume } from '@kubernetes/client-node';
import type { ControllerSettings } from '../core/settings.ts';
import { API_VERSION, type Conversion, type ConverterClass, LABELS, type OwnerReference } from '../crds/types.ts';
import type { Sharing } from './class/sharing.ts';

export const TOKEN_AUDIENCE = 'remold.dev/worker';
export const WORKER_CONTAINER = 'worker';
export const WORKER_LABELS = { 'app.kubernetes.io/name': 'remold', 'app.kubernetes.io/component': 'worker' };

const WORK_PATH = '/scratch';
const TOKEN_PATH = '/var/run/secrets/remold';
const CA_PATH = '/etc/remold/ca';
/** Long enough to read the log of a pod that failed. */
const CLASS_JOB_TTL_SECONDS = 60;

export type JobSettings = Pick<ControllerSettings, 'gatewayUrl' | 'workerServiceAccount'>;

/** The conversion that a Job is made or claimed for. */
export interface Claim {
  resource: Conversion;
  id: string;
  accountId: string;
  attempt: number;
  sharing: Sharing;
}

/** A Job for one claim or, without a claim, a standby. */
export function buildJob(converterClass: ConverterClass, settings: JobSettings, claim?: Claim): V1Job {
  const { name } = converterClass.metadata;
  const { owner, labels, ttl } = ownership(converterClass, claim);
  return {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: {
      ...(claim ? { name: `${claim.id}-${claim.attempt}` } : { generateName: `${name}-standby-` }),
      labels: {
        ...WORKER_LABELS,
        [LABELS.workerType]: name,
        [LABELS.template]: templateHash(converterClass, settings),
        ...labels,
      },
      ownerReferences: [owner],
    },
    // The controller owns retries and deadlines; activeDeadlineSeconds would count a standby's idle time.
    spec: { backoffLimit: 0, ttlSecondsAfterFinished: ttl, template: buildPod(converterClass, settings, !claim) },
  };
}

/** The merge patch that turns a standby into a claim's Job. It fails if anyone has written the Job since. */
export function buildClaimPatch(converterClass: ConverterClass, claim: Claim, resourceVersion: string): object {
  const { owner, labels, ttl } = ownership(converterClass, claim);
  return {
    metadata: { resourceVersion, labels, ownerReferences: [owner] },
    spec: { ttlSecondsAfterFinished: ttl ?? null },
  };
}

export function templateHash(converterClass: ConverterClass, settings: JobSettings): string {
  const pod = JSON.stringify(buildPod(converterClass, settings, false));
  return createHash('sha256').update(pod).digest('hex').slice(0, 12);
}

function ownership(
  converterClass: ConverterClass,
  claim?: Claim,
): { owner: OwnerReference; labels: Record<string, string>; ttl?: number } {
  const labels: Record<string, string> = claim
    ? { [LABELS.conversion]: claim.id, [LABELS.account]: claim.accountId }
    : {};
  return claim?.sharing.most === 1
    ? { labels, owner: ownerOf('Conversion', claim.resource) }
    : { labels, owner: ownerOf('ConverterClass', converterClass), ttl: CLASS_JOB_TTL_SECONDS };
}

function ownerOf(kind: string, { metadata: { name, uid } }: Conversion | ConverterClass): OwnerReference {
  return { apiVersion: API_VERSION, kind, name, uid, controller: true };
}

function buildPod(converterClass: ConverterClass, settings: JobSettings, warm: boolean): V1PodTemplateSpec {
  const { metadata, spec } = converterClass;
  const pod: V1PodSpec = {
    restartPolicy: 'Never',
    serviceAccountName: settings.workerServiceAccount,
    automountServiceAccountToken: false,
    enableServiceLinks: false,
    terminationGracePeriodSeconds: 10,
    securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
    imagePullSecrets: spec.imagePullSecrets,
    nodeSelector: spec.nodeSelector,
    tolerations: spec.tolerations,
    affinity: spec.affinity,
    priorityClassName: spec.priorityClassName,
    runtimeClassName: spec.runtimeClassName,
    containers: [buildContainer(converterClass, settings, warm)],
    volumes: buildVolumes(converterClass),
  };
  const labels = { ...spec.podLabels, ...WORKER_LABELS, [LABELS.workerType]: metadata.name };
  return { metadata: { labels, annotations: spec.podAnnotations }, spec: pod };
}

function buildContainer({ metadata, spec }: ConverterClass, settings: JobSettings, warm: boolean): V1Container {
  const env = {
    REMOLD_GATEWAY_URL: settings.gatewayUrl,
    REMOLD_TOKEN_FILE: `${TOKEN_PATH}/token`,
    REMOLD_WARM: String(warm),
    REMOLD_CPU_LIMIT: String(spec.resources?.limits?.cpu ?? ''),
    HOME: WORK_PATH,
    TMPDIR: WORK_PATH,
    ...(spec.caConfigMap && { NODE_EXTRA_CA_CERTS: `${CA_PATH}/ca.crt` }),
  };
  return {
    name: WORKER_CONTAINER,
    image: spec.image,
    imagePullPolicy: spec.imagePullPolicy,
    // Arguments, not a command, so that the image's init stays the first process.
    args: ['remold-worker', metadata.name],
    env: Object.entries(env).map(([name, value]) => ({ name, value })),
    resources: spec.resources as V1Container['resources'],
    terminationMessagePolicy: 'FallbackToLogsOnError',
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } },
    volumeMounts: [
      { name: 'work', mountPath: WORK_PATH },
      { name: 'token', mountPath: TOKEN_PATH, readOnly: true },
      ...(spec.caConfigMap ? [{ name: 'ca', mountPath: CA_PATH, readOnly: true }] : []),
    ],
  };
}

function buildVolumes({ spec }: ConverterClass): V1Volume[] {
  const serviceAccountToken = { audience: TOKEN_AUDIENCE, expirationSeconds: 3600, path: 'token' };
  return [
    { name: 'work', emptyDir: { sizeLimit: spec.workVolumeSize } },
    { name: 'token', projected: { sources: [{ serviceAccountToken }] } },
    ...(spec.caConfigMap ? [{ name: 'ca', configMap: { name: spec.caConfigMap } }] : []),
  ];
}
