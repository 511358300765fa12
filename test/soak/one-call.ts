/** The client's side of version 2 under faults: one call that exports, and a server for the exports and the events. */
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { addWebhook, startReceiver, verified } from '../support/receiver.ts';
import { until } from '../support/until.ts';

const PATIENCE_MS = 600_000;

/** Gives each client a webhook. */
export async function listenFor(clients) {
  const [secrets, events, exported, problems] = [{}, new Map(), new Map(), []];
  // An event is verified as it arrives, since its signature is good for a few minutes only.
  const hooks = await startReceiver(undefined, async (call) => {
    try {
      const { type, data } = verified(call, secrets[call.path]);
      events.set(data.id, [...(events.get(data.id) ?? []), { id: call.headers['webhook-id'], type, data }]);
    } catch (error) {
      problems.push(`event ${call.headers['webhook-id']}: ${error.message}`);
    }
    return 204;
  });
  const bucket = await startReceiver(undefined);
  for (const client of clients)
    secrets[`/${client.accountId}`] = (await addWebhook(client, `${hooks.url}/${client.accountId}`)).secret;

  async function convert(client, sample) {
    const path = `/${randomUUID()}`;
    const answer = await inOneCall(client, sample, bucket.url + path);
    exported.set(answer.id, { path, output: answer.output });
    return answer;
  }

  function faultOf(id) {
    const [tries, sent] = [events.get(id), exported.get(id)];
    if (!tries) return 'no event came';
    if (new Set(tries.map((event) => event.id)).size > 1) return 'its event came under two ids';
    if (!sent) return undefined;
    if (tries.some(({ data }) => data.export?.status !== 'done')) return 'its event came without its export';
    const puts = bucket.calls.filter(({ path }) => path === sent.path);
    return puts.length > 0 && puts.every(({ body }) => body.equals(sent.output))
      ? undefined
      : 'its export is not whole';
  }

  /** Waits for the event of each of these conversions, and gives what is wrong. */
  async function finish(ids) {
    await until(() => ids.every((id) => events.has(id)), { seconds: 300 }).catch(() => {});
    for (const server of [hooks, bucket]) server.close();
    problems.push(...ids.filter(faultOf).map((id) => `${id}: ${faultOf(id)}`));
    console.log(
      `${events.size} events in ${hooks.calls.length} calls, ${exported.size} exports in ${bucket.calls.length} calls, ` +
        `wrong or missing ${problems.length}`,
    );
    return problems;
  }

  return { convert, finish };
}

/** Repeats the call under one Idempotency-Key while it gets no answer, a 503 of the service or a 504. */
async function inOneCall(client, { upload: [bytes, type, name], order }, exportUrl) {
  const body = new FormData();
  body.set('file', new Blob([bytes], { type }), name);
  const fields = { to: order.target_format, preset: order.preset.id, export_url: exportUrl, ...order.options };
  for (const [key, value] of Object.entries(fields)) body.set(key, value);
  const headers = { authorization: `Bearer ${client.secret}`, 'idempotency-key': randomUUID() };
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(250)) {
    try {
      const response = await fetch(`${client.url}/convert`, { method: 'POST', headers, body });
      const output = Buffer.from(await response.arrayBuffer());
      if (response.ok) return { id: response.headers.get('remold-conversion-id'), output };
      assert.match(output.toString(), /"code":"(unavailable|still_running)"/, output.toString());
    } catch (error) {
      // fetch reports a lost connection as a TypeError.
      if (!(error instanceof TypeError)) throw error;
    }
  }
  throw new Error('The one call was never answered');
}
