// Written by `make generate`. Do not edit.
import type { GraphQLResolveInfo, GraphQLScalarType, GraphQLScalarTypeConfig } from 'graphql';
import type {
  Account as AccountModel,
  ApiKey as ApiKeyModel,
  Attempt as AttemptModel,
  AuditEntry as AuditEntryModel,
  ConversionRecord as ConversionRecordModel,
  DescribedFile as DescribedFileModel,
  Delivery as DeliveryModel,
  Webhook as WebhookModel,
  FileRecord as FileRecordModel,
} from '../../core/records/types.ts';
import type {
  PipelineState as PipelineStateModel,
  StepState as StepStateModel,
} from '../../core/records/pipeline-steps.ts';
import type { Window as WindowModel } from './window.ts';
import type { Context } from './context.ts';
export type Maybe<T> = T | null | undefined;
export type InputMaybe<T> = T | null | undefined;
export type Omit<T, K extends keyof T> = Pick<T, Exclude<keyof T, K>>;
export type RequireFields<T, K extends keyof T> = Omit<T, K> & { [P in K]-?: NonNullable<T[P]> };
/** All built-in and custom scalars, mapped to their actual values */
export type Scalars = {
  ID: { input: string; output: string };
  String: { input: string; output: string };
  Boolean: { input: boolean; output: boolean };
  Int: { input: number; output: number };
  Float: { input: number; output: number };
  DateTime: { input: Date; output: Date };
  JSONObject: { input: Record<string, unknown>; output: Record<string, unknown> };
};

export type Query = {
  conversion?: Maybe<Conversion>;
  conversions: ConversionConnection;
  account?: Maybe<Account>;
  accounts: AccountConnection;
  file?: Maybe<File>;
  files: FileConnection;
  pipeline?: Maybe<Pipeline>;
  pipelines: PipelineConnection;
  webhooks: WebhookConnection;
  deliveries: DeliveryConnection;
  exports: ConversionConnection;
  converterClasses?: Maybe<Array<ConverterClass>>;
  controller?: Maybe<Controller>;
  stats: Stats;
  auditLog: AuditEntryConnection;
  canMutate: Scalars['Boolean']['output'];
};

export type QueryConversionArgs = {
  id: Scalars['ID']['input'];
};

export type QueryConversionsArgs = {
  accountId?: InputMaybe<Scalars['ID']['input']>;
  status?: InputMaybe<ConversionStatus>;
  statuses?: InputMaybe<Array<ConversionStatus>>;
  workerType?: InputMaybe<WorkerType>;
  className?: InputMaybe<Scalars['String']['input']>;
  errorCode?: InputMaybe<ErrorCode>;
  bulkId?: InputMaybe<Scalars['ID']['input']>;
  requestId?: InputMaybe<Scalars['String']['input']>;
  since?: InputMaybe<Scalars['DateTime']['input']>;
  until?: InputMaybe<Scalars['DateTime']['input']>;
  finishedSince?: InputMaybe<Scalars['DateTime']['input']>;
  finishedUntil?: InputMaybe<Scalars['DateTime']['input']>;
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
};

export type QueryAccountArgs = {
  id: Scalars['ID']['input'];
};

export type QueryAccountsArgs = {
  search?: InputMaybe<Scalars['String']['input']>;
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
};

export type QueryFileArgs = {
  id: Scalars['ID']['input'];
};

export type QueryFilesArgs = {
  accountId?: InputMaybe<Scalars['ID']['input']>;
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
};

export type QueryPipelineArgs = {
  id: Scalars['ID']['input'];
};

export type QueryPipelinesArgs = {
  accountId?: InputMaybe<Scalars['ID']['input']>;
  status?: InputMaybe<PipelineStatus>;
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
};

export type QueryWebhooksArgs = {
  accountId?: InputMaybe<Scalars['ID']['input']>;
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
};

export type QueryDeliveriesArgs = {
  accountId?: InputMaybe<Scalars['ID']['input']>;
  webhookId?: InputMaybe<Scalars['ID']['input']>;
  status?: InputMaybe<SendingStatus>;
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
};

export type QueryExportsArgs = {
  status: SendingStatus;
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
};

export type QueryStatsArgs = {
  since?: InputMaybe<Scalars['DateTime']['input']>;
  until?: InputMaybe<Scalars['DateTime']['input']>;
  workerType?: InputMaybe<WorkerType>;
};

export type QueryAuditLogArgs = {
  accountId?: InputMaybe<Scalars['ID']['input']>;
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
};

export type Mutation = {
  createAccount: Account;
  setAccountTier: Account;
  eraseAccount: ErasedAccount;
  createApiKey: CreatedApiKey;
  updateApiKey: ApiKey;
  revokeApiKey: ApiKey;
  cancelConversion: Conversion;
  retryConversion: Conversion;
  cancelPipeline: Pipeline;
  retryDelivery: Delivery;
  setClassPaused: ConverterClass;
};

export type MutationCreateAccountArgs = {
  input: CreateAccountInput;
};

export type MutationSetAccountTierArgs = {
  id: Scalars['ID']['input'];
  tier: Tier;
};

export type MutationEraseAccountArgs = {
  id: Scalars['ID']['input'];
};

export type MutationCreateApiKeyArgs = {
  input: CreateApiKeyInput;
};

export type MutationUpdateApiKeyArgs = {
  id: Scalars['ID']['input'];
  input: UpdateApiKeyInput;
};

export type MutationRevokeApiKeyArgs = {
  id: Scalars['ID']['input'];
};

export type MutationCancelConversionArgs = {
  id: Scalars['ID']['input'];
};

export type MutationRetryConversionArgs = {
  id: Scalars['ID']['input'];
};

export type MutationCancelPipelineArgs = {
  id: Scalars['ID']['input'];
};

export type MutationRetryDeliveryArgs = {
  id: Scalars['ID']['input'];
};

export type MutationSetClassPausedArgs = {
  name: Scalars['String']['input'];
  paused: Scalars['Boolean']['input'];
};

export type Subscription = {
  conversionChanged: Conversion;
};

export type SubscriptionConversionChangedArgs = {
  id?: InputMaybe<Scalars['ID']['input']>;
  accountId?: InputMaybe<Scalars['ID']['input']>;
};

export type Conversion = {
  id: Scalars['ID']['output'];
  status: ConversionStatus;
  progress: Scalars['Int']['output'];
  waitingReason?: Maybe<WaitingReason>;
  waitingMessage?: Maybe<Scalars['String']['output']>;
  accountId: Scalars['ID']['output'];
  account?: Maybe<Account>;
  workerType: WorkerType;
  className: Scalars['String']['output'];
  input: ConversionFile;
  inputs: Array<ConversionFile>;
  assets: Array<Asset>;
  output?: Maybe<ConversionFile>;
  export?: Maybe<Export>;
  warnings: Array<Warning>;
  pipelineId?: Maybe<Scalars['ID']['output']>;
  pipeline?: Maybe<Pipeline>;
  stepName?: Maybe<Scalars['String']['output']>;
  targetFormat: Scalars['String']['output'];
  preset: Scalars['String']['output'];
  options: Scalars['JSONObject']['output'];
  preserveMetadata: Scalars['Boolean']['output'];
  hasPassword: Scalars['Boolean']['output'];
  errorCode?: Maybe<ErrorCode>;
  errorMessage?: Maybe<Scalars['String']['output']>;
  jobName?: Maybe<Scalars['String']['output']>;
  attempts: Array<Attempt>;
  requestId: Scalars['String']['output'];
  bulkId?: Maybe<Scalars['ID']['output']>;
  retryOf?: Maybe<Scalars['ID']['output']>;
  retries: Array<Conversion>;
  reference?: Maybe<Scalars['String']['output']>;
  retryRefusal?: Maybe<Scalars['String']['output']>;
  queuedAt: Scalars['DateTime']['output'];
  startedAt?: Maybe<Scalars['DateTime']['output']>;
  finishedAt?: Maybe<Scalars['DateTime']['output']>;
};

export type ConversionFile = {
  fileId: Scalars['ID']['output'];
  name: Scalars['String']['output'];
  mimeType: Scalars['String']['output'];
  sizeBytes: Scalars['Float']['output'];
  sha256: Scalars['String']['output'];
  facts?: Maybe<Facts>;
  file?: Maybe<File>;
};

export type Asset = {
  path: Scalars['String']['output'];
  file: ConversionFile;
};

export type Facts = {
  pages?: Maybe<Scalars['Int']['output']>;
  width?: Maybe<Scalars['Int']['output']>;
  height?: Maybe<Scalars['Int']['output']>;
  frames?: Maybe<Scalars['Int']['output']>;
  durationSeconds?: Maybe<Scalars['Float']['output']>;
  sheets?: Maybe<Array<Scalars['String']['output']>>;
  entries?: Maybe<Scalars['Int']['output']>;
};

export type Warning = {
  code: Scalars['String']['output'];
  message: Scalars['String']['output'];
};

export type Attempt = {
  number: Scalars['Int']['output'];
  jobName: Scalars['String']['output'];
  podName: Scalars['String']['output'];
  nodeName?: Maybe<Scalars['String']['output']>;
  startedAt: Scalars['DateTime']['output'];
  deadline: Scalars['DateTime']['output'];
  finishedAt?: Maybe<Scalars['DateTime']['output']>;
  outcome?: Maybe<AttemptOutcome>;
  reason?: Maybe<Scalars['String']['output']>;
  log?: Maybe<Scalars['String']['output']>;
};

export type ConversionStatus = 'queued' | 'scanning' | 'processing' | 'completed' | 'failed' | 'cancelled';

export type WaitingReason =
  | 'PENDING'
  | 'BACKLOG'
  | 'PAUSED'
  | 'NO_FREE_SLOT'
  | 'BACK_OFF'
  | 'CLASS_MISSING'
  | 'JOB_REFUSED'
  | 'STARTING'
  | 'UNSCHEDULABLE'
  | 'IMAGE_PULL';

export type AttemptOutcome = 'completed' | 'failed' | 'cancelled' | 'lost';

export type ErrorCode =
  | 'invalid_input'
  | 'password_required'
  | 'invalid_option'
  | 'limit_exceeded'
  | 'input_changed'
  | 'input_deleted'
  | 'timeout'
  | 'out_of_memory'
  | 'converter_unavailable'
  | 'internal_error';

export type WorkerType = 'image' | 'audio' | 'video' | 'document' | 'archive' | 'other';

export type Account = {
  id: Scalars['ID']['output'];
  name: Scalars['String']['output'];
  tier: Tier;
  createdAt: Scalars['DateTime']['output'];
  apiKeys: Array<ApiKey>;
  usage: Usage;
  days: Array<Day>;
  erasureStartedAt?: Maybe<Scalars['DateTime']['output']>;
};

export type AccountDaysArgs = {
  last?: InputMaybe<Scalars['Int']['input']>;
};

export type Day = {
  since: Scalars['DateTime']['output'];
  completed: Scalars['Int']['output'];
  failed: Scalars['Int']['output'];
  inputBytes: Scalars['Float']['output'];
  outputBytes: Scalars['Float']['output'];
  runSeconds: Scalars['Float']['output'];
};

export type Tier = 'free' | 'pro' | 'max';

export type Usage = {
  conversions: Scalars['Int']['output'];
  unfinished: Scalars['Int']['output'];
  failed: Scalars['Int']['output'];
  files: Scalars['Int']['output'];
  storedBytes: Scalars['Float']['output'];
};

export type ApiKey = {
  id: Scalars['ID']['output'];
  accountId: Scalars['ID']['output'];
  account?: Maybe<Account>;
  name: Scalars['String']['output'];
  prefix: Scalars['String']['output'];
  scopes: Array<Scalars['String']['output']>;
  requestsPerMinute?: Maybe<Scalars['Int']['output']>;
  conversionsPerMinute?: Maybe<Scalars['Int']['output']>;
  createdAt: Scalars['DateTime']['output'];
  revokedAt?: Maybe<Scalars['DateTime']['output']>;
};

export type CreatedApiKey = {
  apiKey: ApiKey;
  secret: Scalars['String']['output'];
};

export type ErasedAccount = {
  id: Scalars['ID']['output'];
};

export type CreateAccountInput = {
  name: Scalars['String']['input'];
  tier: Tier;
};

export type CreateApiKeyInput = {
  accountId: Scalars['ID']['input'];
  name: Scalars['String']['input'];
  scopes: Array<Scalars['String']['input']>;
  requestsPerMinute?: InputMaybe<Scalars['Int']['input']>;
  conversionsPerMinute?: InputMaybe<Scalars['Int']['input']>;
};

export type UpdateApiKeyInput = {
  name?: InputMaybe<Scalars['String']['input']>;
  scopes?: InputMaybe<Array<Scalars['String']['input']>>;
  addScopes?: InputMaybe<Array<Scalars['String']['input']>>;
  removeScopes?: InputMaybe<Array<Scalars['String']['input']>>;
  requestsPerMinute?: InputMaybe<Scalars['Int']['input']>;
  conversionsPerMinute?: InputMaybe<Scalars['Int']['input']>;
};

export type File = {
  id: Scalars['ID']['output'];
  accountId: Scalars['ID']['output'];
  account?: Maybe<Account>;
  state: FileState;
  name: Scalars['String']['output'];
  mimeType: Scalars['String']['output'];
  sizeBytes: Scalars['Float']['output'];
  sha256?: Maybe<Scalars['String']['output']>;
  conversionId?: Maybe<Scalars['ID']['output']>;
  createdAt?: Maybe<Scalars['DateTime']['output']>;
  expiresAt?: Maybe<Scalars['DateTime']['output']>;
};

export type FileState = 'reserved' | 'ready' | 'deleted';

export type Pipeline = {
  id: Scalars['ID']['output'];
  status: PipelineStatus;
  accountId: Scalars['ID']['output'];
  account?: Maybe<Account>;
  reference?: Maybe<Scalars['String']['output']>;
  requestId: Scalars['String']['output'];
  steps: Array<PipelineStep>;
  warnings: Array<Warning>;
  createdAt: Scalars['DateTime']['output'];
  finishedAt?: Maybe<Scalars['DateTime']['output']>;
};

export type PipelineStep = {
  name: Scalars['String']['output'];
  status: StepStatus;
  needs: Array<Scalars['String']['output']>;
  targetFormat: Scalars['String']['output'];
  conversion?: Maybe<Conversion>;
};

export type PipelineStatus = 'processing' | 'completed' | 'failed' | 'cancelled';

export type StepStatus =
  'waiting' | 'skipped' | 'queued' | 'scanning' | 'processing' | 'completed' | 'failed' | 'cancelled';

export type PipelineConnection = {
  nodes: Array<Pipeline>;
  pageInfo: PageInfo;
};

export type Export = {
  status: SendingStatus;
  tries: Scalars['Int']['output'];
  error?: Maybe<Scalars['String']['output']>;
  nextTryAt?: Maybe<Scalars['DateTime']['output']>;
};

export type Webhook = {
  id: Scalars['ID']['output'];
  accountId: Scalars['ID']['output'];
  account?: Maybe<Account>;
  origin: Scalars['String']['output'];
  events: Array<Scalars['String']['output']>;
  enabled: Scalars['Boolean']['output'];
  createdAt: Scalars['DateTime']['output'];
};

export type Delivery = {
  id: Scalars['ID']['output'];
  accountId: Scalars['ID']['output'];
  account?: Maybe<Account>;
  webhookId: Scalars['ID']['output'];
  webhook?: Maybe<Webhook>;
  event: Scalars['String']['output'];
  subjectId: Scalars['ID']['output'];
  occurredAt: Scalars['DateTime']['output'];
  status: SendingStatus;
  tries: Scalars['Int']['output'];
  httpStatus?: Maybe<Scalars['Int']['output']>;
  error?: Maybe<Scalars['String']['output']>;
  lastTriedAt?: Maybe<Scalars['DateTime']['output']>;
  nextTryAt?: Maybe<Scalars['DateTime']['output']>;
};

export type SendingStatus = 'pending' | 'done' | 'failed';

export type ConverterClass = {
  name: Scalars['String']['output'];
  image: Scalars['String']['output'];
  paused: Scalars['Boolean']['output'];
  maxConcurrent: Scalars['Int']['output'];
  maxConcurrentPerAccount?: Maybe<Scalars['Int']['output']>;
  standby: Scalars['Int']['output'];
  maxConversionsPerJob: Scalars['Int']['output'];
  maxConversionsPerSharedJob: Scalars['Int']['output'];
  timeoutSeconds: Scalars['Int']['output'];
  queued: Scalars['Int']['output'];
  backlog: Scalars['Int']['output'];
  running: Scalars['Int']['output'];
  standbyReady: Scalars['Int']['output'];
  ready: Scalars['Boolean']['output'];
  notReadyMessage?: Maybe<Scalars['String']['output']>;
  isCustom: Scalars['Boolean']['output'];
  pairs: Array<Pair>;
};

export type Controller = {
  hasLeader: Scalars['Boolean']['output'];
  lastSeenAt?: Maybe<Scalars['DateTime']['output']>;
};

export type Pair = {
  source: Scalars['String']['output'];
  target: Scalars['String']['output'];
  presets: Array<Scalars['String']['output']>;
};

export type Stats = {
  since: Scalars['DateTime']['output'];
  until: Scalars['DateTime']['output'];
  total: Period;
  series: Array<Period>;
  failures: Array<FailureCount>;
  queue: Queue;
};

export type StatsSeriesArgs = {
  points?: InputMaybe<Scalars['Int']['input']>;
};

export type Period = {
  since: Scalars['DateTime']['output'];
  completed: Scalars['Int']['output'];
  failed: Scalars['Int']['output'];
  cancelled: Scalars['Int']['output'];
  waitSeconds?: Maybe<Percentiles>;
  runSeconds?: Maybe<Percentiles>;
};

export type Percentiles = {
  p50: Scalars['Float']['output'];
  p95: Scalars['Float']['output'];
  p99: Scalars['Float']['output'];
};

export type FailureCount = {
  code: ErrorCode;
  count: Scalars['Int']['output'];
};

export type Queue = {
  queued: Scalars['Int']['output'];
  backlog: Scalars['Int']['output'];
  running: Scalars['Int']['output'];
  oldestQueuedAt?: Maybe<Scalars['DateTime']['output']>;
};

export type AuditEntry = {
  id: Scalars['ID']['output'];
  at: Scalars['DateTime']['output'];
  action: Scalars['String']['output'];
  actor: Scalars['String']['output'];
  subject: Scalars['String']['output'];
  accountId?: Maybe<Scalars['ID']['output']>;
  account?: Maybe<Account>;
  apiKey?: Maybe<ApiKey>;
  details: Scalars['JSONObject']['output'];
};

export type PageInfo = {
  hasNextPage: Scalars['Boolean']['output'];
  endCursor?: Maybe<Scalars['String']['output']>;
};

export type ConversionConnection = {
  nodes: Array<Conversion>;
  pageInfo: PageInfo;
};

export type AccountConnection = {
  nodes: Array<Account>;
  pageInfo: PageInfo;
};

export type FileConnection = {
  nodes: Array<File>;
  pageInfo: PageInfo;
};

export type WebhookConnection = {
  nodes: Array<Webhook>;
  pageInfo: PageInfo;
};

export type DeliveryConnection = {
  nodes: Array<Delivery>;
  pageInfo: PageInfo;
};

export type AuditEntryConnection = {
  nodes: Array<AuditEntry>;
  pageInfo: PageInfo;
};

export type ResolverTypeWrapper<T> = Promise<T> | T;

export type ResolverWithResolve<TResult, TParent, TContext, TArgs> = {
  resolve: ResolverFn<TResult, TParent, TContext, TArgs>;
};
export type Resolver<
  TResult,
  TParent = Record<PropertyKey, never>,
  TContext = Record<PropertyKey, never>,
  TArgs = Record<PropertyKey, never>,
> = ResolverFn<TResult, TParent, TContext, TArgs> | ResolverWithResolve<TResult, TParent, TContext, TArgs>;

export type ResolverFn<TResult, TParent, TContext, TArgs> = (
  parent: TParent,
  args: TArgs,
  context: TContext,
  info: GraphQLResolveInfo,
) => Promise<TResult> | TResult;

export type SubscriptionSubscribeFn<TResult, TParent, TContext, TArgs> = (
  parent: TParent,
  args: TArgs,
  context: TContext,
  info: GraphQLResolveInfo,
) => AsyncIterable<TResult> | Promise<AsyncIterable<TResult>>;

export type SubscriptionResolveFn<TResult, TParent, TContext, TArgs> = (
  parent: TParent,
  args: TArgs,
  context: TContext,
  info: GraphQLResolveInfo,
) => TResult | Promise<TResult>;

export interface SubscriptionSubscriberObject<TResult, TKey extends string, TParent, TContext, TArgs> {
  subscribe: SubscriptionSubscribeFn<{ [key in TKey]: TResult }, TParent, TContext, TArgs>;
  resolve?: SubscriptionResolveFn<TResult, { [key in TKey]: TResult }, TContext, TArgs>;
}

export interface SubscriptionResolverObject<TResult, TParent, TContext, TArgs> {
  subscribe: SubscriptionSubscribeFn<any, TParent, TContext, TArgs>;
  resolve: SubscriptionResolveFn<TResult, any, TContext, TArgs>;
}

export type SubscriptionObject<TResult, TKey extends string, TParent, TContext, TArgs> =
  | SubscriptionSubscriberObject<TResult, TKey, TParent, TContext, TArgs>
  | SubscriptionResolverObject<TResult, TParent, TContext, TArgs>;

export type SubscriptionResolver<
  TResult,
  TKey extends string,
  TParent = Record<PropertyKey, never>,
  TContext = Record<PropertyKey, never>,
  TArgs = Record<PropertyKey, never>,
> =
  | ((...args: any[]) => SubscriptionObject<TResult, TKey, TParent, TContext, TArgs>)
  | SubscriptionObject<TResult, TKey, TParent, TContext, TArgs>;

export type TypeResolveFn<TTypes, TParent = Record<PropertyKey, never>, TContext = Record<PropertyKey, never>> = (
  parent: TParent,
  context: TContext,
  info: GraphQLResolveInfo,
) => Maybe<TTypes> | Promise<Maybe<TTypes>>;

export type IsTypeOfResolverFn<T = Record<PropertyKey, never>, TContext = Record<PropertyKey, never>> = (
  obj: T,
  context: TContext,
  info: GraphQLResolveInfo,
) => boolean | Promise<boolean>;

export type NextResolverFn<T> = () => Promise<T>;

export type DirectiveResolverFn<
  TResult = Record<PropertyKey, never>,
  TParent = Record<PropertyKey, never>,
  TContext = Record<PropertyKey, never>,
  TArgs = Record<PropertyKey, never>,
> = (
  next: NextResolverFn<TResult>,
  parent: TParent,
  args: TArgs,
  context: TContext,
  info: GraphQLResolveInfo,
) => TResult | Promise<TResult>;

/** Mapping between all available schema types and the resolvers types */
export type ResolversTypes = {
  Query: ResolverTypeWrapper<Record<PropertyKey, never>>;
  ID: ResolverTypeWrapper<Scalars['ID']['output']>;
  String: ResolverTypeWrapper<Scalars['String']['output']>;
  Int: ResolverTypeWrapper<Scalars['Int']['output']>;
  Boolean: ResolverTypeWrapper<Scalars['Boolean']['output']>;
  Mutation: ResolverTypeWrapper<Record<PropertyKey, never>>;
  Subscription: ResolverTypeWrapper<Record<PropertyKey, never>>;
  DateTime: ResolverTypeWrapper<Scalars['DateTime']['output']>;
  JSONObject: ResolverTypeWrapper<Scalars['JSONObject']['output']>;
  Conversion: ResolverTypeWrapper<ConversionRecordModel>;
  ConversionFile: ResolverTypeWrapper<DescribedFileModel>;
  Float: ResolverTypeWrapper<Scalars['Float']['output']>;
  Asset: ResolverTypeWrapper<Omit<Asset, 'file'> & { file: ResolversTypes['ConversionFile'] }>;
  Facts: ResolverTypeWrapper<Facts>;
  Warning: ResolverTypeWrapper<Warning>;
  Attempt: ResolverTypeWrapper<AttemptModel>;
  ConversionStatus: ConversionStatus;
  WaitingReason: WaitingReason;
  AttemptOutcome: AttemptOutcome;
  ErrorCode: ErrorCode;
  WorkerType: WorkerType;
  Account: ResolverTypeWrapper<AccountModel>;
  Day: ResolverTypeWrapper<Day>;
  Tier: Tier;
  Usage: ResolverTypeWrapper<Usage>;
  ApiKey: ResolverTypeWrapper<ApiKeyModel>;
  CreatedApiKey: ResolverTypeWrapper<Omit<CreatedApiKey, 'apiKey'> & { apiKey: ResolversTypes['ApiKey'] }>;
  ErasedAccount: ResolverTypeWrapper<ErasedAccount>;
  CreateAccountInput: CreateAccountInput;
  CreateApiKeyInput: CreateApiKeyInput;
  UpdateApiKeyInput: UpdateApiKeyInput;
  File: ResolverTypeWrapper<FileRecordModel>;
  FileState: FileState;
  Pipeline: ResolverTypeWrapper<PipelineStateModel>;
  PipelineStep: ResolverTypeWrapper<StepStateModel>;
  PipelineStatus: PipelineStatus;
  StepStatus: StepStatus;
  PipelineConnection: ResolverTypeWrapper<
    Omit<PipelineConnection, 'nodes'> & { nodes: Array<ResolversTypes['Pipeline']> }
  >;
  Export: ResolverTypeWrapper<Export>;
  Webhook: ResolverTypeWrapper<WebhookModel>;
  Delivery: ResolverTypeWrapper<DeliveryModel>;
  SendingStatus: SendingStatus;
  ConverterClass: ResolverTypeWrapper<ConverterClass>;
  Controller: ResolverTypeWrapper<Controller>;
  Pair: ResolverTypeWrapper<Pair>;
  Stats: ResolverTypeWrapper<WindowModel>;
  Period: ResolverTypeWrapper<Period>;
  Percentiles: ResolverTypeWrapper<Percentiles>;
  FailureCount: ResolverTypeWrapper<FailureCount>;
  Queue: ResolverTypeWrapper<Queue>;
  AuditEntry: ResolverTypeWrapper<AuditEntryModel>;
  PageInfo: ResolverTypeWrapper<PageInfo>;
  ConversionConnection: ResolverTypeWrapper<
    Omit<ConversionConnection, 'nodes'> & { nodes: Array<ResolversTypes['Conversion']> }
  >;
  AccountConnection: ResolverTypeWrapper<
    Omit<AccountConnection, 'nodes'> & { nodes: Array<ResolversTypes['Account']> }
  >;
  FileConnection: ResolverTypeWrapper<Omit<FileConnection, 'nodes'> & { nodes: Array<ResolversTypes['File']> }>;
  WebhookConnection: ResolverTypeWrapper<
    Omit<WebhookConnection, 'nodes'> & { nodes: Array<ResolversTypes['Webhook']> }
  >;
  DeliveryConnection: ResolverTypeWrapper<
    Omit<DeliveryConnection, 'nodes'> & { nodes: Array<ResolversTypes['Delivery']> }
  >;
  AuditEntryConnection: ResolverTypeWrapper<
    Omit<AuditEntryConnection, 'nodes'> & { nodes: Array<ResolversTypes['AuditEntry']> }
  >;
};

/** Mapping between all available schema types and the resolvers parents */
export type ResolversParentTypes = {
  Query: Record<PropertyKey, never>;
  ID: Scalars['ID']['output'];
  String: Scalars['String']['output'];
  Int: Scalars['Int']['output'];
  Boolean: Scalars['Boolean']['output'];
  Mutation: Record<PropertyKey, never>;
  Subscription: Record<PropertyKey, never>;
  DateTime: Scalars['DateTime']['output'];
  JSONObject: Scalars['JSONObject']['output'];
  Conversion: ConversionRecordModel;
  ConversionFile: DescribedFileModel;
  Float: Scalars['Float']['output'];
  Asset: Omit<Asset, 'file'> & { file: ResolversParentTypes['ConversionFile'] };
  Facts: Facts;
  Warning: Warning;
  Attempt: AttemptModel;
  Account: AccountModel;
  Day: Day;
  Usage: Usage;
  ApiKey: ApiKeyModel;
  CreatedApiKey: Omit<CreatedApiKey, 'apiKey'> & { apiKey: ResolversParentTypes['ApiKey'] };
  ErasedAccount: ErasedAccount;
  CreateAccountInput: CreateAccountInput;
  CreateApiKeyInput: CreateApiKeyInput;
  UpdateApiKeyInput: UpdateApiKeyInput;
  File: FileRecordModel;
  Pipeline: PipelineStateModel;
  PipelineStep: StepStateModel;
  PipelineConnection: Omit<PipelineConnection, 'nodes'> & { nodes: Array<ResolversParentTypes['Pipeline']> };
  Export: Export;
  Webhook: WebhookModel;
  Delivery: DeliveryModel;
  ConverterClass: ConverterClass;
  Controller: Controller;
  Pair: Pair;
  Stats: WindowModel;
  Period: Period;
  Percentiles: Percentiles;
  FailureCount: FailureCount;
  Queue: Queue;
  AuditEntry: AuditEntryModel;
  PageInfo: PageInfo;
  ConversionConnection: Omit<ConversionConnection, 'nodes'> & { nodes: Array<ResolversParentTypes['Conversion']> };
  AccountConnection: Omit<AccountConnection, 'nodes'> & { nodes: Array<ResolversParentTypes['Account']> };
  FileConnection: Omit<FileConnection, 'nodes'> & { nodes: Array<ResolversParentTypes['File']> };
  WebhookConnection: Omit<WebhookConnection, 'nodes'> & { nodes: Array<ResolversParentTypes['Webhook']> };
  DeliveryConnection: Omit<DeliveryConnection, 'nodes'> & { nodes: Array<ResolversParentTypes['Delivery']> };
  AuditEntryConnection: Omit<AuditEntryConnection, 'nodes'> & { nodes: Array<ResolversParentTypes['AuditEntry']> };
};

export type QueryResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['Query'] = ResolversParentTypes['Query'],
> = {
  conversion?: Resolver<
    Maybe<ResolversTypes['Conversion']>,
    ParentType,
    ContextType,
    RequireFields<QueryConversionArgs, 'id'>
  >;
  conversions?: Resolver<
    ResolversTypes['ConversionConnection'],
    ParentType,
    ContextType,
    RequireFields<QueryConversionsArgs, 'first'>
  >;
  account?: Resolver<Maybe<ResolversTypes['Account']>, ParentType, ContextType, RequireFields<QueryAccountArgs, 'id'>>;
  accounts?: Resolver<
    ResolversTypes['AccountConnection'],
    ParentType,
    ContextType,
    RequireFields<QueryAccountsArgs, 'first'>
  >;
  file?: Resolver<Maybe<ResolversTypes['File']>, ParentType, ContextType, RequireFields<QueryFileArgs, 'id'>>;
  files?: Resolver<ResolversTypes['FileConnection'], ParentType, ContextType, RequireFields<QueryFilesArgs, 'first'>>;
  pipeline?: Resolver<
    Maybe<ResolversTypes['Pipeline']>,
    ParentType,
    ContextType,
    RequireFields<QueryPipelineArgs, 'id'>
  >;
  pipelines?: Resolver<
    ResolversTypes['PipelineConnection'],
    ParentType,
    ContextType,
    RequireFields<QueryPipelinesArgs, 'first'>
  >;
  webhooks?: Resolver<
    ResolversTypes['WebhookConnection'],
    ParentType,
    ContextType,
    RequireFields<QueryWebhooksArgs, 'first'>
  >;
  deliveries?: Resolver<
    ResolversTypes['DeliveryConnection'],
    ParentType,
    ContextType,
    RequireFields<QueryDeliveriesArgs, 'first'>
  >;
  exports?: Resolver<
    ResolversTypes['ConversionConnection'],
    ParentType,
    ContextType,
    RequireFields<QueryExportsArgs, 'status' | 'first'>
  >;
  converterClasses?: Resolver<Maybe<Array<ResolversTypes['ConverterClass']>>, ParentType, ContextType>;
  controller?: Resolver<Maybe<ResolversTypes['Controller']>, ParentType, ContextType>;
  stats?: Resolver<ResolversTypes['Stats'], ParentType, ContextType, Partial<QueryStatsArgs>>;
  auditLog?: Resolver<
    ResolversTypes['AuditEntryConnection'],
    ParentType,
    ContextType,
    RequireFields<QueryAuditLogArgs, 'first'>
  >;
  canMutate?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
};

export type MutationResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['Mutation'] = ResolversParentTypes['Mutation'],
> = {
  createAccount?: Resolver<
    ResolversTypes['Account'],
    ParentType,
    ContextType,
    RequireFields<MutationCreateAccountArgs, 'input'>
  >;
  setAccountTier?: Resolver<
    ResolversTypes['Account'],
    ParentType,
    ContextType,
    RequireFields<MutationSetAccountTierArgs, 'id' | 'tier'>
  >;
  eraseAccount?: Resolver<
    ResolversTypes['ErasedAccount'],
    ParentType,
    ContextType,
    RequireFields<MutationEraseAccountArgs, 'id'>
  >;
  createApiKey?: Resolver<
    ResolversTypes['CreatedApiKey'],
    ParentType,
    ContextType,
    RequireFields<MutationCreateApiKeyArgs, 'input'>
  >;
  updateApiKey?: Resolver<
    ResolversTypes['ApiKey'],
    ParentType,
    ContextType,
    RequireFields<MutationUpdateApiKeyArgs, 'id' | 'input'>
  >;
  revokeApiKey?: Resolver<
    ResolversTypes['ApiKey'],
    ParentType,
    ContextType,
    RequireFields<MutationRevokeApiKeyArgs, 'id'>
  >;
  cancelConversion?: Resolver<
    ResolversTypes['Conversion'],
    ParentType,
    ContextType,
    RequireFields<MutationCancelConversionArgs, 'id'>
  >;
  retryConversion?: Resolver<
    ResolversTypes['Conversion'],
    ParentType,
    ContextType,
    RequireFields<MutationRetryConversionArgs, 'id'>
  >;
  cancelPipeline?: Resolver<
    ResolversTypes['Pipeline'],
    ParentType,
    ContextType,
    RequireFields<MutationCancelPipelineArgs, 'id'>
  >;
  retryDelivery?: Resolver<
    ResolversTypes['Delivery'],
    ParentType,
    ContextType,
    RequireFields<MutationRetryDeliveryArgs, 'id'>
  >;
  setClassPaused?: Resolver<
    ResolversTypes['ConverterClass'],
    ParentType,
    ContextType,
    RequireFields<MutationSetClassPausedArgs, 'name' | 'paused'>
  >;
};

export type SubscriptionResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['Subscription'] = ResolversParentTypes['Subscription'],
> = {
  conversionChanged?: SubscriptionResolver<
    ResolversTypes['Conversion'],
    'conversionChanged',
    ParentType,
    ContextType,
    Partial<SubscriptionConversionChangedArgs>
  >;
};

export interface DateTimeScalarConfig extends GraphQLScalarTypeConfig<ResolversTypes['DateTime'], any> {
  name: 'DateTime';
}

export interface JsonObjectScalarConfig extends GraphQLScalarTypeConfig<ResolversTypes['JSONObject'], any> {
  name: 'JSONObject';
}

export type ConversionResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['Conversion'] = ResolversParentTypes['Conversion'],
> = {
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  status?: Resolver<ResolversTypes['ConversionStatus'], ParentType, ContextType>;
  progress?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  waitingReason?: Resolver<Maybe<ResolversTypes['WaitingReason']>, ParentType, ContextType>;
  waitingMessage?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  accountId?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  account?: Resolver<Maybe<ResolversTypes['Account']>, ParentType, ContextType>;
  workerType?: Resolver<ResolversTypes['WorkerType'], ParentType, ContextType>;
  className?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  input?: Resolver<ResolversTypes['ConversionFile'], ParentType, ContextType>;
  inputs?: Resolver<Array<ResolversTypes['ConversionFile']>, ParentType, ContextType>;
  assets?: Resolver<Array<ResolversTypes['Asset']>, ParentType, ContextType>;
  output?: Resolver<Maybe<ResolversTypes['ConversionFile']>, ParentType, ContextType>;
  export?: Resolver<Maybe<ResolversTypes['Export']>, ParentType, ContextType>;
  warnings?: Resolver<Array<ResolversTypes['Warning']>, ParentType, ContextType>;
  pipelineId?: Resolver<Maybe<ResolversTypes['ID']>, ParentType, ContextType>;
  pipeline?: Resolver<Maybe<ResolversTypes['Pipeline']>, ParentType, ContextType>;
  stepName?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  targetFormat?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  preset?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  options?: Resolver<ResolversTypes['JSONObject'], ParentType, ContextType>;
  preserveMetadata?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  hasPassword?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  errorCode?: Resolver<Maybe<ResolversTypes['ErrorCode']>, ParentType, ContextType>;
  errorMessage?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  jobName?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  attempts?: Resolver<Array<ResolversTypes['Attempt']>, ParentType, ContextType>;
  requestId?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  bulkId?: Resolver<Maybe<ResolversTypes['ID']>, ParentType, ContextType>;
  retryOf?: Resolver<Maybe<ResolversTypes['ID']>, ParentType, ContextType>;
  retries?: Resolver<Array<ResolversTypes['Conversion']>, ParentType, ContextType>;
  reference?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  retryRefusal?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  queuedAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  startedAt?: Resolver<Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  finishedAt?: Resolver<Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
};

export type ConversionFileResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['ConversionFile'] = ResolversParentTypes['ConversionFile'],
> = {
  fileId?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  mimeType?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  sizeBytes?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  sha256?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  facts?: Resolver<Maybe<ResolversTypes['Facts']>, ParentType, ContextType>;
  file?: Resolver<Maybe<ResolversTypes['File']>, ParentType, ContextType>;
};

export type AssetResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['Asset'] = ResolversParentTypes['Asset'],
> = {
  path?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  file?: Resolver<ResolversTypes['ConversionFile'], ParentType, ContextType>;
};

export type FactsResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['Facts'] = ResolversParentTypes['Facts'],
> = {
  pages?: Resolver<Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  width?: Resolver<Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  height?: Resolver<Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  frames?: Resolver<Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  durationSeconds?: Resolver<Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  sheets?: Resolver<Maybe<Array<ResolversTypes['String']>>, ParentType, ContextType>;
  entries?: Resolver<Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
};

export type WarningResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['Warning'] = ResolversParentTypes['Warning'],
> = {
  code?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  message?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
};

export type AttemptResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['Attempt'] = ResolversParentTypes['Attempt'],
> = {
  number?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  jobName?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  podName?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  nodeName?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  startedAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  deadline?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  finishedAt?: Resolver<Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  outcome?: Resolver<Maybe<ResolversTypes['AttemptOutcome']>, ParentType, ContextType>;
  reason?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  log?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
};

export type AccountResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['Account'] = ResolversParentTypes['Account'],
> = {
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  tier?: Resolver<ResolversTypes['Tier'], ParentType, ContextType>;
  createdAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  apiKeys?: Resolver<Array<ResolversTypes['ApiKey']>, ParentType, ContextType>;
  usage?: Resolver<ResolversTypes['Usage'], ParentType, ContextType>;
  days?: Resolver<Array<ResolversTypes['Day']>, ParentType, ContextType, RequireFields<AccountDaysArgs, 'last'>>;
  erasureStartedAt?: Resolver<Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
};

export type DayResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['Day'] = ResolversParentTypes['Day'],
> = {
  since?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  completed?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  failed?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  inputBytes?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  outputBytes?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  runSeconds?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
};

export type UsageResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['Usage'] = ResolversParentTypes['Usage'],
> = {
  conversions?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  unfinished?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  failed?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  files?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  storedBytes?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
};

export type ApiKeyResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['ApiKey'] = ResolversParentTypes['ApiKey'],
> = {
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  accountId?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  account?: Resolver<Maybe<ResolversTypes['Account']>, ParentType, ContextType>;
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  prefix?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  scopes?: Resolver<Array<ResolversTypes['String']>, ParentType, ContextType>;
  requestsPerMinute?: Resolver<Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  conversionsPerMinute?: Resolver<Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  createdAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  revokedAt?: Resolver<Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
};

export type CreatedApiKeyResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['CreatedApiKey'] = ResolversParentTypes['CreatedApiKey'],
> = {
  apiKey?: Resolver<ResolversTypes['ApiKey'], ParentType, ContextType>;
  secret?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
};

export type ErasedAccountResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['ErasedAccount'] = ResolversParentTypes['ErasedAccount'],
> = {
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
};

export type FileResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['File'] = ResolversParentTypes['File'],
> = {
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  accountId?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  account?: Resolver<Maybe<ResolversTypes['Account']>, ParentType, ContextType>;
  state?: Resolver<ResolversTypes['FileState'], ParentType, ContextType>;
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  mimeType?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  sizeBytes?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  sha256?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  conversionId?: Resolver<Maybe<ResolversTypes['ID']>, ParentType, ContextType>;
  createdAt?: Resolver<Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  expiresAt?: Resolver<Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
};

export type PipelineResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['Pipeline'] = ResolversParentTypes['Pipeline'],
> = {
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  status?: Resolver<ResolversTypes['PipelineStatus'], ParentType, ContextType>;
  accountId?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  account?: Resolver<Maybe<ResolversTypes['Account']>, ParentType, ContextType>;
  reference?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  requestId?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  steps?: Resolver<Array<ResolversTypes['PipelineStep']>, ParentType, ContextType>;
  warnings?: Resolver<Array<ResolversTypes['Warning']>, ParentType, ContextType>;
  createdAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  finishedAt?: Resolver<Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
};

export type PipelineStepResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['PipelineStep'] = ResolversParentTypes['PipelineStep'],
> = {
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  status?: Resolver<ResolversTypes['StepStatus'], ParentType, ContextType>;
  needs?: Resolver<Array<ResolversTypes['String']>, ParentType, ContextType>;
  targetFormat?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  conversion?: Resolver<Maybe<ResolversTypes['Conversion']>, ParentType, ContextType>;
};

export type PipelineConnectionResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['PipelineConnection'] = ResolversParentTypes['PipelineConnection'],
> = {
  nodes?: Resolver<Array<ResolversTypes['Pipeline']>, ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
};

export type ExportResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['Export'] = ResolversParentTypes['Export'],
> = {
  status?: Resolver<ResolversTypes['SendingStatus'], ParentType, ContextType>;
  tries?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  error?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  nextTryAt?: Resolver<Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
};

export type WebhookResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['Webhook'] = ResolversParentTypes['Webhook'],
> = {
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  accountId?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  account?: Resolver<Maybe<ResolversTypes['Account']>, ParentType, ContextType>;
  origin?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  events?: Resolver<Array<ResolversTypes['String']>, ParentType, ContextType>;
  enabled?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  createdAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
};

export type DeliveryResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['Delivery'] = ResolversParentTypes['Delivery'],
> = {
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  accountId?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  account?: Resolver<Maybe<ResolversTypes['Account']>, ParentType, ContextType>;
  webhookId?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  webhook?: Resolver<Maybe<ResolversTypes['Webhook']>, ParentType, ContextType>;
  event?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  subjectId?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  occurredAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  status?: Resolver<ResolversTypes['SendingStatus'], ParentType, ContextType>;
  tries?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  httpStatus?: Resolver<Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  error?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  lastTriedAt?: Resolver<Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  nextTryAt?: Resolver<Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
};

export type ConverterClassResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['ConverterClass'] = ResolversParentTypes['ConverterClass'],
> = {
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  image?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  paused?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  maxConcurrent?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  maxConcurrentPerAccount?: Resolver<Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  standby?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  maxConversionsPerJob?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  maxConversionsPerSharedJob?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  timeoutSeconds?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  queued?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  backlog?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  running?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  standbyReady?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  ready?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  notReadyMessage?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  isCustom?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  pairs?: Resolver<Array<ResolversTypes['Pair']>, ParentType, ContextType>;
};

export type ControllerResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['Controller'] = ResolversParentTypes['Controller'],
> = {
  hasLeader?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  lastSeenAt?: Resolver<Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
};

export type PairResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['Pair'] = ResolversParentTypes['Pair'],
> = {
  source?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  target?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  presets?: Resolver<Array<ResolversTypes['String']>, ParentType, ContextType>;
};

export type StatsResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['Stats'] = ResolversParentTypes['Stats'],
> = {
  since?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  until?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  total?: Resolver<ResolversTypes['Period'], ParentType, ContextType>;
  series?: Resolver<Array<ResolversTypes['Period']>, ParentType, ContextType, RequireFields<StatsSeriesArgs, 'points'>>;
  failures?: Resolver<Array<ResolversTypes['FailureCount']>, ParentType, ContextType>;
  queue?: Resolver<ResolversTypes['Queue'], ParentType, ContextType>;
};

export type PeriodResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['Period'] = ResolversParentTypes['Period'],
> = {
  since?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  completed?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  failed?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  cancelled?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  waitSeconds?: Resolver<Maybe<ResolversTypes['Percentiles']>, ParentType, ContextType>;
  runSeconds?: Resolver<Maybe<ResolversTypes['Percentiles']>, ParentType, ContextType>;
};

export type PercentilesResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['Percentiles'] = ResolversParentTypes['Percentiles'],
> = {
  p50?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  p95?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  p99?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
};

export type FailureCountResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['FailureCount'] = ResolversParentTypes['FailureCount'],
> = {
  code?: Resolver<ResolversTypes['ErrorCode'], ParentType, ContextType>;
  count?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
};

export type QueueResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['Queue'] = ResolversParentTypes['Queue'],
> = {
  queued?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  backlog?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  running?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  oldestQueuedAt?: Resolver<Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
};

export type AuditEntryResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['AuditEntry'] = ResolversParentTypes['AuditEntry'],
> = {
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  at?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  action?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  actor?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  subject?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  accountId?: Resolver<Maybe<ResolversTypes['ID']>, ParentType, ContextType>;
  account?: Resolver<Maybe<ResolversTypes['Account']>, ParentType, ContextType>;
  apiKey?: Resolver<Maybe<ResolversTypes['ApiKey']>, ParentType, ContextType>;
  details?: Resolver<ResolversTypes['JSONObject'], ParentType, ContextType>;
};

export type PageInfoResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['PageInfo'] = ResolversParentTypes['PageInfo'],
> = {
  hasNextPage?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  endCursor?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
};

export type ConversionConnectionResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['ConversionConnection'] = ResolversParentTypes['ConversionConnection'],
> = {
  nodes?: Resolver<Array<ResolversTypes['Conversion']>, ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
};

export type AccountConnectionResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['AccountConnection'] = ResolversParentTypes['AccountConnection'],
> = {
  nodes?: Resolver<Array<ResolversTypes['Account']>, ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
};

export type FileConnectionResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['FileConnection'] = ResolversParentTypes['FileConnection'],
> = {
  nodes?: Resolver<Array<ResolversTypes['File']>, ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
};

export type WebhookConnectionResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['WebhookConnection'] = ResolversParentTypes['WebhookConnection'],
> = {
  nodes?: Resolver<Array<ResolversTypes['Webhook']>, ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
};

export type DeliveryConnectionResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['DeliveryConnection'] = ResolversParentTypes['DeliveryConnection'],
> = {
  nodes?: Resolver<Array<ResolversTypes['Delivery']>, ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
};

export type AuditEntryConnectionResolvers<
  ContextType = Context,
  ParentType extends ResolversParentTypes['AuditEntryConnection'] = ResolversParentTypes['AuditEntryConnection'],
> = {
  nodes?: Resolver<Array<ResolversTypes['AuditEntry']>, ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
};

export type Resolvers<ContextType = Context> = {
  Query?: QueryResolvers<ContextType>;
  Mutation?: MutationResolvers<ContextType>;
  Subscription?: SubscriptionResolvers<ContextType>;
  DateTime?: GraphQLScalarType;
  JSONObject?: GraphQLScalarType;
  Conversion?: ConversionResolvers<ContextType>;
  ConversionFile?: ConversionFileResolvers<ContextType>;
  Asset?: AssetResolvers<ContextType>;
  Facts?: FactsResolvers<ContextType>;
  Warning?: WarningResolvers<ContextType>;
  Attempt?: AttemptResolvers<ContextType>;
  Account?: AccountResolvers<ContextType>;
  Day?: DayResolvers<ContextType>;
  Usage?: UsageResolvers<ContextType>;
  ApiKey?: ApiKeyResolvers<ContextType>;
  CreatedApiKey?: CreatedApiKeyResolvers<ContextType>;
  ErasedAccount?: ErasedAccountResolvers<ContextType>;
  File?: FileResolvers<ContextType>;
  Pipeline?: PipelineResolvers<ContextType>;
  PipelineStep?: PipelineStepResolvers<ContextType>;
  PipelineConnection?: PipelineConnectionResolvers<ContextType>;
  Export?: ExportResolvers<ContextType>;
  Webhook?: WebhookResolvers<ContextType>;
  Delivery?: DeliveryResolvers<ContextType>;
  ConverterClass?: ConverterClassResolvers<ContextType>;
  Controller?: ControllerResolvers<ContextType>;
  Pair?: PairResolvers<ContextType>;
  Stats?: StatsResolvers<ContextType>;
  Period?: PeriodResolvers<ContextType>;
  Percentiles?: PercentilesResolvers<ContextType>;
  FailureCount?: FailureCountResolvers<ContextType>;
  Queue?: QueueResolvers<ContextType>;
  AuditEntry?: AuditEntryResolvers<ContextType>;
  PageInfo?: PageInfoResolvers<ContextType>;
  ConversionConnection?: ConversionConnectionResolvers<ContextType>;
  AccountConnection?: AccountConnectionResolvers<ContextType>;
  FileConnection?: FileConnectionResolvers<ContextType>;
  WebhookConnection?: WebhookConnectionResolvers<ContextType>;
  DeliveryConnection?: DeliveryConnectionResolvers<ContextType>;
  AuditEntryConnection?: AuditEntryConnectionResolvers<ContextType>;
};
