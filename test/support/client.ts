/** Calls a stack as its clients do. Every REST answer is checked against its version's contract on the way. */
import assert from 'node:assert/strict';
import { randomBytes, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { OpenAPIBackend } from 'openapi-backend';
import sharp from 'sharp';
import { readContract, VERSIONS } from '../../api/contract.ts';

export const ALL_SCOPES = ['files:write', 'files:delete', 'convert:write'];
export const V2_SCOPES = [...ALL_SCOPES, 'history:read', 'webhooks:write'];
const ROOMY = { requestsPerMinute: 1_000_000, conversionsPerMinute: 1_000_000 };

/** The standard harmless antivirus test string, in halves so that no scanner takes this file for it. */
export const EICAR = Buffer.from(
  ['X5O!P%@AP[4\\PZX54(P^)7CC)7}$EICAR-STANDARD', '-ANTIVIRUS-TEST-FILE!$H+H*'].join(''),
);

const contracts = {};
for (const version of VERSIONS) {
  const options = { definition: readContract(version), quick: true, ajvOpts: { validateFormats: false } };
  contracts[version] = await new OpenAPIBackend(options).init();
}

/** A PNG of noise, so that no two are alike. */
export function png(width = 64, height = 48) {
  const raw = { width, height, channels: 3 };
  return sharp(randomBytes(width * height * 3), { raw })
    .png({ compressionLevel: 0 })
    .toBuffer();
}

/** Gives `data`, and throws the first error. */
export async function graphql(stack, query, variables = {}) {
  const response = await fetch(stack.adminUrl, {
    method: 'POST',
    headers: { authorization: `Bearer ${stack.adminToken}`, 'content-type': 'application/json' },
    body: JSON.stringify({ query, variables }),
  });
  const { data, errors } = await response.json();
  if (errors) throw Object.assign(new Error(errors[0].message), { code: errors[0].extensions?.code });
  return data;
}

export function setTier(stack, id, tier) {
  return graphql(stack, 'mutation($id: ID!, $tier: Tier!) { setAccountTier(id: $id, tier: $tier) { id } }', {
    id,
    tier,
  });
}

/** A client with a new key, of a new account unless `accountId` names one. `rates: {}` gives the default rates. */
export async function newClient(
  stack,
  { tier = 'MAX', scopes = ALL_SCOPES, rates = ROOMY, accountId, version = 'v1' } = {},
) {
  const makeAccount = 'mutation($input: CreateAccountInput!) { createAccount(input: $input) { id } }';
  accountId ??= (await graphql(stack, makeAccount, { input: { name: `test-${randomUUID()}`, tier } })).createAccount.id;
  const makeKey = 'mutation($input: CreateApiKeyInput!) { createApiKey(input: $input) { secret apiKey { id } } }';
  const { createApiKey } = await graphql(stack, makeKey, { input: { accountId, name: 'test', scopes, ...rates } });
  const url = stack.url.replace(/v1$/, version);
  return { accountId, keyId: createApiKey.apiKey.id, url, ...clientFor(url, createApiKey.secret) };
}

/** The same on /v2, with its scopes too. */
export function newV2Client(stack, options) {
  return newClient(stack, { scopes: V2_SCOPES, version: 'v2', ...options });
}

/** One call, whatever its answer. A string body is sent as it is. */
export async function call(url, method, path, body, headers = {}) {
  const response = await fetch(url + path, {
    method,
    redirect: 'manual',
    headers: body === undefined ? headers : { 'content-type': 'application/json', ...headers },
    body: typeof body === 'string' ? body : JSON.stringify(body),
  });
  const text = await response.text();
  const answer = {
    status: response.status,
    headers: response.headers,
    text,
    body: text ? JSON.parse(text) : undefined,
  };
  checkAgainstContract(contracts[url.slice(-2)] ?? contracts.v1, method, path.split('?')[0], answer);
  return { ...answer, code: answer.body?.error?.code };
}

/** `POST /convert` for a client of /v2. A field that is a `File` goes as one. Gives `bytes`, or `body` if it is JSON. */
export async function convertOnce({ url, secret }, fields, { headers, signal } = {}) {
  const body = new FormData();
  for (const [name, value] of Array.isArray(fields) ? fields : Object.entries(fields)) body.append(name, value);
  const all = { authorization: `Bearer ${secret}`, ...headers };
  const response = await fetch(`${url}/convert`, { method: 'POST', headers: all, body, signal });
  const bytes = Buffer.from(await response.arrayBuffer());
  const answer = {
    status: response.status,
    headers: response.headers,
    id: response.headers.get('remold-conversion-id'),
  };
  if (response.status === 200) return { ...answer, bytes };
  Object.assign(answer, { text: String(bytes), body: JSON.parse(bytes) });
  checkAgainstContract(contracts.v2, 'POST', '/convert', answer);
  return { ...answer, code: answer.body.error?.code };
}

function checkAgainstContract(contract, method, path, { status, headers, body, text }) {
  assert.ok(headers.get('x-request-id'), 'there is no X-Request-Id');
  const operation = contract.matchOperation({ method, path, headers: {} });
  if (!operation) return;
  const promised = operation.responses[status];
  assert.ok(promised, `The contract has no ${status} for ${operation.operationId}: ${text}`);
  for (const name of Object.keys(promised.headers ?? {})) assert.ok(headers.has(name), `a ${status} lacks ${name}`);
  if (!promised.content) return assert.equal(text, '');
  const { errors } = contract.validateResponse(body, operation, status);
  assert.ok(!errors, `${operation.operationId} ${status} does not fit the contract: ${JSON.stringify(errors)}`);
}

/** `send` is one call. The steps beside it expect success, and repeat a call that is answered 503 or not at all. */
export function clientFor(url, secret) {
  const send = (method, path, body, headers) =>
    call(url, method, path, body, { authorization: `Bearer ${secret}`, ...headers });

  async function expect(status, ...request) {
    const answer = await throughOutages(() => send(...request));
    assert.equal(answer.status, status, `${request[0]} ${request[1]}: ${answer.text}`);
    return answer.body;
  }

  /** Presigns and uploads, and gives the reservation. */
  async function stage(bytes, mime = 'image/png', filename = 'photo.png') {
    const slot = await expect(200, 'POST', '/files/presign-upload', { filename, size: bytes.length, mime });
    assert.equal((await throughOutages(() => put(slot.upload_url, bytes, mime))).status, 200);
    return slot;
  }

  /** Gives the finalized file. Without bytes, it is a small PNG. */
  async function upload(bytes, mime = 'image/png', filename = 'photo.png') {
    const { file_id, storage_key } = await stage(bytes ?? (await png()), mime, filename);
    return expect(201, 'POST', `/files/${file_id}/finalize`, { storage_key, declared_mime: mime });
  }

  /** Gives the snapshot at the terminal status. */
  async function settled(id, seconds = 300) {
    for (const end = Date.now() + seconds * 1000; Date.now() < end;) {
      const snapshot = await expect(200, 'GET', `/conversions/${id}?wait=20`);
      if (snapshot.completed_at) return snapshot;
    }
    throw new Error(`${id} has not finished after ${seconds} s`);
  }

  /** Waits for a conversion, which must complete, and gives its bytes. */
  async function download(id) {
    const { status, error_code, error_message, output } = await settled(id);
    assert.equal(status, 'completed', `${id} is ${status}: ${error_code} ${error_message}`);
    const answer = await throughOutages(async () => {
      const response = await fetch(output.download_url);
      return { status: response.status, bytes: Buffer.from(await response.arrayBuffer()) };
    });
    assert.equal(answer.status, 200);
    return answer.bytes;
  }

  const once = () => ({ 'idempotency-key': randomUUID() });
  return {
    secret,
    send,
    expect,
    stage,
    upload,
    settled,
    download,
    snapshot: (id) => expect(200, 'GET', `/conversions/${id}`),
    /** Gives the id of a new conversion: to WebP, unless `more` says otherwise. */
    convert: async (file, more) => (await expect(202, 'POST', '/conversions', request(file, more), once())).id,
    /** Gives the ids of a bulk of requests. */
    bulk: async (items) =>
      (await expect(202, 'POST', '/conversions/bulk', { items }, once())).items.map((item) => item.conversion_id),
  };
}

export function request(file, more) {
  return { input_file_id: file.id, target_format: 'webp', preset: { id: 'web' }, ...more };
}

export async function put(url, body, mime = 'image/png') {
  const response = await fetch(url, { method: 'PUT', body, headers: { 'content-type': mime } });
  return { status: response.status, text: await response.text() };
}

async function throughOutages(attempt, seconds = 240) {
  for (const end = Date.now() + seconds * 1000; ; await sleep(250)) {
    try {
      const answer = await attempt();
      if (answer.status < 500 || Date.now() > end) return answer;
    } catch (error) {
      // fetch reports a lost connection as a TypeError.
      if (!(error instanceof TypeError) || Date.now() > end) throw error;
    }
  }
}
