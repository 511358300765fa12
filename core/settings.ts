/** Every setting of the API and the controller. `allowFreeTier` is read from `REMOLD_ALLOW_FREE_TIER`, and so on. */
import { z } from 'zod';
import { isRangeList } from './outbound-addresses.ts';
import { DEFAULT_LIMITS } from './worker-protocol.ts';

const HOUR = 3600;
const DAY = 24 * HOUR;

const text = z.string();
const flag = z.stringbool();
const port = z.coerce.number().int().min(1).max(65_535);
const count = z.coerce.number().int().min(1);
const seconds = z.coerce.number().positive();
const address = z.url({ protocol: /^https?$/ });
const token = z.string().min(16);

const shared = {
  host: text.default('127.0.0.1').describe('The address that every port binds to.'),
  logLevel: z.enum(['debug', 'info', 'warn', 'error']).default('info').describe('The least level that is logged.'),
  namespace: text.optional().describe('The namespace of the resources. Without it, that of the pod or kubeconfig.'),
  mongodbUrl: text.regex(/^mongodb(\+srv)?:\/\//).describe('A MongoDB replica set.'),
  mongodbDatabase: text.optional().describe('The database. Without it, the one in the URL, else `remold`.'),
  s3Endpoint: address.optional().describe('The object store, as the API and the controller reach it. Unset for AWS.'),
  s3PublicEndpoint: address.optional().describe('The store in the addresses that clients get, if it differs.'),
  s3WorkerEndpoint: address.optional().describe('The store in the addresses that workers get, if it differs.'),
  s3Bucket: text.default('remold').describe('The bucket. Credentials come from the default chain of the AWS SDK.'),
  s3Region: text.default('us-east-1').describe('The region of the bucket.'),
  s3ForcePathStyle: flag.default(true).describe('Puts the bucket in the path of an address, not in its host.'),
  s3CreateBucket: flag.default(false).describe('Makes the bucket if it is missing.'),
  sealingKeys: text
    .regex(/^[\w.-]+:[\w+/-]{43}=?(,[\w.-]+:[\w+/-]{43}=?)*$/, 'expected ID:KEY, with 32 bytes in base64 as KEY')
    .describe('`ID:KEY,…`, each key 32 bytes in base64. The first seals secrets, and all of them open.'),
  allowFreeTier: flag.default(false).describe('Admits the keys of free accounts, under the free limits.'),
  uploadAddressSeconds: count.default(900).describe('The life of an upload address.'),
  uploadGraceSeconds: seconds
    .default(4 * HOUR)
    .describe('How long after that an upload may still arrive and be finalized.'),
  inputRetentionSeconds: seconds.default(DAY).describe('The life of an uploaded file.'),
  outputRetentionSeconds: seconds.default(7 * DAY).describe('The life of an output.'),
  freeOutputRetentionSeconds: seconds.default(DAY).describe('The life of an output of a free account.'),
  recordRetentionSeconds: seconds.default(30 * DAY).describe('How long a finished conversion can still be read.'),
  queueDeadlineSeconds: seconds.default(DAY).describe('How long a conversion may wait before it fails.'),
  maxResourcesPerAccount: count
    .default(500)
    .describe('Unfinished Conversions of one account and class in Kubernetes. More wait in MongoDB.'),
  maxResources: count.default(2000).describe('Unfinished Conversions in Kubernetes, over all accounts.'),
  outboundAllow: text
    .refine(isRangeList, 'expected CIDR ranges with commas, such as 10.1.0.0/16,fd00::/8')
    .optional()
    .describe('CIDR ranges, with commas, that calls may go out to although they are not public.'),
  allowImports: flag.default(true).describe('Lets clients import an input from an address.'),
  allowExports: flag.default(true).describe('Lets clients export an output to an address.'),
  allowWebhooks: flag.default(true).describe('Lets clients get events by webhook.'),
  allowFetchLinks: flag.default(true).describe('Lets a web page load its links, where the client asks for that.'),
};

export const ApiSettings = z.object({
  ...shared,
  port: port.default(8080).describe('The public port: REST, its docs and the probes.'),
  adminPort: port.default(8081).describe('The admin port: GraphQL, the console and metrics.'),
  adminToken: token.describe('The bearer token of the admin port.'),
  adminReadToken: token.optional().describe('A second admin token, which may only read.'),
  redisUrl: text
    .regex(/^rediss?:\/\//)
    .describe('Valkey or Redis, through which replicas share the rates of each key.'),
  clamdHost: text.default('127.0.0.1').describe('The malware scanner.'),
  clamdPort: port.default(3310).describe('Its TCP port.'),
  scanSlots: count
    .default(4)
    .describe(
      "Scans that a replica runs at once, of which one account gets half. Keep their sum within clamd's threads.",
    ),
  transferSlots: count
    .default(32)
    .describe('Uploads and imports that pass through a replica at once, with up to 15 MB each. One account gets half.'),
  importSeconds: seconds.default(600).describe('How long an import may take.'),
  convertWaitSeconds: seconds
    .default(295)
    .describe('How long `/v2/convert` waits before its 504. Many clients give up at 300.'),
  maxUnfinishedPerAccount: count
    .default(100_000)
    .describe('Unfinished conversions of one account. A create past it gets 429 `queue_full`.'),
  requestsPerMinute: count.default(60).describe('The request rate of a key that has none of its own.'),
  conversionsPerMinute: count.default(5).describe('The conversion rate of a key that has none of its own.'),
  drainSeconds: seconds.default(25).describe('How long calls in flight get to end after SIGTERM.'),
});

export const ControllerSettings = z.object({
  ...shared,
  gatewayPort: port.default(8082).describe('The port that workers call.'),
  gatewayUrl: address.describe('That port, as workers reach it.'),
  metricsPort: port.default(8083).describe('The port of the metrics and the probes.'),
  workerServiceAccount: text.default('remold-worker').describe('The account, with no rights, that workers run as.'),
  podName: text.optional().describe('The name under which this replica holds the Lease. Without it, the host name.'),
  leaseSeconds: count.default(15).describe('How long a silent leader keeps the Lease.'),
  retryBackoffSeconds: seconds.default(5).describe('The wait before the second attempt. It doubles for the third.'),
  heartbeatTimeoutSeconds: seconds.default(90).describe('How long a worker may be silent before its attempt is lost.'),
  storePatienceSeconds: seconds.default(120).describe('How long a worker keeps trying an object store that is away.'),
  standbyRefillSeconds: seconds.default(0.5).describe('The wait between claiming a standby and replacing it.'),
  reuseLingerSeconds: seconds.max(20).default(3).describe('How long a reusable Job waits for its next conversion.'),
  resourceRetentionSeconds: seconds.default(HOUR).describe('How long a finished Conversion stays in Kubernetes.'),
  maxFinishedResources: count.default(1000).describe('How many finished Conversions stay in Kubernetes.'),
  sweepIntervalSeconds: seconds.default(60).describe('The time between two sweeps of expired files and records.'),
  exportRetrySeconds: seconds.default(HOUR).describe('For how long a failed export is tried again.'),
  webhookRetrySeconds: seconds.default(DAY).describe('For how long a failed delivery to a webhook is tried again.'),
  maxPixels: count
    .default(DEFAULT_LIMITS.pixels)
    .describe('Pixels of an image, over all its frames, or of images that are joined.'),
  maxPages: count.default(DEFAULT_LIMITS.pages).describe('Pages rendered to images, or merged.'),
  maxArchiveEntries: count.default(DEFAULT_LIMITS.archiveEntries).describe('Entries of an archive.'),
  maxUnpackedBytes: count.default(DEFAULT_LIMITS.unpackedBytes).describe('The size of an archive, unpacked.'),
  maxOutputBytes: count.default(DEFAULT_LIMITS.outputBytes).describe('The size of an output.'),
});

export type ApiSettings = z.infer<typeof ApiSettings>;
export type ControllerSettings = z.infer<typeof ControllerSettings>;
export type SharedSettings = Pick<ApiSettings, keyof typeof shared>;

/** The operator must change something before the program can start. The message says what. */
export class StartupError extends Error {}

export function variableOf(setting: string): string {
  return `REMOLD_${setting.replaceAll(/[A-Z]/g, '_$&').toUpperCase()}`;
}

/** An empty variable counts as unset. A fault is named by its variable, never by its value, which may be secret. */
export function readSettings<Schema extends z.ZodObject>(schema: Schema, env: NodeJS.ProcessEnv): z.infer<Schema> {
  const given = Object.keys(schema.shape).map((setting) => [setting, env[variableOf(setting)]?.trim() || undefined]);
  const parsed = schema.safeParse(Object.fromEntries(given), {
    error: (issue) => (issue.input === undefined ? 'it must be set' : undefined),
  });
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map((issue) => `${variableOf(String(issue.path[0]))}: ${issue.message}`);
  throw new StartupError(`Wrong settings. ${faults.join('; ')}.`);
}
