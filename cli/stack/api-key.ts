/** The key of the `env` file. */
import { join } from 'node:path';
import { readIfPresent, type Stack, StackError, writePrivate } from './home.ts';
import { logOf } from './logs.ts';
import { addressesOf } from './shell.ts';

const RATE = 100_000;
const TIMEOUT_MS = 60_000;

export function savedApiKey(home: string): string | undefined {
  return readIfPresent(keyFileOf(home));
}

export async function isAccepted(stack: Stack, apiKey: string): Promise<boolean> {
  const headers = { authorization: `Bearer ${apiKey}` };
  const response = await fetch(`${addressesOf(stack).url}/formats`, {
    headers,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  await response.arrayBuffer();
  return response.status !== 401 && response.status !== 403;
}

/** The saved key, or a new one if there is none or it was revoked. */
export async function ensureApiKey(stack: Stack): Promise<string> {
  const saved = savedApiKey(stack.home);
  if (saved && (await isAccepted(stack, saved))) return saved;
  const { id } = await mutate<{ id: string }>(
    stack,
    'mutation ($input: CreateAccountInput!) { made: createAccount(input: $input) { id } }',
    { name: 'local', tier: 'MAX' },
  );
  const scopes = ['files:write', 'files:delete', 'convert:write'];
  const { secret } = await mutate<{ secret: string }>(
    stack,
    'mutation ($input: CreateApiKeyInput!) { made: createApiKey(input: $input) { secret } }',
    { accountId: id, name: 'local', scopes, requestsPerMinute: RATE, conversionsPerMinute: RATE },
  );
  writePrivate(keyFileOf(stack.home), secret);
  return secret;
}

function keyFileOf(home: string): string {
  return join(home, 'config/api.key');
}

async function mutate<Made>(stack: Stack, query: string, input: object): Promise<Made> {
  const { adminUrl, adminToken } = addressesOf(stack);
  const response = await fetch(adminUrl, {
    method: 'POST',
    headers: { authorization: `Bearer ${adminToken}`, 'content-type': 'application/json' },
    body: JSON.stringify({ query, variables: { input } }),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const answer = await response.text();
  const made = response.ok && (JSON.parse(answer) as { data?: { made?: Made } }).data?.made;
  if (!made) throw new StackError(`The API made no key: ${answer}\nIts log is ${logOf(stack.home, 'api')}`);
  return made;
}
