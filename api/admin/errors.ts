import { GraphQLError } from 'graphql';
import type { z } from 'zod';
import { KubeError } from '../../core/kube/client.ts';
import type { Logger } from '../../core/program.ts';
import { absentServer } from '../../core/unavailable.ts';

type Code =
  | 'UNAUTHENTICATED'
  | 'FORBIDDEN'
  | 'BAD_USER_INPUT'
  | 'NOT_FOUND'
  | 'NOT_CANCELLABLE'
  | 'NOT_RETRYABLE'
  | 'PASSWORD_GONE'
  | 'INPUT_GONE'
  | 'QUEUE_FULL'
  | 'QUERY_TOO_COMPLEX'
  | 'UNAVAILABLE'
  | 'INTERNAL_SERVER_ERROR';

export function refusal(code: Code, message: string): GraphQLError {
  return new GraphQLError(message, { extensions: { code } });
}

export function found<Item>(item: Item | null | undefined, kind: string, id: string): Item {
  if (!item) throw refusal('NOT_FOUND', `There is no ${kind} ${JSON.stringify(id.slice(0, 80))}.`);
  return item;
}

/** Checks what GraphQL's types cannot. The schema's messages go on from the field's name: "must be…". */
export function checked<Schema extends z.ZodObject>(schema: Schema, input: object): z.infer<Schema> {
  const { data, error } = schema.safeParse(input, {
    error: (issue) => (issue.input === null ? 'cannot be null' : undefined),
  });
  if (!error) return data;
  throw refusal('BAD_USER_INPUT', error.issues.map(({ path, message }) => `${path.join('.')} ${message}.`).join(' '));
}

/** What a client is told of an error. One that was not meant for clients goes to the log. */
export function presentError(error: unknown, log: Logger): GraphQLError {
  let cause = error;
  while (cause instanceof GraphQLError && cause.originalError) cause = cause.originalError;
  if (error instanceof GraphQLError && cause instanceof GraphQLError) return error;
  const { message, extensions } = explain(cause);
  log[extensions.code === 'UNAVAILABLE' ? 'warn' : 'error']({ err: cause }, 'admin call failed');
  const place = error instanceof GraphQLError && { nodes: error.nodes, path: error.path };
  return new GraphQLError(message, { ...place, extensions });
}

function explain(cause: unknown): GraphQLError {
  const server = absentServer(cause);
  if (server) return refusal('UNAVAILABLE', `${server} is unavailable. Try again shortly.`);
  if (cause instanceof KubeError) return refusal('UNAVAILABLE', `Kubernetes refused the API's call: ${cause.message}`);
  return refusal('INTERNAL_SERVER_ERROR', "Something went wrong. The API's log has the details.");
}
