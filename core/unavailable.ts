import { MongoError, MongoNetworkError, MongoServerError } from 'mongodb';

export const DATABASE = 'The database';

/** A server that we depend on is away. The same call may succeed later. */
export class Unavailable extends Error {
  readonly server: string;

  constructor(server: string, cause: unknown) {
    super(`${server} is unavailable`, { cause });
    this.server = server;
  }
}

/** What the driver throws when it gets no connection. It exports no class for the last two. */
const CONNECTION_FAULTS = new Set([
  'MongoServerSelectionError',
  'MongoTopologyClosedError',
  'MongoServerClosedError',
  'MongoNotConnectedError',
  'MongoPoolClosedError',
  'MongoWaitQueueTimeoutError',
]);

/** What MongoDB answers while it starts, stops, fails over, lacks a majority or cannot keep up. */
const OUTAGE_CODES = new Set<unknown>(
  Object.values({
    HostUnreachable: 6,
    HostNotFound: 7,
    // A new server has no users for its first moments.
    AuthenticationFailed: 18,
    LockTimeout: 24,
    CursorNotFound: 43,
    MaxTimeMSExpired: 50,
    WriteConcernTimeout: 64,
    NetworkTimeout: 89,
    ShutdownInProgress: 91,
    NotYetInitialized: 94,
    WriteConflict: 112,
    FailedToSatisfyReadPreference: 133,
    ReadConcernMajorityNotAvailableYet: 134,
    LinearizableReadConcernError: 187,
    PrimarySteppedDown: 189,
    KeyNotFound: 211,
    NoSuchTransaction: 251,
    ExceededTimeLimit: 262,
    TransactionExceededLifetimeLimitSeconds: 290,
    TemporarilyUnavailable: 365,
    SocketException: 9001,
    NotWritablePrimary: 10_107,
    InterruptedAtShutdown: 11_600,
    Interrupted: 11_601,
    InterruptedDueToReplStateChange: 11_602,
    NotPrimaryNoSecondaryOk: 13_435,
    NotPrimaryOrSecondary: 13_436,
    OutOfDiskSpace: 14_031,
  }),
);

/** By these MongoDB and its driver say that a call is worth repeating, whatever its code. */
const PASSING_LABELS = [
  'SystemOverloadedError',
  'RetryableWriteError',
  'TransientTransactionError',
  'UnknownTransactionCommitResult',
];

/** Names the server whose absence explains an error, if one does. Any other error is a bug, which no retry mends. */
export function absentServer(error: unknown): string | undefined {
  if (error instanceof Unavailable) return error.server;
  return isDatabaseOutage(error) ? DATABASE : undefined;
}

function isDatabaseOutage(error: unknown): boolean {
  if (error instanceof MongoError && PASSING_LABELS.some((label) => error.hasErrorLabel(label))) return true;
  // A write of many documents wraps whatever went wrong in an error of its own.
  if (error instanceof MongoServerError) return OUTAGE_CODES.has(error.code) || isDatabaseOutage(error.errorResponse);
  return error instanceof MongoNetworkError || (error instanceof MongoError && CONNECTION_FAULTS.has(error.name));
}
