/** `helm test`: converts one small image with a key of its own, then deletes both files and revokes the key. */
import assert from 'node:assert/strict';
import { request } from 'undici';

const { API_URL, ADMIN_URL, ADMIN_TOKEN, STORE_URL } = process.env;
const SAMPLE = '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><path d="M0 0h8v8H0z" fill="teal"/></svg>';
const MIME = 'image/svg+xml';

async function call<Answer>(method: string, url: string, token?: string, body?: object): Promise<Answer> {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const response = await request(url, { method, headers, body: JSON.stringify(body) });
  const text = await response.body.text();
  assert(response.statusCode < 300, `${method} ${url} answered ${response.statusCode}: ${text}`);
  return JSON.parse(text || '{}');
}

async function admin<Result>(query: string, variables?: object): Promise<Result> {
  type Answer = { data: { result: Result }; errors?: unknown };
  const { data, errors } = await call<Answer>('POST', String(ADMIN_URL), ADMIN_TOKEN, { query, variables });
  assert(!errors, JSON.stringify(errors));
  return data.result;
}

/** The bundled store's public address may lead nowhere from a pod. Its Service honours it, given the signed host. */
async function transfer(address: string, upload?: string): Promise<{ status: number; bytes: Buffer }> {
  const { host, pathname, search } = new URL(address);
  const { statusCode, body } = await request(STORE_URL ? STORE_URL + pathname + search : address, {
    method: upload ? 'PUT' : 'GET',
    headers: { host, ...(upload && { 'content-type': MIME }) },
    body: upload,
  });
  return { status: statusCode, bytes: Buffer.from(await body.arrayBuffer()) };
}

async function convert(key: string): Promise<void> {
  const api = <Answer>(method: string, path: string, body?: object): Promise<Answer> =>
    call(method, API_URL + path, key, body);

  const file = { filename: 'sample.svg', size: SAMPLE.length, mime: MIME };
  type Reservation = Record<'file_id' | 'storage_key' | 'upload_url', string>;
  const { file_id, storage_key, upload_url } = await api<Reservation>('POST', '/files/presign-upload', file);
  const upload = await transfer(upload_url, SAMPLE);
  assert.equal(upload.status, 200, `The store refused the upload: ${upload.bytes.toString()}`);
  await api('POST', `/files/${file_id}/finalize`, { storage_key, declared_mime: MIME });

  const order = { input_file_id: file_id, target_format: 'png', preset: { id: 'web' } };
  const { id } = await api<{ id: string }>('POST', '/conversions', order);
  type Snapshot = { status: string; error_message: string; output: Record<'file_id' | 'download_url', string> };
  let snapshot: Snapshot;
  do {
    snapshot = await api('GET', `/conversions/${id}?wait=30`);
    console.log(`Conversion ${id} is ${snapshot.status}.`);
  } while (['queued', 'scanning', 'processing'].includes(snapshot.status));
  assert.equal(snapshot.status, 'completed', snapshot.error_message);

  const { download_url, file_id: outputId } = snapshot.output;
  assert.equal((await transfer(download_url)).bytes.toString('latin1', 1, 4), 'PNG', 'The download is no PNG.');
  const unsigned = await transfer(download_url.replace(/\?.*/, ''));
  assert.notEqual(unsigned.status, 200, 'The store hands out files without a signature.');
  for (const fileId of [file_id, outputId]) await api('DELETE', `/files/${fileId}`);
}

const account = await admin<{ id: string }>(
  'mutation { result: createAccount(input: { name: "helm test", tier: PRO }) { id } }',
);
const { secret, apiKey } = await admin<{ secret: string; apiKey: { id: string } }>(
  'mutation ($input: CreateApiKeyInput!) { result: createApiKey(input: $input) { secret apiKey { id } } }',
  { input: { accountId: account.id, name: 'helm test', scopes: ['files:write', 'files:delete', 'convert:write'] } },
);
try {
  await convert(secret);
} finally {
  await admin('mutation ($id: ID!) { result: revokeApiKey(id: $id) { id } }', apiKey);
}
