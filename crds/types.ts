/** The resources of `remold.dev/v1alpha1`. The definitions beside this file document each field. */
import type { V1Affinity, V1Toleration } from '@kubernetes/client-node';
import type { Facts, Warning } from '../core/worker-protocol.ts';

export const API_VERSION = 'remold.dev/v1alpha1';

export const LABELS = {
  conversion: 'remold.dev/conversion',
  account: 'remold.dev/account',
  workerType: 'remold.dev/worker-type',
  sourceFormat: 'remold.dev/source-format',
  bulk: 'remold.dev/bulk',
  pipeline: 'remold.dev/pipeline',
  step: 'remold.dev/step',
  /** On a Job: the hash of the class's template that it was made from. */
  template: 'remold.dev/template',
} as const;

export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
  controller?: boolean;
}

/** Metadata as the API server sends it, with times as text. */
export interface Metadata {
  name: string;
  namespace: string;
  uid: string;
  resourceVersion: string;
  generation?: number;
  creationTimestamp: string;
  deletionTimestamp?: string;
  labels?: Record<string, string>;
  ownerReferences?: OwnerReference[];
}

export interface Condition {
  type: string;
  status: 'True' | 'False' | 'Unknown';
  reason: string;
  message: string;
  lastTransitionTime: string;
  observedGeneration?: number;
}

export interface ConversionSpec {
  inputFileId: string;
  inputFileIds?: string[];
  assets?: Record<string, string>;
  targetFormat: string;
  preset?: string;
  options: Record<string, string | number>;
  preserveMetadata: boolean;
  cancelled: boolean;
}

export type Phase = 'Queued' | 'Scanning' | 'Processing' | 'Completed' | 'Failed' | 'Cancelled';

export interface ConversionStatus {
  phase: Phase;
  observedGeneration?: number;
  conversionId?: string;
  sourceFormat?: string;
  workerType?: string;
  className?: string;
  jobName?: string;
  attempts?: number;
  progress?: number;
  queuedAt?: string;
  startedAt?: string;
  completedAt?: string;
  waiting?: { reason: string; message: string };
  output?: { fileId: string; sizeBytes: number; sha256: string; facts?: Facts };
  inputFacts?: Facts;
  warnings?: Warning[];
  error?: { code: string; message: string };
  conditions?: Condition[];
}

export interface Conversion {
  metadata: Metadata;
  spec: ConversionSpec;
  status: ConversionStatus;
}

type Quantities = Record<string, string | number>;

export interface ConverterClassSpec {
  image: string;
  imagePullPolicy?: string;
  imagePullSecrets?: { name: string }[];
  resources?: { requests?: Quantities; limits?: Quantities };
  workVolumeSize: string;
  nodeSelector?: Record<string, string>;
  tolerations?: V1Toleration[];
  affinity?: V1Affinity;
  priorityClassName?: string;
  runtimeClassName?: string;
  podLabels?: Record<string, string>;
  podAnnotations?: Record<string, string>;
  caConfigMap?: string;
  timeoutSeconds: number;
  maxConcurrent: number;
  maxConcurrentPerAccount?: number;
  standby: number;
  maxConversionsPerJob: number;
  maxConversionsPerSharedJob?: number;
  paused?: boolean;
  /** Only a class of the operator's own has these, and `readOwnClass` checks them. */
  formats?: unknown[];
  converts?: unknown[];
}

export interface ConverterClassStatus {
  observedGeneration?: number;
  queued: number;
  backlog: number;
  running: number;
  standby: number;
  conditions: Condition[];
}

export interface ConverterClass {
  metadata: Metadata;
  spec: ConverterClassSpec;
  status?: ConverterClassStatus;
}
