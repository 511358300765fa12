import { randomUUID } from 'node:crypto';
import { whilePaused } from '../../support/classes.ts';
import { graphql, newClient, request } from '../../support/client.ts';
import { pdfOf } from '../../support/document-files.ts';
import { breachIn, keepHistory, openStored } from '../../support/stored.ts';
import { until } from '../../support/until.ts';
import { limitOf } from './rates.ts';

export async function queues(t, stack) {
  await stack.restart('api', { maxUnfinishedPerAccount: 40, maxResourcesPerAccount: 2 });
  const stored = openStored(t, stack);
  await whilePaused(stack, 'image', () => cap(t, stack, stored));
  await whilePaused(stack, 'document', () => massEndings(t, stack, stored));
}

async function cap(t, stack, stored) {
  const [client, neighbour] = [await newClient(stack), await newClient(stack)];
  const [file, other] = [await client.upload(), await neighbour.upload()];
  const bulkOf = (count, headers) =>
    client.send('POST', '/conversions/bulk', { items: Array(count).fill(request(file)) }, headers);
  const retry = (id) => graphql(stack, `mutation { retryConversion(id: "${id}") { id } }`);
  const cancelled = await client.convert(file);
  await client.send('POST', `/conversions/${cancelled}/cancel`);

  await t.test('a bulk that no queue could hold is too large, and is not told to wait', async (t) => {
    t.has((await bulkOf(41)).body.error, { code: 'bulk_too_large', details: { max_items: 40 } });
  });

  await t.test("an account's unfinished conversions are capped, with its backlog counted", async (t) => {
    const once = { 'idempotency-key': randomUUID() };
    t.equal((await bulkOf(39, once)).status, 202);
    t.same(limitOf(await bulkOf(2)), [429, 'queue_full', '40', '0']);
    const last = await client.convert(file);
    t.equal((await client.send('POST', '/conversions', request(file))).code, 'queue_full');
    await t.rejects(retry(cancelled), { code: 'QUEUE_FULL' });
    t.equal((await bulkOf(39, once)).status, 202, 'a repeat still gets its first answer');
    t.equal(await stored.records.countDocuments({ accountId: client.accountId, active: true }), 40);
    t.equal((await neighbour.send('POST', '/conversions', request(other))).status, 202);
    await client.send('POST', `/conversions/${last}/cancel`);
    await t.resolves(retry(cancelled));
  });
  await client.send('DELETE', `/files/${file.id}`);
  await neighbour.send('DELETE', `/files/${other.id}`);
}

async function massEndings(t, stack, stored) {
  const readHistory = await keepHistory(stored);
  const client = await newClient(stack);
  const upload = () => client.upload(pdfOf(1), 'application/pdf', 'a.pdf');
  const [file, spared] = [await upload(), await upload()];
  const locked = { target_format: 'pdf', preset: { id: 'standard' }, options: { password: 'secret' } };
  const queue = (input) => client.bulk(Array(20).fill(request(input, locked)));
  const [doomed, kept] = [await queue(file), await queue(spared)];
  await until(() => stored.resource(doomed[0]));
  const phaseIs = (id, phase) => until(async () => (await stored.resource(id)).status.phase === phase);
  /** How many commands ended these records, by the session and number that MongoDB's log keeps with each write. */
  const commandsFor = async (ids) => {
    const oplog = stored.db.client.db('local').collection('oplog.rs');
    const writes = await oplog.find({ op: 'u', 'o2._id': { $in: ids }, 'o.active': false }).toArray();
    t.equal(writes.length, ids.length);
    return new Set(writes.map(({ lsid, txnNumber }) => `${lsid.id} ${txnNumber}`)).size;
  };

  await t.test("a delete ends its file's queue in a few writes, and the controller sees that", async (t) => {
    t.equal((await client.send('DELETE', `/files/${file.id}`)).status, 204);
    const ended = { status: 'failed', 'error.code': 'input_deleted', backlog: false, sealed: { $exists: false } };
    t.equal(await stored.records.countDocuments({ _id: { $in: doomed }, ...ended }), 20);
    t.equal(await stored.records.countDocuments({ _id: { $in: kept }, active: true, sealed: { $exists: true } }), 20);
    t.ok((await commandsFor(doomed)) < 10);
    await phaseIs(doomed[0], 'Failed');
  });

  await t.test('so does erasing an account, and each record ends once', async (t) => {
    await graphql(stack, `mutation { eraseAccount(id: "${client.accountId}") { id } }`);
    t.ok((await commandsFor(kept)) < 10);
    const history = await readHistory();
    const breaches = [...doomed, ...kept].filter((id) => {
      const states = history.get(id);
      return states.at(-1).active || breachIn(states) || states.some(({ rev }, index) => rev !== index + 1);
    });
    t.same(breaches, []);
  });
}
