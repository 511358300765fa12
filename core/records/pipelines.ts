/**
 * Pipelines in MongoDB. Whoever starts, skips or cancels steps does it in one transaction with the pipeline's document,
 * so of two who try at once, one starts again and sees what the other did.
 */
import type { ClientSession } from 'mongodb';
import type { Database } from './database.ts';
import { readersOf } from './inputs.ts';
import { apply } from './lifecycle.ts';
import { advance, type PipelineState, skipRest, stateOf } from './pipeline-steps.ts';
import { inTransaction } from './transaction.ts';
import type { ConversionRecord, FileRecord, PipelineRecord } from './types.ts';

/** A projection for those who only show a pipeline. */
export const WITHOUT_DRAFTS = { 'steps.draft': 0, holds: 0 };

export async function readPipeline(
  database: Database,
  filter: { _id: string; accountId?: string },
): Promise<PipelineState | undefined> {
  const pipeline = await database.pipelines.findOne(filter, { projection: WITHOUT_DRAFTS });
  return pipeline ? readState(database, pipeline) : undefined;
}

export async function readState(database: Database, pipeline: PipelineRecord): Promise<PipelineState> {
  const projection = { 'attempts.log': 0 };
  return stateOf(pipeline, await database.conversions.find(startedIn(pipeline), { projection }).toArray());
}

/** Safe to repeat. Gives the conversions that it started. */
export async function advancePipeline(database: Database, id: string): Promise<ConversionRecord[]> {
  const records = await whileActive(database, id, async (known, conversions, session) => {
    const gone = await goneOf(database, known, conversions, session);
    const { pipeline, started } = advance(known, conversions, gone, new Date());
    if (pipeline !== known) await database.pipelines.replaceOne({ _id: id }, pipeline, { session });
    // Admission writes their resources at once, unless the account or Kubernetes has too many.
    const backlog = started.map((record) => ({ ...record, backlog: record.active }));
    if (backlog.length > 0) await database.conversions.insertMany(backlog, { session });
    return backlog;
  });
  return records ?? [];
}

/** Cancels the steps that run, and skips those that wait, in one transaction with whatever `alongside` writes. */
export async function cancelPipeline(
  database: Database,
  id: string,
  alongside?: (pipeline: PipelineRecord, session: ClientSession) => Promise<unknown>,
): Promise<void> {
  await whileActive(database, id, async (known, conversions, session) => {
    const now = new Date();
    if (!stateOf(known, conversions).active) return;
    const ended = conversions.map((record) => apply(record, { type: 'cancel' }, now));
    await database.pipelines.replaceOne({ _id: id }, skipRest(known, ended, now), { session });
    const writes = ended.map((record) =>
      // Long polls hear only of conversions, and between two steps none is cancelled. So the others are touched.
      conversions.includes(record)
        ? { updateOne: { filter: { _id: record._id }, update: { $inc: { rev: 1 } } } }
        : { replaceOne: { filter: { _id: record._id }, replacement: record } },
    );
    if (writes.length > 0) await database.conversions.bulkWrite(writes, { session });
    await alongside?.(known, session);
  });
}

/**
 * Whether a step that waits, or an unfinished conversion, will read the file. The steps are asked first, as one may
 * become a conversion between the two questions.
 */
export async function isAwaited({ pipelines, conversions }: Database, file: FileRecord): Promise<boolean> {
  const held = { active: true, holds: { $in: [file._id, file.conversionId ?? file._id] } };
  const options = { projection: { _id: 1 } };
  return Boolean((await pipelines.findOne(held, options)) ?? (await conversions.findOne(readersOf(file._id), options)));
}

function whileActive<Result>(
  database: Database,
  _id: string,
  work: (pipeline: PipelineRecord, conversions: ConversionRecord[], session: ClientSession) => Promise<Result>,
): Promise<Result | undefined> {
  return inTransaction(database, async (session) => {
    const pipeline = await database.pipelines.findOne({ _id, active: true }, { session });
    if (!pipeline) return undefined;
    return work(pipeline, await database.conversions.find(startedIn(pipeline), { session }).toArray(), session);
  });
}

function startedIn({ steps }: PipelineRecord): { _id: { $in: string[] } } {
  return { _id: { $in: steps.filter(({ state }) => state === 'started').map(({ conversionId }) => conversionId) } };
}

/** The ids of the files that waiting steps need, and that their owner has deleted. */
async function goneOf(
  { files }: Database,
  { holds }: PipelineRecord,
  conversions: ConversionRecord[],
  session: ClientSession,
): Promise<Set<string>> {
  const ids = holds.map((id) => conversions.find(({ _id }) => _id === id)?.output?.fileId ?? id);
  const ready = await files.distinct('_id', { _id: { $in: ids }, state: 'ready' }, { session });
  return new Set(ids).difference(new Set(ready));
}
