// Written by `make generate`. Do not edit.
/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
export type ConversionStatus = 'QUEUED' | 'SCANNING' | 'PROCESSING' | 'COMPLETED' | 'FAILED' | 'CANCELLED';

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

export type AttemptOutcome = 'COMPLETED' | 'FAILED' | 'CANCELLED' | 'LOST';

export type ErrorCode =
  | 'INVALID_INPUT'
  | 'PASSWORD_REQUIRED'
  | 'INVALID_OPTION'
  | 'LIMIT_EXCEEDED'
  | 'INPUT_CHANGED'
  | 'INPUT_DELETED'
  | 'TIMEOUT'
  | 'OUT_OF_MEMORY'
  | 'CONVERTER_UNAVAILABLE'
  | 'INTERNAL_ERROR';

export type WorkerType = 'IMAGE' | 'AUDIO' | 'VIDEO' | 'DOCUMENT' | 'ARCHIVE' | 'OTHER';

export type Tier = 'FREE' | 'PRO' | 'MAX';

export type CreateAccountInput = {
  name: string;
  tier: Tier;
};

export type CreateApiKeyInput = {
  accountId: string | number;
  name: string;
  scopes: Array<string>;
  requestsPerMinute?: number | null | undefined;
  conversionsPerMinute?: number | null | undefined;
};

export type UpdateApiKeyInput = {
  name?: string | null | undefined;
  scopes?: Array<string> | null | undefined;
  addScopes?: Array<string> | null | undefined;
  removeScopes?: Array<string> | null | undefined;
  requestsPerMinute?: number | null | undefined;
  conversionsPerMinute?: number | null | undefined;
};

export type FileState = 'RESERVED' | 'READY' | 'DELETED';

export type PipelineStatus = 'PROCESSING' | 'COMPLETED' | 'FAILED' | 'CANCELLED';

export type StepStatus =
  'WAITING' | 'SKIPPED' | 'QUEUED' | 'SCANNING' | 'PROCESSING' | 'COMPLETED' | 'FAILED' | 'CANCELLED';

export type SendingStatus = 'PENDING' | 'DONE' | 'FAILED';

export type AccessQueryVariables = Exact<{ [key: string]: never }>;

export type AccessQuery = { canMutate: boolean };

export type HealthQueryVariables = Exact<{ [key: string]: never }>;

export type HealthQuery = {
  controller: { hasLeader: boolean; lastSeenAt: string | null } | null;
  converterClasses: Array<{ name: string; paused: boolean; ready: boolean }> | null;
};

export type LeaderFragment = { hasLeader: boolean; lastSeenAt: string | null };

export type OverviewQueryVariables = Exact<{
  since: string;
  until: string;
  points: number;
  workerType?: WorkerType | null | undefined;
}>;

export type OverviewQuery = {
  stats: {
    until: string;
    total: {
      since: string;
      completed: number;
      failed: number;
      cancelled: number;
      waitSeconds: { p50: number; p95: number } | null;
      runSeconds: { p50: number; p95: number } | null;
    };
    series: Array<{
      since: string;
      completed: number;
      failed: number;
      cancelled: number;
      waitSeconds: { p50: number; p95: number } | null;
      runSeconds: { p50: number; p95: number } | null;
    }>;
    failures: Array<{ code: ErrorCode; count: number }>;
    queue: { queued: number; backlog: number; running: number; oldestQueuedAt: string | null };
  };
};

export type FiguresFragment = {
  since: string;
  completed: number;
  failed: number;
  cancelled: number;
  waitSeconds: { p50: number; p95: number } | null;
  runSeconds: { p50: number; p95: number } | null;
};

export type ConversionsQueryVariables = Exact<{
  accountId?: string | number | null | undefined;
  statuses?: Array<ConversionStatus> | ConversionStatus | null | undefined;
  workerType?: WorkerType | null | undefined;
  className?: string | null | undefined;
  errorCode?: ErrorCode | null | undefined;
  bulkId?: string | number | null | undefined;
  requestId?: string | null | undefined;
  since?: string | null | undefined;
  until?: string | null | undefined;
  finishedSince?: string | null | undefined;
  finishedUntil?: string | null | undefined;
  after?: string | null | undefined;
}>;

export type ConversionsQuery = {
  conversions: {
    nodes: Array<{
      id: string;
      status: ConversionStatus;
      progress: number;
      waitingReason: WaitingReason | null;
      errorCode: ErrorCode | null;
      className: string;
      targetFormat: string;
      accountId: string;
      queuedAt: string;
      startedAt: string | null;
      finishedAt: string | null;
      account: { name: string } | null;
      input: { name: string };
      warnings: Array<{ code: string; message: string }>;
    }>;
    pageInfo: { hasNextPage: boolean; endCursor: string | null };
  };
};

export type SummaryFragment = {
  id: string;
  status: ConversionStatus;
  progress: number;
  waitingReason: WaitingReason | null;
  errorCode: ErrorCode | null;
  className: string;
  targetFormat: string;
  accountId: string;
  queuedAt: string;
  startedAt: string | null;
  finishedAt: string | null;
  account: { name: string } | null;
  input: { name: string };
  warnings: Array<{ code: string; message: string }>;
};

export type PagingFragment = { hasNextPage: boolean; endCursor: string | null };

export type ConversionQueryVariables = Exact<{
  id: string | number;
}>;

export type ConversionQuery = {
  conversion: {
    waitingMessage: string | null;
    errorMessage: string | null;
    preset: string;
    options: Record<string, unknown>;
    preserveMetadata: boolean;
    hasPassword: boolean;
    jobName: string | null;
    requestId: string;
    bulkId: string | null;
    reference: string | null;
    pipelineId: string | null;
    stepName: string | null;
    retryOf: string | null;
    retryRefusal: string | null;
    id: string;
    status: ConversionStatus;
    progress: number;
    waitingReason: WaitingReason | null;
    errorCode: ErrorCode | null;
    className: string;
    targetFormat: string;
    accountId: string;
    queuedAt: string;
    startedAt: string | null;
    finishedAt: string | null;
    retries: Array<{ id: string; status: ConversionStatus; queuedAt: string }>;
    export: { status: SendingStatus; tries: number; error: string | null; nextTryAt: string | null } | null;
    input: {
      name: string;
      fileId: string;
      mimeType: string;
      sizeBytes: number;
      facts: {
        pages: number | null;
        width: number | null;
        height: number | null;
        frames: number | null;
        durationSeconds: number | null;
        sheets: Array<string> | null;
        entries: number | null;
      } | null;
      file: { state: FileState; expiresAt: string | null } | null;
    };
    inputs: Array<{
      fileId: string;
      name: string;
      mimeType: string;
      sizeBytes: number;
      facts: {
        pages: number | null;
        width: number | null;
        height: number | null;
        frames: number | null;
        durationSeconds: number | null;
        sheets: Array<string> | null;
        entries: number | null;
      } | null;
      file: { state: FileState; expiresAt: string | null } | null;
    }>;
    assets: Array<{ path: string }>;
    output: {
      fileId: string;
      name: string;
      mimeType: string;
      sizeBytes: number;
      facts: {
        pages: number | null;
        width: number | null;
        height: number | null;
        frames: number | null;
        durationSeconds: number | null;
        sheets: Array<string> | null;
        entries: number | null;
      } | null;
      file: { state: FileState; expiresAt: string | null } | null;
    } | null;
    attempts: Array<{
      number: number;
      jobName: string;
      podName: string;
      nodeName: string | null;
      startedAt: string;
      finishedAt: string | null;
      outcome: AttemptOutcome | null;
      reason: string | null;
      log: string | null;
    }>;
    account: { name: string } | null;
    warnings: Array<{ code: string; message: string }>;
  } | null;
};

export type DetailFragment = {
  waitingMessage: string | null;
  errorMessage: string | null;
  preset: string;
  options: Record<string, unknown>;
  preserveMetadata: boolean;
  hasPassword: boolean;
  jobName: string | null;
  requestId: string;
  bulkId: string | null;
  reference: string | null;
  pipelineId: string | null;
  stepName: string | null;
  retryOf: string | null;
  retryRefusal: string | null;
  id: string;
  status: ConversionStatus;
  progress: number;
  waitingReason: WaitingReason | null;
  errorCode: ErrorCode | null;
  className: string;
  targetFormat: string;
  accountId: string;
  queuedAt: string;
  startedAt: string | null;
  finishedAt: string | null;
  retries: Array<{ id: string; status: ConversionStatus; queuedAt: string }>;
  export: { status: SendingStatus; tries: number; error: string | null; nextTryAt: string | null } | null;
  input: {
    name: string;
    fileId: string;
    mimeType: string;
    sizeBytes: number;
    facts: {
      pages: number | null;
      width: number | null;
      height: number | null;
      frames: number | null;
      durationSeconds: number | null;
      sheets: Array<string> | null;
      entries: number | null;
    } | null;
    file: { state: FileState; expiresAt: string | null } | null;
  };
  inputs: Array<{
    fileId: string;
    name: string;
    mimeType: string;
    sizeBytes: number;
    facts: {
      pages: number | null;
      width: number | null;
      height: number | null;
      frames: number | null;
      durationSeconds: number | null;
      sheets: Array<string> | null;
      entries: number | null;
    } | null;
    file: { state: FileState; expiresAt: string | null } | null;
  }>;
  assets: Array<{ path: string }>;
  output: {
    fileId: string;
    name: string;
    mimeType: string;
    sizeBytes: number;
    facts: {
      pages: number | null;
      width: number | null;
      height: number | null;
      frames: number | null;
      durationSeconds: number | null;
      sheets: Array<string> | null;
      entries: number | null;
    } | null;
    file: { state: FileState; expiresAt: string | null } | null;
  } | null;
  attempts: Array<{
    number: number;
    jobName: string;
    podName: string;
    nodeName: string | null;
    startedAt: string;
    finishedAt: string | null;
    outcome: AttemptOutcome | null;
    reason: string | null;
    log: string | null;
  }>;
  account: { name: string } | null;
  warnings: Array<{ code: string; message: string }>;
};

export type FactsFragment = {
  fileId: string;
  name: string;
  mimeType: string;
  sizeBytes: number;
  facts: {
    pages: number | null;
    width: number | null;
    height: number | null;
    frames: number | null;
    durationSeconds: number | null;
    sheets: Array<string> | null;
    entries: number | null;
  } | null;
  file: { state: FileState; expiresAt: string | null } | null;
};

export type ChangesSubscriptionVariables = Exact<{
  id?: string | number | null | undefined;
  accountId?: string | number | null | undefined;
}>;

export type ChangesSubscription = { conversionChanged: { id: string } };

export type CancelConversionMutationVariables = Exact<{
  id: string | number;
}>;

export type CancelConversionMutation = { cancelConversion: { id: string } };

export type RetryConversionMutationVariables = Exact<{
  id: string | number;
}>;

export type RetryConversionMutation = { retryConversion: { id: string } };

export type PipelinesQueryVariables = Exact<{
  accountId?: string | number | null | undefined;
  status?: PipelineStatus | null | undefined;
  after?: string | null | undefined;
}>;

export type PipelinesQuery = {
  pipelines: {
    nodes: Array<{
      id: string;
      reference: string | null;
      status: PipelineStatus;
      accountId: string;
      createdAt: string;
      finishedAt: string | null;
      steps: Array<{ status: StepStatus }>;
      account: { name: string } | null;
    }>;
    pageInfo: { hasNextPage: boolean; endCursor: string | null };
  };
};

export type PipelineQueryVariables = Exact<{
  id: string | number;
}>;

export type PipelineQuery = {
  pipeline: {
    id: string;
    reference: string | null;
    status: PipelineStatus;
    accountId: string;
    requestId: string;
    createdAt: string;
    finishedAt: string | null;
    account: { name: string } | null;
    warnings: Array<{ code: string; message: string }>;
    steps: Array<{
      name: string;
      status: StepStatus;
      needs: Array<string>;
      targetFormat: string;
      conversion: { id: string; waitingReason: WaitingReason | null; errorCode: ErrorCode | null } | null;
    }>;
  } | null;
};

export type FlowFragment = {
  id: string;
  reference: string | null;
  status: PipelineStatus;
  accountId: string;
  requestId: string;
  createdAt: string;
  finishedAt: string | null;
  account: { name: string } | null;
  warnings: Array<{ code: string; message: string }>;
  steps: Array<{
    name: string;
    status: StepStatus;
    needs: Array<string>;
    targetFormat: string;
    conversion: { id: string; waitingReason: WaitingReason | null; errorCode: ErrorCode | null } | null;
  }>;
};

export type CancelPipelineMutationVariables = Exact<{
  id: string | number;
}>;

export type CancelPipelineMutation = { cancelPipeline: { id: string } };

export type ExportsQueryVariables = Exact<{
  status: SendingStatus;
  after?: string | null | undefined;
}>;

export type ExportsQuery = {
  exports: {
    nodes: Array<{
      id: string;
      status: ConversionStatus;
      progress: number;
      waitingReason: WaitingReason | null;
      errorCode: ErrorCode | null;
      className: string;
      targetFormat: string;
      accountId: string;
      queuedAt: string;
      startedAt: string | null;
      finishedAt: string | null;
      export: { status: SendingStatus; tries: number; error: string | null; nextTryAt: string | null } | null;
      account: { name: string } | null;
      input: { name: string };
      warnings: Array<{ code: string; message: string }>;
    }>;
    pageInfo: { hasNextPage: boolean; endCursor: string | null };
  };
};

export type ExportedFragment = { status: SendingStatus; tries: number; error: string | null; nextTryAt: string | null };

export type DeliveriesQueryVariables = Exact<{
  accountId?: string | number | null | undefined;
  webhookId?: string | number | null | undefined;
  status?: SendingStatus | null | undefined;
  after?: string | null | undefined;
}>;

export type DeliveriesQuery = {
  deliveries: {
    nodes: Array<{
      id: string;
      event: string;
      subjectId: string;
      occurredAt: string;
      accountId: string;
      status: SendingStatus;
      tries: number;
      error: string | null;
      nextTryAt: string | null;
      account: { name: string } | null;
      webhook: { origin: string } | null;
    }>;
    pageInfo: { hasNextPage: boolean; endCursor: string | null };
  };
};

export type SentFragment = {
  id: string;
  event: string;
  subjectId: string;
  occurredAt: string;
  accountId: string;
  status: SendingStatus;
  tries: number;
  error: string | null;
  nextTryAt: string | null;
  account: { name: string } | null;
  webhook: { origin: string } | null;
};

export type RetryDeliveryMutationVariables = Exact<{
  id: string | number;
}>;

export type RetryDeliveryMutation = { retryDelivery: { id: string } };

export type PairsQueryVariables = Exact<{ [key: string]: never }>;

export type PairsQuery = {
  converterClasses: Array<{ name: string; pairs: Array<{ source: string; target: string }> }> | null;
};

export type ClassesQueryVariables = Exact<{ [key: string]: never }>;

export type ClassesQuery = {
  controller: { hasLeader: boolean; lastSeenAt: string | null } | null;
  converterClasses: Array<{
    name: string;
    image: string;
    paused: boolean;
    maxConcurrent: number;
    standby: number;
    maxConversionsPerJob: number;
    timeoutSeconds: number;
    queued: number;
    backlog: number;
    running: number;
    standbyReady: number;
    ready: boolean;
    notReadyMessage: string | null;
    isCustom: boolean;
  }> | null;
};

export type LoadFragment = {
  name: string;
  image: string;
  paused: boolean;
  maxConcurrent: number;
  standby: number;
  maxConversionsPerJob: number;
  timeoutSeconds: number;
  queued: number;
  backlog: number;
  running: number;
  standbyReady: number;
  ready: boolean;
  notReadyMessage: string | null;
  isCustom: boolean;
};

export type SetClassPausedMutationVariables = Exact<{
  name: string;
  paused: boolean;
}>;

export type SetClassPausedMutation = { setClassPaused: { name: string } };

export type AccountsQueryVariables = Exact<{
  search?: string | null | undefined;
  after?: string | null | undefined;
}>;

export type AccountsQuery = {
  accounts: {
    nodes: Array<{
      id: string;
      name: string;
      tier: Tier;
      createdAt: string;
      erasureStartedAt: string | null;
      usage: { conversions: number; unfinished: number; failed: number; files: number; storedBytes: number };
      apiKeys: Array<{
        id: string;
        name: string;
        prefix: string;
        scopes: Array<string>;
        requestsPerMinute: number | null;
        conversionsPerMinute: number | null;
        createdAt: string;
        revokedAt: string | null;
      }>;
    }>;
    pageInfo: { hasNextPage: boolean; endCursor: string | null };
  };
};

export type AccountQueryVariables = Exact<{
  id: string | number;
}>;

export type AccountQuery = {
  account: {
    id: string;
    name: string;
    tier: Tier;
    createdAt: string;
    erasureStartedAt: string | null;
    days: Array<{ since: string; completed: number; failed: number; inputBytes: number; outputBytes: number }>;
    usage: { conversions: number; unfinished: number; failed: number; files: number; storedBytes: number };
    apiKeys: Array<{
      id: string;
      name: string;
      prefix: string;
      scopes: Array<string>;
      requestsPerMinute: number | null;
      conversionsPerMinute: number | null;
      createdAt: string;
      revokedAt: string | null;
    }>;
  } | null;
  webhooks: {
    nodes: Array<{ id: string; origin: string; events: Array<string>; enabled: boolean; createdAt: string }>;
  };
};

export type DayFragment = { since: string; completed: number; failed: number; inputBytes: number; outputBytes: number };

export type HookFragment = { id: string; origin: string; events: Array<string>; enabled: boolean; createdAt: string };

export type OwnerFragment = {
  id: string;
  name: string;
  tier: Tier;
  createdAt: string;
  erasureStartedAt: string | null;
  usage: { conversions: number; unfinished: number; failed: number; files: number; storedBytes: number };
  apiKeys: Array<{
    id: string;
    name: string;
    prefix: string;
    scopes: Array<string>;
    requestsPerMinute: number | null;
    conversionsPerMinute: number | null;
    createdAt: string;
    revokedAt: string | null;
  }>;
};

export type KeyFragment = {
  id: string;
  name: string;
  prefix: string;
  scopes: Array<string>;
  requestsPerMinute: number | null;
  conversionsPerMinute: number | null;
  createdAt: string;
  revokedAt: string | null;
};

export type CreateAccountMutationVariables = Exact<{
  input: CreateAccountInput;
}>;

export type CreateAccountMutation = { createAccount: { id: string } };

export type SetAccountTierMutationVariables = Exact<{
  id: string | number;
  tier: Tier;
}>;

export type SetAccountTierMutation = { setAccountTier: { id: string } };

export type EraseAccountMutationVariables = Exact<{
  id: string | number;
}>;

export type EraseAccountMutation = { eraseAccount: { id: string } };

export type CreateApiKeyMutationVariables = Exact<{
  input: CreateApiKeyInput;
}>;

export type CreateApiKeyMutation = { createApiKey: { secret: string } };

export type UpdateApiKeyMutationVariables = Exact<{
  id: string | number;
  input: UpdateApiKeyInput;
}>;

export type UpdateApiKeyMutation = { updateApiKey: { id: string } };

export type RevokeApiKeyMutationVariables = Exact<{
  id: string | number;
}>;

export type RevokeApiKeyMutation = { revokeApiKey: { id: string } };

export type AuditLogQueryVariables = Exact<{
  accountId?: string | number | null | undefined;
  after?: string | null | undefined;
}>;

export type AuditLogQuery = {
  auditLog: {
    nodes: Array<{
      id: string;
      at: string;
      action: string;
      actor: string;
      subject: string;
      accountId: string | null;
      details: Record<string, unknown>;
      account: { name: string } | null;
      apiKey: { name: string; prefix: string } | null;
    }>;
    pageInfo: { hasNextPage: boolean; endCursor: string | null };
  };
};

export type EntryFragment = {
  id: string;
  at: string;
  action: string;
  actor: string;
  subject: string;
  accountId: string | null;
  details: Record<string, unknown>;
  account: { name: string } | null;
  apiKey: { name: string; prefix: string } | null;
};

export interface Operations {
  Access: { data: AccessQuery; variables: AccessQueryVariables };
  Health: { data: HealthQuery; variables: HealthQueryVariables };
  Overview: { data: OverviewQuery; variables: OverviewQueryVariables };
  Conversions: { data: ConversionsQuery; variables: ConversionsQueryVariables };
  Conversion: { data: ConversionQuery; variables: ConversionQueryVariables };
  Changes: { data: ChangesSubscription; variables: ChangesSubscriptionVariables };
  CancelConversion: { data: CancelConversionMutation; variables: CancelConversionMutationVariables };
  RetryConversion: { data: RetryConversionMutation; variables: RetryConversionMutationVariables };
  Pipelines: { data: PipelinesQuery; variables: PipelinesQueryVariables };
  Pipeline: { data: PipelineQuery; variables: PipelineQueryVariables };
  CancelPipeline: { data: CancelPipelineMutation; variables: CancelPipelineMutationVariables };
  Exports: { data: ExportsQuery; variables: ExportsQueryVariables };
  Deliveries: { data: DeliveriesQuery; variables: DeliveriesQueryVariables };
  RetryDelivery: { data: RetryDeliveryMutation; variables: RetryDeliveryMutationVariables };
  Pairs: { data: PairsQuery; variables: PairsQueryVariables };
  Classes: { data: ClassesQuery; variables: ClassesQueryVariables };
  SetClassPaused: { data: SetClassPausedMutation; variables: SetClassPausedMutationVariables };
  Accounts: { data: AccountsQuery; variables: AccountsQueryVariables };
  Account: { data: AccountQuery; variables: AccountQueryVariables };
  CreateAccount: { data: CreateAccountMutation; variables: CreateAccountMutationVariables };
  SetAccountTier: { data: SetAccountTierMutation; variables: SetAccountTierMutationVariables };
  EraseAccount: { data: EraseAccountMutation; variables: EraseAccountMutationVariables };
  CreateApiKey: { data: CreateApiKeyMutation; variables: CreateApiKeyMutationVariables };
  UpdateApiKey: { data: UpdateApiKeyMutation; variables: UpdateApiKeyMutationVariables };
  RevokeApiKey: { data: RevokeApiKeyMutation; variables: RevokeApiKeyMutationVariables };
  AuditLog: { data: AuditLogQuery; variables: AuditLogQueryVariables };
}
