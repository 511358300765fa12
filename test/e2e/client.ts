/** A user of the release, through its node ports. */
import assert from 'node:assert/strict';
import { Agent, request } from 'undici';
import { eventually, generatedSecret, NODE_PORTS } from './installation.ts';

const origin = (name) => `http://${process.env.E2E_NODE_ADDRESS}:${NODE_PORTS[name]}`;
// A connection for each call, as one that is kept may lead to a pod that an upgrade has ended.
const dispatcher = new Agent({ pipelining: 0 });

async function send(url, token, body) {
  const response = await request(url, {
    dispatcher,
    method: body ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  const answer = await response.body.json();
  if (response.statusCode < 300) return answer;
  throw Object.assign(new Error(answer.error?.message), { status: response.statusCode, code: answer.error?.code });
}

/** Addresses name the store's default public endpoint, a port-forward. The node port takes them, given that host. */
export async function transfer(address, { headers, ...options } = {}) {
  const { host, pathname, search } = new URL(address);
  const url = origin('seaweedfs') + pathname + search;
  const { statusCode, body } = await request(url, { dispatcher, headers: { host, ...headers }, ...options });
  const bytes = Buffer.from(await body.arrayBuffer());
  assert.equal(statusCode, 200, bytes.toString());
  return bytes;
}

/** Gives the field of the answer that the query calls `result`. */
export async function admin(query, variables) {
  const token = await generatedSecret('admin-token');
  const { data, errors } = await send(`${origin('admin')}/graphql`, token, { query, variables });
  assert.ifError(errors);
  return data.result;
}

async function createKey() {
  const { id } = await admin('mutation { result: createAccount(input: { name: "e2e", tier: MAX }) { id } }');
  const input = { accountId: id, name: 'e2e', scopes: ['files:write', 'convert:write'] };
  const query = 'mutation ($input: CreateApiKeyInput!) { result: createApiKey(input: $input) { secret } }';
  return { accountId: id, key: (await admin(query, { input })).secret };
}

export async function newClient() {
  const { accountId, key } = await eventually(createKey);
  const api = (path, body) => send(`${origin('api')}/v1${path}`, key, body);
  const formats = async () => (await api('/formats')).formats;
  let known = await formats();

  async function upload({ bytes, mime }) {
    const slot = await api('/files/presign-upload', { filename: 'sample', size: bytes.length, mime });
    await transfer(slot.upload_url, { method: 'PUT', headers: { 'content-type': mime }, body: bytes });
    return api(`/files/${slot.file_id}/finalize`, { storage_key: slot.storage_key, declared_mime: mime });
  }

  async function create(file, target, options) {
    if (!known[file.mime_type]) known = await formats();
    const preset = { id: known[file.mime_type][target].presets[0].id };
    return (await api('/conversions', { input_file_id: file.id, target_format: target, preset, options })).id;
  }

  const finished = (id) =>
    eventually(async () => {
      const snapshot = await api(`/conversions/${id}?wait=30`);
      return ['completed', 'failed', 'cancelled'].includes(snapshot.status) && snapshot;
    });

  async function download(id) {
    const snapshot = await finished(id);
    assert.equal(snapshot.status, 'completed', JSON.stringify(snapshot));
    return transfer(snapshot.output.download_url);
  }

  /** Gives the pipeline once it has ended. */
  async function runPipeline(steps) {
    const v2 = `${origin('api')}/v2/pipelines`;
    const { id } = await send(v2, key, { steps });
    return eventually(async () => {
      const pipeline = await send(`${v2}/${id}?wait=30`, key);
      return pipeline.status !== 'processing' && pipeline;
    });
  }

  const status = async (id) => (await api(`/conversions/${id}`)).status;
  return { accountId, formats, upload, create, finished, download, runPipeline, status };
}
