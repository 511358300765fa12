import { GraphQLError } from 'graphql';

export type Code = 'UNAUTHENTICATED' | 'FORBIDDEN' | 'BAD_USER_INPUT' | 'NOT_FOUND';

export function refusal(code: Code, message: string): GraphQLError {
  return new GraphQLError(message, { extensions: { code } });
}

export function found<Item>(item: Item | null | undefined, kind: string, id: string): Item {
  if (!item) throw refusal('NOT_FOUND', `There is no ${kind} ${id}.`);
  return item;
}
