import { hash } from 'node:crypto';
import { graphql, newClient, setTier } from '../../support/client.ts';
import { until } from '../../support/until.ts';
import { ask, auditOf, connect } from './calls.ts';

const CREATE_ACCOUNT = 'mutation ($name: String!) { createAccount(input: { name: $name, tier: FREE }) { id } }';
const CREATE_KEY = 'mutation ($input: CreateApiKeyInput!) { createApiKey(input: $input) { secret } }';
const UPDATE_KEY = `mutation ($id: ID!, $input: UpdateApiKeyInput!) {
  updateApiKey(id: $id, input: $input) { name scopes requestsPerMinute conversionsPerMinute }
}`;

export async function accounts(t, stack) {
  await t.test('a key is changed and revoked from its next request on, and each step is audited', async (t) => {
    const client = await newClient(stack);
    const update = (input) => ask(stack, UPDATE_KEY, { id: client.keyId, input });
    const presign = () => client.send('POST', '/files/presign-upload', { filename: 'a', size: 1, mime: 'image/png' });
    t.equal((await presign()).status, 200);

    const changes = { scopes: ['convert:write'], requestsPerMinute: 1, conversionsPerMinute: null };
    t.strictSame((await update(changes)).data.updateApiKey, { name: 'test', ...changes });
    t.strictSame((await update({ name: 'other' })).data.updateApiKey, { name: 'other', ...changes });
    const limited = await until(async () => (await presign()).headers.get('x-ratelimit-limit'));
    t.equal(limited, '1');
    await update({ requestsPerMinute: null });
    t.equal((await presign()).status, 403);
    t.has(await update({ scopes: null }), { code: 'BAD_USER_INPUT', message: 'scopes cannot be null.' });

    await setTier(stack, client.accountId, 'PRO');
    const revoke = () => graphql(stack, `mutation { revokeApiKey(id: "${client.keyId}") { revokedAt } }`);
    t.same(await revoke(), await revoke(), 'a repeat keeps the first time');
    t.equal((await presign()).status, 401);
    t.has(await update({ name: 'late' }), { code: 'BAD_USER_INPUT' });

    const entries = (await auditOf(stack, client.accountId)).reverse();
    t.same(
      entries.map(({ action }) => action),
      [
        'account.created',
        'api_key.created',
        'api_key.updated',
        'api_key.updated',
        'api_key.updated',
        'account.tier_changed',
        'api_key.revoked',
        'api_key.revoked',
      ],
    );
    t.same(entries[2], { action: 'api_key.updated', subject: client.keyId, details: changes });
  });

  await t.test('only the hash of a secret is kept', async (t) => {
    const { secret, accountId } = await newClient(stack);
    const { apiKeys, audit } = connect(t, stack);
    const stored = JSON.stringify([await apiKeys.findOne({ accountId }), await audit.find({ accountId }).toArray()]);
    t.match(stored, hash('sha256', secret));
    t.notMatch(stored + stack.log('api'), secret);
  });

  await t.test('a key is refused for a free or unknown account, and with bad fields', async (t) => {
    const accountId = (await graphql(stack, CREATE_ACCOUNT, { name: 'free' })).createAccount.id;
    const create = (more) => ask(stack, CREATE_KEY, { input: { accountId, name: 'a', scopes: [], ...more } });
    t.match(await create(), { code: 'FORBIDDEN', message: 'allowFreeTier' });
    t.has(await create({ accountId: 'acc-0' }), { code: 'NOT_FOUND' });
    t.match(await create({ scopes: ['root'] }), { code: 'BAD_USER_INPUT', message: 'must be one of files:write' });
    t.has(await create({ name: ' ' }), { code: 'BAD_USER_INPUT', message: 'name must not be empty.' });
    t.match(await create({ requestsPerMinute: 0 }), { code: 'BAD_USER_INPUT', message: 'requestsPerMinute must be' });
    t.equal((await auditOf(stack, accountId)).length, 1, 'a refusal leaves no entry');
  });

  await t.test('accounts are searched by plain text, and paged newest first', async (t) => {
    for (const name of ['Shop (.*) 1', 'Shop 2', 'shop (.*) 3', 'SHOP (.*) 4'])
      await graphql(stack, CREATE_ACCOUNT, { name });
    const query = `query ($after: String) {
      accounts(search: "shop (.*", first: 2, after: $after) { nodes { name } pageInfo { hasNextPage endCursor } }
    }`;
    const first = (await graphql(stack, query)).accounts;
    const second = (await graphql(stack, query, { after: first.pageInfo.endCursor })).accounts;
    t.same(
      [...first.nodes, ...second.nodes].map(({ name }) => name),
      ['SHOP (.*) 4', 'shop (.*) 3', 'Shop (.*) 1'],
    );
    t.same([first.pageInfo.hasNextPage, second.pageInfo.hasNextPage], [true, false]);
  });
}
