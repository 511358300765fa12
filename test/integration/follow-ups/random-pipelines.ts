/** Random graphs under random faults, on real transactions. The test plays the workers, the leaders and the owner. */
import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { newId } from '../../../core/ids.ts';
import { change } from '../../../core/records/conversions.ts';
import { openDatabase, prepareDatabase } from '../../../core/records/database.ts';
import { inputIdsOf } from '../../../core/records/inputs.ts';
import { newPipeline } from '../../../core/records/pipeline-steps.ts';
import { advancePipeline, cancelPipeline, readPipeline } from '../../../core/records/pipelines.ts';
import { aBinding, aRecord } from '../../support/builders.ts';

/** For each step, the places of the earlier ones that it needs. */
const graphs = fc
  .array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: 7, size: 'max' })
  .map((steps) => steps.map((picks, place) => (place === 0 ? [] : picks.map((pick) => pick % place))));

const WEIGHTS = {
  complete: 12,
  followUp: 10,
  dieBeforeCommit: 3,
  dieAfterCommit: 3,
  fail: 1,
  cancelStep: 1,
  cancel: 1,
  deleteFile: 1,
};
const kinds = fc.oneof(...Object.entries(WEIGHTS).map(([kind, weight]) => ({ weight, arbitrary: fc.constant(kind) })));
/** The deeds of one round happen at once, as they do with two leaders and many replicas. */
const rounds = fc.array(fc.array(fc.tuple(kinds, fc.nat()), { minLength: 1, maxLength: 3 }), {
  maxLength: 10,
  size: 'max',
});

class Killed extends Error {}

export async function randomPipelines(t, stack) {
  const database = openDatabase({ mongodbUrl: stack.mongodbUrl, mongodbDatabase: 'random-pipelines' });
  t.teardown(() => database.client.close());
  await prepareDatabase(database);
  const outcomes = new Set();
  const property = fc.property(graphs, rounds, async (graph, plan) => {
    const play = await start(database, graph);
    for (const round of plan) await Promise.all(round.map(([kind, pick]) => play.deeds[kind](pick)));
    outcomes.add(await judge(database, graph, await play.drain()));
  });
  // A race need not come again, so a failure is not shrunk.
  await fc.assert(property, { seed: 18, numRuns: 50, endOnFailure: true });
  t.same(outcomes, new Set(['cancelled', 'completed', 'failed']));
}

const factsOf = (fileId) => ({ ...aRecord().input, fileId });

/** Each step reads an upload of its own, and then the outputs that it needs. */
async function start(database, graph) {
  const _id = newId('pipeline');
  const drafts = graph.map((needs, place) =>
    aRecord({
      _id: `${_id}-${place}`,
      step: { pipelineId: _id, name: String(place) },
      input: factsOf(`${_id}-upload-${place}`),
      moreInputs: needs.map((earlier) => factsOf(`${_id}-${earlier}`)),
      followUp: { dueAt: new Date() },
    }),
  );
  const { pipeline, started } = newPipeline({ _id, accountId: 'acc-1', requestId: 'r' }, drafts, new Date());
  await database.files.insertMany(drafts.map(({ input }) => ({ _id: input.fileId, state: 'ready' })));
  await database.pipelines.insertOne(pipeline);
  await database.conversions.insertMany(started);

  const find = (filter) =>
    database.conversions.find({ _id: { $in: drafts.map((one) => one._id) }, ...filter }).toArray();
  /** Does it to one of the records that match, and says whether there was any. */
  const onOne = (filter, deed) => async (pick) => {
    const records = await find(filter);
    if (records.length > 0) await deed(records[pick % records.length]);
    return records.length > 0;
  };
  const due = { active: false, followUp: { $exists: true } };
  const tally = { id: _id, starts: started.map((record) => record._id), startedAtCancel: undefined };
  const advance = async (on) => tally.starts.push(...(await advancePipeline(on, _id)).map((record) => record._id));
  const dying = {
    ...database,
    conversions: {
      find: (...query) => database.conversions.find(...query),
      insertMany: () => Promise.reject(new Killed()),
    },
  };
  const deeds = {
    complete: onOne({ active: true }, (record) => complete(database, record)),
    fail: onOne({ active: true }, (record) =>
      change(database, record, { type: 'abandon', code: 'timeout', message: '' }),
    ),
    cancelStep: onOne({ active: true }, (record) => change(database, record, { type: 'cancel' })),
    followUp: onOne(due, async (record) => {
      await advance(database);
      await database.conversions.updateOne({ _id: record._id }, { $unset: { followUp: true } });
    }),
    dieBeforeCommit: onOne(due, () => advance(dying).catch((error) => assert.ok(error instanceof Killed, error))),
    dieAfterCommit: onOne(due, () => advance(database)),
    deleteFile: (pick) => database.files.deleteOne({ _id: drafts[pick % drafts.length].input.fileId }),
    async cancel() {
      await cancelPipeline(database, _id);
      const records = await find({});
      assert.deepEqual(
        records.filter(({ active }) => active),
        [],
        'a cancel leaves nothing running',
      );
      tally.startedAtCancel ??= records.length;
    },
  };
  async function drain() {
    while ((await deeds.followUp(0)) || (await deeds.complete(0)));
    return { ...tally, records: await find({}) };
  }
  return { deeds, drain };
}

async function complete(database, known) {
  const output = { ...factsOf(`${known._id}-output`), expiresAt: new Date() };
  await database.files.updateOne({ _id: output.fileId }, { $set: { state: 'ready' } }, { upsert: true });
  const events = [
    { type: 'promote' },
    { type: 'bind', job: aBinding({ name: known._id }) },
    { type: 'take', jobName: known._id, pod: {}, outputFileId: output.fileId },
    { type: 'complete', attempt: 1, output },
  ];
  let record = known;
  for (const event of events) record = await change(database, record, event);
}

async function judge(database, graph, { id, starts, startedAtCancel, records }) {
  assert.deepEqual(starts.toSorted(), records.map(({ _id }) => _id).sort(), 'each step is created once');
  assert.equal(records.length, startedAtCancel ?? records.length, 'no step starts after a cancel');
  const recordAt = (place) => records.find(({ step }) => step.name === String(place));
  for (const [place, needs] of graph.entries()) {
    const outputs = needs.map((earlier) => recordAt(earlier)?.output?.fileId);
    if (recordAt(place)) assert.deepEqual(inputIdsOf(recordAt(place)).files.slice(1), outputs);
    else assert.ok(startedAtCancel || outputs.includes(undefined), `step ${place} was lost`);
  }
  const statuses = graph.map((_, place) => recordAt(place)?.status ?? 'skipped');
  const isWhole = statuses.every((status) => status === 'completed');
  const expected = statuses.includes('failed') ? 'failed' : isWhole ? 'completed' : 'cancelled';
  const { status, active, waiting, holds } = await database.pipelines.findOne({ _id: id });
  assert.deepEqual({ status, active, waiting, holds }, { status: expected, active: false, waiting: 0, holds: [] });
  assert.deepEqual(
    (await readPipeline(database, { _id: id })).steps.map((step) => step.status),
    statuses,
  );
  return status;
}
