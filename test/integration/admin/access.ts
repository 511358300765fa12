import { buildClientSchema, getIntrospectionQuery } from 'graphql';
import { graphql } from '../../support/client.ts';
import { ask, auditOf } from './calls.ts';

const bearer = (token) => ({ authorization: `Bearer ${token}` });

export async function access(t, stack) {
  await t.test('nothing answers without an admin token, not even introspection', async (t) => {
    for (const token of ['', stack.apiKey, `${stack.adminToken}x`, stack.adminToken.slice(0, -1)]) {
      t.has(await ask(stack, '{ __schema { types { name } } }', {}, bearer(token)), {
        status: 401,
        code: 'UNAUTHENTICATED',
      });
    }
    const headers = bearer(stack.adminToken);
    t.equal(
      (await fetch(new URL('/graphql?query={canMutate}', stack.url), { headers })).status,
      404,
      'the public port',
    );
  });

  await t.test('the read-only token reads and introspects, and is refused every mutation', async (t) => {
    const reader = bearer(stack.adminReadToken);
    t.same((await ask(stack, '{ canMutate }', {}, reader)).data, { canMutate: false });
    const schema = buildClientSchema((await ask(stack, getIntrospectionQuery(), {}, reader)).data);
    const calls = {
      createAccount: 'input: { name: "a", tier: PRO }',
      setAccountTier: 'id: "x", tier: PRO',
      createApiKey: 'input: { accountId: "x", name: "a", scopes: [] }',
      updateApiKey: 'id: "x", input: {}',
      setClassPaused: 'name: "image", paused: true',
    };
    const before = await auditOf(stack);
    for (const name of Object.keys(schema.getMutationType().getFields())) {
      const mutation = `mutation { ${name}(${calls[name] ?? 'id: "x"'}) { __typename } }`;
      t.has(await ask(stack, mutation, {}, reader), { code: 'FORBIDDEN', message: 'This token may only read.' }, name);
    }
    t.same(await auditOf(stack), before);
  });

  await t.test('no other origin is allowed', async (t) => {
    const origin = 'https://elsewhere.example';
    const preflight = await fetch(stack.adminUrl, { method: 'OPTIONS', headers: { origin } });
    for (const { headers } of [preflight, await ask(stack, '{ canMutate }', {}, { origin })]) {
      t.notOk(headers.has('access-control-allow-origin'));
    }
  });

  await t.test('depth, cost and size are limited, also behind fragments and variables', async (t) => {
    const nested = (times) => `${'apiKeys { account { '.repeat(times)} id ${'} }'.repeat(times)}`;
    t.equal((await ask(stack, `{ account(id: "x") { ${nested(3)} } }`)).code, undefined);
    const deep = `{ account(id: "x") { ...Deep } } fragment Deep on Account { ${nested(4)} }`;
    t.match(await ask(stack, deep), { code: 'QUERY_TOO_COMPLEX', message: '10 fields deep' });

    const wide = `query ($first: Int) { accounts(first: $first) { nodes { a: ${nested(2)} b: ${nested(2)} } } }`;
    t.equal((await ask(stack, wide, { first: 1 })).code, undefined);
    t.match(await ask(stack, wide, { first: 200 }), { code: 'QUERY_TOO_COMPLEX', message: 'costs' });
    const aliases = Array.from({ length: 20 }, (_, at) => `s${at}: stats { total { failed } }`);
    t.has(await ask(stack, `{ ${aliases.join(' ')} }`), { code: 'QUERY_TOO_COMPLEX' });

    t.match(await ask(stack, `{ ${'canMutate '.repeat(4000)} }`), {
      code: 'GRAPHQL_PARSE_FAILED',
      message: '3000 tokens',
    });
    t.has(await ask(stack, `{ canMutate } #${'x'.repeat(200_000)}`), { status: 413 });
  });

  await t.test('bad input is named', async (t) => {
    const faults = [
      ['{ conversions(first: 201) { nodes { id } } }', 'first must be from 1 to 200'],
      ['{ auditLog(first: 0) { nodes { id } } }', 'first must be from 1 to 200'],
      ['{ files(first: null) { nodes { id } } }', 'first must be from 1 to 200'],
      ['{ conversions(after: "junk") { nodes { id } } }', 'after must be the endCursor'],
      ['{ accounts(after: "junk") { nodes { id } } }', 'after must be the endCursor'],
      ['{ accounts(search: "a\\u0000") { nodes { id } } }', 'search must hold no control characters'],
      ['{ stats(since: "2999-01-01T00:00:00Z") { since } }', 'since must be before until'],
      ['{ stats(since: "yesterday") { since } }', 'A DateTime must look like'],
      ['{ stats { series(points: 0) { failed } } }', 'points must be from 1 to 200'],
      ['query ($id: ID!) { conversion(id: $id) { id } }', '"$id" of required type'],
    ];
    for (const [query, message] of faults) t.match(await ask(stack, query), { code: 'BAD_USER_INPUT', message }, query);
    t.same(await graphql(stack, '{ conversion(id: "x") { id } file(id: "x") { id } }'), {
      conversion: null,
      file: null,
    });
  });
}
