/** The key of the `env` file. */
import { join } from 'node:path';
import { SCOPES } from '../../core/records/types.ts';
import { readIfPresent, type Stack, StackError, writePrivate } from './home.ts';
import { logOf } from './logs.ts';
import { addressesOf } from './shell.ts';

const RATE = 100_000;
const TIMEOUT_MS = 60_000;

export function savedApiKey(home: string): string | undefined {
  return readIfPresent(keyFileOf(home));
}

export async function isAccepted(stack: Stack, apiKey: string): Promise<boolean> {
  return ![401, 403].includes(await statusOf(`${addressesOf(stack).url}/formats`, apiKey));
}

/** The saved key, or a new one if there is none or it was revoked. */
export async function ensureApiKey(stack: Stack): Promise<string> {
  const saved = savedApiKey(stack.home);
  if (saved && (await isAccepted(stack, saved))) {
    await grantNewScopes(stack, saved);
    return saved;
  }
  const { id } = await ask<{ id: string }>(
    stack,
    'mutation ($input: CreateAccountInput!) { made: createAccount(input: $input) { id } }',
    { input: { name: 'local', tier: 'MAX' } },
  );
  const { secret } = await ask<{ secret: string }>(
    stack,
    'mutation ($input: CreateApiKeyInput!) { made: createApiKey(input: $input) { secret } }',
    { input: { accountId: id, name: 'local', scopes: SCOPES, requestsPerMinute: RATE, conversionsPerMinute: RATE } },
  );
  writePrivate(keyFileOf(stack.home), secret);
  return secret;
}

/** A key that an earlier release made lacks the scopes that came since. That release's API, if it still runs, has no /v2. */
async function grantNewScopes(stack: Stack, apiKey: string): Promise<void> {
  if ((await statusOf(new URL('/v2/files?limit=1', addressesOf(stack).url), apiKey)) !== 403) return;
  const { nodes } = await ask<{ nodes: { apiKeys: { id: string; prefix: string }[] }[] }>(
    stack,
    '{ made: accounts(search: "local") { nodes { apiKeys { id prefix } } } }',
    {},
  );
  const key = nodes.flatMap(({ apiKeys }) => apiKeys).find(({ prefix }) => apiKey.startsWith(prefix));
  if (!key) return;
  const update =
    'mutation ($id: ID!, $input: UpdateApiKeyInput!) { made: updateApiKey(id: $id, input: $input) { id } }';
  await ask(stack, update, { id: key.id, input: { scopes: SCOPES } });
}

async function statusOf(url: string | URL, apiKey: string): Promise<number> {
  const headers = { authorization: `Bearer ${apiKey}` };
  const response = await fetch(url, { headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
  await response.arrayBuffer();
  return response.status;
}

function keyFileOf(home: string): string {
  return join(home, 'config/api.key');
}

async function ask<Made>(stack: Stack, query: string, variables: object): Promise<Made> {
  const { adminUrl, adminToken } = addressesOf(stack);
  const response = await fetch(adminUrl, {
    method: 'POST',
    headers: { authorization: `Bearer ${adminToken}`, 'content-type': 'application/json' },
    body: JSON.stringify({ query, variables }),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const answer = await response.text();
  const made = response.ok && (JSON.parse(answer) as { data?: { made?: Made } }).data?.made;
  if (!made) throw new StackError(`The API made no key: ${answer}\nIts log is ${logOf(stack.home, 'api')}`);
  return made;
}
