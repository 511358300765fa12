import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { openDatabase } from '../../../core/records/database.ts';
import { graphql } from '../../support/client.ts';

function post(stack, query, variables, headers, signal) {
  return fetch(stack.adminUrl, {
    method: 'POST',
    headers: { authorization: `Bearer ${stack.adminToken}`, 'content-type': 'application/json', ...headers },
    body: JSON.stringify({ query, variables }),
    signal,
  });
}

/** The whole answer, whatever it is, with the code and message of its first error. */
export async function ask(stack, query, variables, headers) {
  const response = await post(stack, query, variables, headers);
  const { data, errors: [error] = [] } = await response.json();
  return {
    status: response.status,
    headers: response.headers,
    data,
    code: error?.extensions?.code,
    message: error?.message,
  };
}

/** `results` fills as they come. `ended` settles when the server ends the stream. */
export async function subscribe(t, stack, query) {
  const abort = new AbortController();
  t.teardown(() => abort.abort());
  const response = await post(stack, query, {}, { accept: 'text/event-stream' }, abort.signal);
  const results = [];
  const lines = createInterface(Readable.fromWeb(response.body)).on('error', () => {});
  lines.on('line', (line) => line.startsWith('data: {') && results.push(JSON.parse(line.slice(6))));
  return { results, ended: new Promise((resolve) => lines.on('close', resolve)) };
}

export async function read(stack, id, fields) {
  return (await graphql(stack, `{ conversion(id: "${id}") { ${fields} } }`)).conversion;
}

export function pause(stack, name, paused = true) {
  return graphql(stack, `mutation { setClassPaused(name: "${name}", paused: ${paused}) { name paused } }`);
}

export function cancel(stack, id) {
  return ask(stack, `mutation { cancelConversion(id: "${id}") { status } }`);
}

/** Newest first. */
export async function auditOf(stack, accountId) {
  const query = 'query ($accountId: ID) { auditLog(accountId: $accountId) { nodes { action subject details } } }';
  return (await graphql(stack, query, { accountId })).auditLog.nodes;
}

export function connect(t, stack, mongodbDatabase) {
  const database = openDatabase({ mongodbUrl: stack.mongodbUrl, mongodbDatabase });
  t.teardown(() => database.client.close());
  return database;
}
