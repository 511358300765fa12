import { ALL_SCOPES, call, graphql, newClient, png, request, setTier } from '../../support/client.ts';

const outcome = ({ status, code }) => [status, code];

export async function access(t, stack) {
  await t.test('a key is taken from either header, and Bearer wins', async (t) => {
    const { secret } = await newClient(stack);
    const statusWith = async (headers) => (await call(stack.url, 'GET', '/formats', undefined, headers)).status;
    t.match(secret, /^rm_\w{32,}$/);
    t.equal(await statusWith({ authorization: `bearer ${secret}` }), 200);
    t.equal(await statusWith({ 'x-api-key': secret }), 200);
    t.equal(await statusWith({ authorization: 'Bearer rm_wrong', 'x-api-key': secret }), 401);
    t.equal(await statusWith({ authorization: `Bearer ${stack.adminToken}` }), 401);
    t.same(outcome(await call(stack.url, 'POST', '/conversions', '{"broken')), [401, 'unauthorized']);
  });

  await t.test('each write needs its scope, and a read needs none', async (t) => {
    const owner = await newClient(stack);
    const id = await owner.convert(await owner.upload());
    for (const [scope, method, path] of [
      ['files:write', 'POST', '/files/presign-upload'],
      ['files:write', 'POST', '/files/x/finalize'],
      ['files:delete', 'DELETE', '/files/x'],
      ['convert:write', 'POST', '/conversions'],
      ['convert:write', 'POST', '/conversions/bulk'],
      ['convert:write', 'POST', `/conversions/${id}/cancel`],
    ]) {
      const client = await newClient(stack, {
        accountId: owner.accountId,
        scopes: ALL_SCOPES.filter((held) => held !== scope),
      });
      const answer = await client.send(method, path);
      t.same(outcome(answer), [403, 'forbidden'], `${method} ${path}`);
      t.match(answer.text, scope);
    }
    const reader = await newClient(stack, { accountId: owner.accountId, scopes: [] });
    t.equal((await reader.settled(id)).status, 'completed');
  });

  await t.test('a downgrade and a revocation hold from the next request', async (t) => {
    const client = await newClient(stack);
    t.equal((await client.send('GET', '/formats')).status, 200);
    await setTier(stack, client.accountId, 'FREE');
    t.same(outcome(await client.send('GET', '/formats')), [403, 'forbidden']);
    await graphql(stack, 'mutation($id: ID!) { revokeApiKey(id: $id) { id } }', { id: client.keyId });
    t.same(outcome(await client.send('GET', '/formats')), [401, 'unauthorized']);
  });

  await t.test('nothing of another account is reachable', async (t) => {
    const [owner, other] = [await newClient(stack), await newClient(stack)];
    const [file, slot] = [await owner.upload(), await owner.stage(await png())];
    const id = await owner.convert(file);
    const finalize = { storage_key: slot.storage_key, declared_mime: 'image/png' };
    for (const attempt of [
      ['GET', `/conversions/${id}?wait=5`],
      ['GET', `/conversions/${id}/output`],
      ['POST', `/conversions/${id}/cancel`],
      ['DELETE', `/files/${file.id}`],
      ['POST', '/conversions', request(file)],
      ['POST', `/files/${slot.file_id}/finalize`, finalize],
      ['POST', `/files/${(await other.stage(await png())).file_id}/finalize`, finalize],
    ]) {
      t.same(outcome(await other.send(...attempt)), [404, 'not_found'], `${attempt[0]} ${attempt[1]}`);
    }
  });

  await t.test('wrong routes, methods and bodies get the one error shape', async (t) => {
    const { send } = await newClient(stack);
    const origin = new URL(stack.url).origin;
    t.same(outcome(await send('GET', '/nowhere')), [404, 'not_found']);
    t.same(outcome(await call(origin, 'POST', '/graphql', {})), [404, 'not_found']);
    t.same(outcome(await send('GET', '/conversions/%E0%A4%A')), [400, 'invalid_request']);
    const wrongMethod = await send('PUT', '/conversions', {}, { origin: 'https://app.example' });
    t.same([...outcome(wrongMethod), wrongMethod.headers.get('allow')], [405, 'method_not_allowed', 'POST']);
    t.equal(wrongMethod.headers.get('access-control-allow-origin'), null);
    t.same(outcome(await send('POST', '/conversions', { padding: 'x'.repeat(1e6) })), [413, 'request_too_large']);
    t.same(outcome(await send('POST', '/conversions', '['.repeat(2e5) + ']'.repeat(2e5))), [400, 'invalid_request']);
    t.equal(
      (await send('GET', '/formats', undefined, { 'x-request-id': 'edge-7' })).headers.get('x-request-id'),
      'edge-7',
    );
  });

  await t.test('the probes and the docs need no key and no CDN', async (t) => {
    const get = (path) => fetch(new URL(path, stack.url));
    const page = await (await get('/docs')).text();
    const assets = [...page.matchAll(/(?:src|href)="([^"]+)"/g)].map((match) => match[1]);
    t.equal(assets.filter((path) => path.startsWith('/docs/')).length, assets.length);
    for (const path of ['/healthz', '/readyz', ...assets]) t.equal((await get(path)).status, 200, path);
    t.equal((await (await get('/openapi.json')).json()).openapi, '3.0.3');
  });
}
