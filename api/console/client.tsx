/** The console's one way to the server: the operations of operations.graphql, by name. */
import type { Operations } from './operations.generated.ts';

export type Name = keyof Operations;
export type Data<N extends Name> = Operations[N]['data'];
export type Variables<N extends Name> = Operations[N]['variables'];

interface Answer<N extends Name> {
  data?: Data<N>;
  errors?: { message: string }[];
}

const TOKEN = 'remold-token';
/** The server sends a sign of life every 12 seconds. */
const SILENCE_MS = 30_000;
const query = await (await fetch(new URL('operations.graphql', import.meta.url))).text();

/** The token lives as long as the tab, and never enters an address. */
export const session = {
  token: (): string | null => sessionStorage.getItem(TOKEN),
  begin: (token: string): void => sessionStorage.setItem(TOKEN, token),
  end(): void {
    sessionStorage.removeItem(TOKEN);
    dispatchEvent(new Event('signedout'));
  },
};

export async function call<N extends Name>(name: N, variables: Variables<N>, signal?: AbortSignal): Promise<Data<N>> {
  const response = await send(name, variables, 'application/json', signal);
  const { data, errors }: Answer<N> = await response.json().catch(() => ({}));
  if (errors || !data) throw new Error(errors?.[0]?.message ?? `The server answered ${response.status}.`);
  return data;
}

/** Calls `onNews` when the stream opens and whenever something comes, until it ends or falls silent. */
export async function listen(variables: Variables<'Changes'>, onNews: () => void, signal: AbortSignal): Promise<void> {
  const silence = new AbortController();
  const watch = (): number => setTimeout(() => silence.abort(), SILENCE_MS);
  let timer = watch();
  const response = await send('Changes', variables, 'text/event-stream', AbortSignal.any([signal, silence.signal]));
  const reader = response.ok ? response.body?.pipeThrough(new TextDecoderStream()).getReader() : undefined;
  if (!reader) return;
  onNews();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    clearTimeout(timer);
    timer = watch();
    // A colon alone only keeps the connection alive.
    if (/[^:\s]/.test(chunk.value)) onNews();
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

async function send(operationName: Name, variables: object, accept: string, signal?: AbortSignal): Promise<Response> {
  // No header can hold other characters, and fetch would throw as it does in an outage.
  if (/[^ -\xff]/.test(session.token() ?? '')) refuseToken();
  const response = await fetch('graphql', {
    method: 'POST',
    headers: { authorization: `Bearer ${session.token()}`, 'content-type': 'application/json', accept },
    body: JSON.stringify({ query, operationName, variables }),
    signal,
  }).catch((cause: unknown) => {
    throw new Error('The API cannot be reached.', { cause });
  });
  return response.status === 401 ? refuseToken() : response;
}

function refuseToken(): never {
  session.end();
  throw new Error('Wrong token: that is not an admin token of this installation.');
}
