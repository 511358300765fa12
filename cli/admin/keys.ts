import { printTable } from '../terminal/table.ts';
import { printJson } from '../terminal/text.ts';
import { findAccountId } from './accounts.ts';
import { ask } from './graphql.ts';

const FIELDS = '{ id accountId name prefix scopes requestsPerMinute conversionsPerMinute createdAt revokedAt }';

interface Key {
  id: string;
  name: string;
  prefix: string;
  scopes: string[];
  requestsPerMinute: number | null;
  conversionsPerMinute: number | null;
  revokedAt: string | null;
}

interface Flags {
  json?: boolean;
  name?: string;
  scopes?: string[];
  requestsPerMinute?: number | 'default';
  conversionsPerMinute?: number | 'default';
}

export async function listKeys(account: string, { json }: Flags): Promise<void> {
  const query = `query ($id: ID!) { result: account(id: $id) { apiKeys ${FIELDS} } }`;
  show((await ask<{ apiKeys: Key[] }>(query, { id: await findAccountId(account) })).apiKeys, json);
}

/** Standard output gets the secret alone, so that a script can capture it. */
export async function createKey(account: string, flags: Flags): Promise<void> {
  const mutation = `mutation ($input: CreateApiKeyInput!) { result: createApiKey(input: $input) { apiKey ${FIELDS} secret } }`;
  const input = { accountId: await findAccountId(account), ...inputOf(flags) };
  const { apiKey, secret } = await ask<{ apiKey: Key; secret: string }>(mutation, { input });
  if (flags.json) return printJson({ ...apiKey, secret });
  console.error(`The key ${apiKey.id} is made. Its secret is shown only this once:`);
  console.log(secret);
}

export async function updateKey(id: string, flags: Flags): Promise<void> {
  const mutation = `mutation ($id: ID!, $input: UpdateApiKeyInput!) { result: updateApiKey(id: $id, input: $input) ${FIELDS} }`;
  show(await ask(mutation, { id, input: inputOf(flags) }), flags.json);
}

export async function revokeKey(id: string, { json }: Flags): Promise<void> {
  show(await ask(`mutation ($id: ID!) { result: revokeApiKey(id: $id) ${FIELDS} }`, { id }), json);
}

function inputOf({ name, scopes, requestsPerMinute, conversionsPerMinute }: Flags): object {
  return {
    name,
    scopes,
    requestsPerMinute: requestsPerMinute === 'default' ? null : requestsPerMinute,
    conversionsPerMinute: conversionsPerMinute === 'default' ? null : conversionsPerMinute,
  };
}

function show(found: Key | Key[], json?: boolean): void {
  if (json) return printJson(found);
  printTable([['ID', 'PREFIX', 'NAME', 'REQUESTS', 'CONVERSIONS', 'SCOPES'], ...[found].flat().map(toRow)]);
}

function toRow({ id, prefix, name, requestsPerMinute, conversionsPerMinute, scopes, revokedAt }: Key): string[] {
  const rates = [requestsPerMinute, conversionsPerMinute].map((rate) => (rate ? `${rate}/min` : 'default'));
  return [id, prefix, name, ...rates, revokedAt ? '(revoked)' : scopes.join(' ')];
}
