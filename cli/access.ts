/** Finds the service: in the environment, else in the `env` file of the stack on this machine. */
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { type ClientOptions, Remold, type Retry } from '../client/index.ts';
import { defaultHome, readIfPresent } from './stack/home.ts';
import { printable } from './terminal/text.ts';

const OUTAGE_NOTICE_MS = 15_000;

export const API = { url: 'REMOLD_URL', secret: 'REMOLD_API_KEY' };
export const ADMIN = { url: 'REMOLD_ADMIN_URL', secret: 'REMOLD_ADMIN_TOKEN' };

export function savedVariables(env: NodeJS.ProcessEnv = process.env): NodeJS.Dict<string> {
  return parseEnv(readIfPresent(join(defaultHome(env), 'env')) ?? '');
}

/** The stack's own secret is never sent to another address. */
export function findAccess(names: typeof API, env: NodeJS.ProcessEnv = process.env): typeof API {
  const saved = env[names.url] && env[names.secret] ? {} : savedVariables(env);
  const url = env[names.url] || saved[names.url];
  const secret = env[names.secret] || (url === saved[names.url] ? saved[names.secret] : undefined);
  if (!url) throw new Error(`No service is known. Run \`remold up\`, or set ${names.url} and ${names.secret}.`);
  if (!secret) throw new Error(`Set ${names.secret} for the service at ${url}.`);
  return { url, secret };
}

export function connect(onRetry: ClientOptions['onRetry'] = announceWaits(console.error)): Remold {
  const { url, secret } = findAccess(API);
  return new Remold({ url, apiKey: secret, onRetry });
}

/** Says why the command waits, once for all the calls that wait together. */
export function announceWaits(say: (line: string) => void): (retry: Retry) => void {
  let quietUntil = 0;
  return ({ error, seconds }) => {
    if (performance.now() < quietUntil) return;
    const isRate = error.status === 429;
    quietUntil = performance.now() + (isRate ? seconds * 1000 : OUTAGE_NOTICE_MS);
    const rate = error.code === 'conversion_rate_limited' ? 'conversions' : 'requests';
    const fault = printable(error.message.replace(' Repeat the call.', ''));
    say(isRate ? `Waiting ${seconds} s: the key's rate limit for ${rate} is reached.` : `${fault} Trying again.`);
  };
}
