/** What the lists of /v2 cost, by MongoDB's own count. Their handlers run here, on a database that nothing else touches. */
import { listConversions, listFiles } from '../../api/rest/lists.ts';
import { openDatabase, prepareDatabase } from '../../core/records/database.ts';
import { pastConversion } from './history.ts';

const TIMING = { end: Date.parse('2027-01-31T12:00:00Z'), gapMs: 1000 };
const caller = { account: { _id: 'acc-1' } };
const secondsBack = (seconds) => new Date(TIMING.end - seconds * 1000).toISOString();

/** Each must give a full second page at 1,000 records, unless nothing matches it. */
const LISTS = {
  conversions: [listConversions, {}],
  'by status': [listConversions, { status: 'failed' }],
  'by a status that none has': [listConversions, { status: 'queued' }],
  'by reference': [listConversions, { reference: 'nightly' }],
  'by reference and status': [listConversions, { reference: 'nightly', status: 'failed' }],
  'by a reference that none has': [listConversions, { reference: 'none' }],
  'by bulk': [listConversions, { bulk_id: 'blk-5' }],
  'by time': [listConversions, { created_after: secondsBack(900), created_before: secondsBack(500) }],
  files: [listFiles, {}],
};

/** For each of the sizes, the keys and documents that two pages of each list read, and how many items they hold. */
export async function listCostsAt({ mongodbUrl }, sizes) {
  const database = openDatabase({ mongodbUrl, mongodbDatabase: 'lists' });
  try {
    await prepareDatabase(database);
    const costs = [];
    for (const [index, size] of sizes.entries()) {
      await fill(database, sizes[index - 1] ?? 0, size);
      const cost = {};
      for (const [name, [list, query]] of Object.entries(LISTS)) cost[name] = await costOf(database, list, query);
      costs.push(cost);
    }
    return costs;
  } finally {
    await database.db.dropDatabase();
    await database.client.close();
  }
}

async function fill({ conversions, files }, from, to) {
  const now = new Date();
  for (let start = from; start < to; start += 1000) {
    const numbers = Array.from({ length: 1000 }, (_, at) => start + at);
    const own = { accountId: caller.account._id };
    await conversions.insertMany(
      numbers.map((number) => ({
        ...pastConversion(number, TIMING),
        ...own,
        reference: number % 2 ? 'nightly' : undefined,
      })),
    );
    // Nine in ten are deleted, as after calls with keep=false.
    await files.insertMany(
      numbers.map((number) => ({
        _id: `fil-${String(1e9 - number).padStart(26, '0')}`,
        ...own,
        state: number % 10 ? 'deleted' : 'ready',
        createdAt: now,
        expiresAt: new Date(+now + 86_400_000),
      })),
    );
  }
}

async function costOf(database, list, query) {
  await database.db.command({ profile: 2 });
  const { body: first } = await list({ database }, { caller, query });
  const { body: second } = await list({ database }, { caller, query: { ...query, cursor: first.next_cursor } });
  await database.db.command({ profile: 0 });
  const profile = database.db.collection('system.profile', { readConcern: { level: 'local' } });
  const reads = await profile.find({ keysExamined: { $exists: true } }).toArray();
  await profile.drop();
  const sum = (field) => reads.reduce((total, read) => total + read[field], 0);
  const items = new Set([...first.data, ...second.data].map(({ id }) => id)).size;
  return { keys: sum('keysExamined'), documents: sum('docsExamined'), items };
}
