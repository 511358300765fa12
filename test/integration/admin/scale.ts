/** What a query costs, by MongoDB's own count. The admin app runs here, on a database that nothing else touches. */
import { pino } from 'pino';
import { createAdminApp } from '../../../api/admin/app.ts';
import { listen } from '../../../core/program.ts';
import { PublishedCatalog } from '../../../core/records/catalog.ts';
import { prepareDatabase } from '../../../core/records/database.ts';
import { graphql } from '../../support/client.ts';
import { pastConversion, storeHistory } from '../../support/history.ts';
import { connect } from './calls.ts';

const RECORDS = 10_000;
const PAGE = 20;
/** A merge looks ahead in each of its scans: one for each status and worker type. */
const SCANS = 30;
const timing = { end: Date.parse('2027-01-31T12:00:00Z'), gapMs: 30_000 };
const hoursBack = (hours) => new Date(timing.end - hours * 3_600_000);

const FILTERS = [
  { 'accountId: "acc-1"': (record) => record.accountId === 'acc-1' },
  Object.fromEntries(
    ['failed', 'queued'].map((status) => [`status: ${status.toUpperCase()}`, (record) => record.status === status]),
  ),
  { 'workerType: VIDEO': (record) => record.workerType === 'video' },
  { 'errorCode: TIMEOUT': (record) => record.error?.code === 'timeout' },
  { 'bulkId: "blk-121"': (record) => record.bulkId === 'blk-121' },
  {
    [`since: "${hoursBack(70).toJSON()}", until: "${hoursBack(40).toJSON()}"`]: ({ queuedAt }) =>
      queuedAt >= hoursBack(70) && queuedAt < hoursBack(40),
    [`finishedSince: "${hoursBack(70).toJSON()}", finishedUntil: "${hoursBack(40).toJSON()}"`]: ({ finishedAt }) =>
      finishedAt >= hoursBack(70) && finishedAt < hoursBack(40),
  },
];

export async function scale(t, stack) {
  const database = connect(t, stack, 'scale');
  await prepareDatabase(database);
  await storeHistory(database, 0, RECORDS, timing);
  const records = Array.from({ length: RECORDS }, (_, number) => pastConversion(number, timing));
  const { adminToken } = stack;
  const server = await listen(
    createAdminApp({ database, catalog: new PublishedCatalog(), settings: { adminToken }, log: pino(process.stderr) }),
    '127.0.0.1',
    0,
  );
  t.teardown(() => server.close());
  const admin = { adminToken, adminUrl: `http://127.0.0.1:${server.address().port}/graphql` };

  /** Gives the data, and what MongoDB did for it. */
  async function profiled(query, variables) {
    await database.db.command({ profile: 2 });
    const data = await graphql(admin, query, variables);
    await database.db.command({ profile: 0 });
    const profile = database.db.collection('system.profile', { readConcern: { level: 'local' } });
    const reads = await profile.find({ docsExamined: { $exists: true } }).toArray();
    await profile.drop();
    const sum = (field) => reads.reduce((total, read) => total + read[field], 0);
    return { ...data, reads: reads.length, documents: sum('docsExamined'), keys: sum('keysExamined') };
  }

  await t.test('under every mix of filters, a page is right, and reads hardly more than it shows', async (t) => {
    const mixes = FILTERS.reduce(
      (known, choices) => [
        ...known,
        ...Object.entries(choices).flatMap((choice) => known.map((mix) => [...mix, choice])),
      ],
      [[]],
    );
    for (const mix of mixes) {
      const filter = mix.map(([text]) => text).join(' ');
      const query = `query ($after: String) { conversions(${filter} first: ${PAGE} after: $after) { nodes { id } pageInfo { endCursor } } }`;
      const first = await profiled(query);
      const after = first.conversions.pageInfo.endCursor;
      const pages = after ? [first, await profiled(query, { after })] : [first];
      const byFinish = filter.includes('finished');
      const matching = records.filter((record) => mix.every(([, matches]) => matches(record)));
      if (byFinish) matching.sort((a, b) => b.finishedAt - a.finishedAt);
      const expected = matching.slice(0, 2 * PAGE);
      t.same(
        pages.flatMap((page) => page.conversions.nodes.map(({ id }) => id)),
        expected.map(({ _id }) => _id),
        filter,
      );
      const most = Math.max(...pages.flatMap(({ documents, keys }) => [documents, keys]));
      // By finish time, a code is looked for among the index entries of the failures. One in ten of those has it.
      const allowed = (byFinish && filter.includes('errorCode') ? 10 : 2) * (PAGE + SCANS);
      t.ok(most <= allowed, `examined ${most} of ${RECORDS}`);
    }
  });

  await t.test('nested fields are read once for the whole page', async (t) => {
    const accounts = [0, 1, 2].map((at) => ({ _id: `acc-${at}`, name: `n${at}` }));
    await database.accounts.insertMany(accounts);
    const fields = 'accountId account { id apiKeys { id } usage { conversions } } input { file { id } }';
    const { conversions, reads } = await profiled(`{ conversions { nodes { ${fields} } } }`);
    t.equal(conversions.nodes.filter(({ accountId, account }) => account.id === accountId).length, 50);
    t.equal(
      conversions.nodes[0].account.usage.conversions,
      records.filter(({ accountId }) => accountId === 'acc-0').length,
    );
    t.equal(reads, 6, 'conversions, accounts, files, keys, and two for usage');
  });

  await t.test("the figures of a day are right, and read that day's index entries and no record", async (t) => {
    const { stats, documents, keys } = await profiled(`{ stats(until: "${hoursBack(0).toJSON()}") {
      total { completed failed cancelled waitSeconds { p50 p95 } runSeconds { p99 } }
      series(points: 24) { since failed } failures { code count } queue { queued }
    } }`);
    const within = (from, to) =>
      records.filter(({ finishedAt }) => finishedAt >= hoursBack(from) && finishedAt < hoursBack(to));
    const count = (some, status) => some.filter((record) => record.status === status).length;
    const day = within(24, 0);
    const { waitSeconds, ...total } = stats.total;
    t.same(total, {
      completed: count(day, 'completed'),
      failed: count(day, 'failed'),
      cancelled: count(day, 'cancelled'),
      runSeconds: { p99: 2 },
    });
    t.same(
      [waitSeconds.p50, waitSeconds.p95 - 0.05].map((wait) => wait.toFixed(1)),
      ['0.5', '0.9'],
      'waits are even from 0 to 1 s',
    );
    const hours = Array.from({ length: 24 }, (_, at) => 24 - at);
    t.same(
      stats.series,
      hours.map((back) => ({ since: hoursBack(back).toJSON(), failed: count(within(back, back - 1), 'failed') })),
    );
    const byCode = Map.groupBy(
      day.filter(({ error }) => error),
      ({ error }) => error.code.toUpperCase(),
    );
    t.same(
      Object.fromEntries(stats.failures.map(({ code, count }) => [code, count])),
      Object.fromEntries(byCode.entries().map(([code, some]) => [code, some.length])),
    );
    t.equal(documents, 0);
    t.ok(
      keys >= day.length && keys <= 2 * day.length + total.failed + 4 * SCANS,
      `${keys} index entries for ${day.length} conversions`,
    );
  });
}
