/** Scalars, and the enums whose values the records spell in lower case. */
import { GraphQLScalarType, valueFromASTUntyped } from 'graphql';
import { z } from 'zod';
import { WORKER_TYPES } from '../../../core/catalog/types.ts';
import { PIPELINE_STATUSES, STATUSES } from '../../../core/records/types.ts';
import { ERROR_CODES } from '../../../core/worker-protocol.ts';
import { refusal } from '../errors.ts';

const time = z.iso.datetime({ offset: true });

function readTime(value: unknown): Date {
  const { data } = time.safeParse(value);
  if (!data) throw refusal('BAD_USER_INPUT', 'A DateTime must look like 2027-01-31T12:00:00Z.');
  return new Date(data);
}

function upperCased(values: readonly string[]): Record<string, string> {
  return Object.fromEntries(values.map((value) => [value.toUpperCase(), value]));
}

export const values = {
  DateTime: new GraphQLScalarType({
    name: 'DateTime',
    serialize: (value) => (value as Date).toISOString(),
    parseValue: readTime,
    parseLiteral: (node) => readTime(valueFromASTUntyped(node)),
  }),
  Tier: upperCased(['free', 'pro', 'max']),
  ConversionStatus: upperCased(STATUSES),
  WorkerType: upperCased([...WORKER_TYPES, 'other']),
  ErrorCode: upperCased(ERROR_CODES),
  PipelineStatus: upperCased(PIPELINE_STATUSES),
  StepStatus: upperCased(['waiting', 'skipped', ...STATUSES]),
  AttemptOutcome: upperCased(['completed', 'failed', 'cancelled', 'lost']),
  SendingStatus: upperCased(['pending', 'done', 'failed']),
  FileState: upperCased(['reserved', 'ready', 'deleted']),
};
