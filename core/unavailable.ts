import { MongoError } from 'mongodb';

/** A server that we depend on is away. The same call may succeed later. */
export class Unavailable extends Error {
  readonly server: string;

  constructor(server: string, cause: unknown) {
    super(`${server} is unavailable`, { cause });
    this.server = server;
  }
}

/** Names the server whose absence explains an error, if one does. */
export function absentServer(error: unknown): string | undefined {
  if (error instanceof Unavailable) return error.server;
  return error instanceof MongoError ? 'The database' : undefined;
}
