/** Sends outputs to the addresses that their owners gave. */
import { type Destination, OutboundError } from '../../core/outbound.ts';
import { FOLLOW_UP_INDEX } from '../../core/records/database.ts';
import { accountsWith, destinationOf, exportOf } from '../../core/records/follow-ups.ts';
import type { ConversionRecord, Export, FileFacts } from '../../core/records/types.ts';
import { plusSeconds } from '../../core/time.ts';
import { Unavailable } from '../../core/unavailable.ts';
import type { World } from '../world.ts';
import type { LaneWork } from './lanes.ts';
import { startNextSteps } from './next-steps.ts';
import { nextTry } from './retries.ts';

/** A claim is renewed while its transfer runs, so that the next leader takes over soon after this one dies. */
const CLAIM_SECONDS = 15;
const RENEW_MS = 5000;
/** A try may take a minute, and a second more for so many bytes. */
const SLOWEST_BYTES_PER_SECOND = 250_000;

export const EXPORTING = { active: false, followUp: { $exists: true }, 'export.status': 'pending' };

interface Failure {
  error: string;
  /** No later try could do better. */
  isFinal?: boolean;
}

export function exportWork(world: World): LaneWork<ConversionRecord> {
  const { conversions } = world.database;
  const due = (): object => ({ ...EXPORTING, 'followUp.dueAt': { $lte: new Date() } });
  return {
    name: 'export',
    limits: { perLane: 4, inAll: 128 },
    dueLanes: () => accountsWith(world.database, due()),
    take: (accountId) =>
      conversions.findOneAndUpdate(
        { accountId, ...due() },
        { $set: claim(), $min: { 'export.firstTriedAt': new Date() }, $inc: { 'export.tries': 1 } },
        { sort: { 'followUp.dueAt': 1 }, hint: FOLLOW_UP_INDEX, returnDocument: 'after' },
      ),
    async handle(record) {
      // The next steps read the output from the store, and need not wait for a server that is away.
      if (record.export?.tries === 1) await startNextSteps(world, [record]);
      const renew = (): void => void conversions.updateOne(thisTry(record), { $set: claim() }).catch(() => {});
      const renewal = setInterval(renew, RENEW_MS);
      const failure = await tryExport(world, record).finally(() => clearInterval(renewal));
      if (!world.term.signal.aborted) await settle(world, record, failure);
    },
  };
}

function claim(): object {
  return { 'followUp.dueAt': plusSeconds(new Date(), CLAIM_SECONDS) };
}

/** Matches no more once another try has claimed the export. */
function thisTry(record: ConversionRecord): object {
  return { _id: record._id, 'export.status': 'pending', 'export.tries': record.export?.tries };
}

async function tryExport(world: World, record: ConversionRecord): Promise<Failure | undefined> {
  if (!record.output) return { error: exportOf(record)?.error ?? '', isFinal: true };
  const destination = destinationOf(record, world.keyring);
  if (!destination) return { error: 'The address can no longer be read, as its sealing key is gone.', isFinal: true };
  try {
    return await transfer(world, record.output, destination);
  } catch (error) {
    if (error instanceof OutboundError) return { error: error.message, isFinal: error.kind !== 'failed' };
    if (error instanceof Unavailable) return { error: `${error.message}.` };
    throw error;
  }
}

async function transfer(
  { store, outbound, term }: World,
  { key, mime, size }: FileFacts,
  destination: Destination,
): Promise<Failure | undefined> {
  const { body } = (await store.read(key)) ?? {};
  if (!body) return { error: 'The output was deleted before it was exported.', isFinal: true };
  // Azure wants to be told the kind of blob, and other stores ignore that.
  const headers = { 'content-type': mime, 'content-length': String(size), 'x-ms-blob-type': 'BlockBlob' };
  const seconds = 60 + size / SLOWEST_BYTES_PER_SECOND;
  try {
    const status = await outbound.send('export', destination, {
      method: 'PUT',
      headers,
      body,
      seconds,
      signal: term.signal,
    });
    if (status >= 300) return { error: `The server answered ${status}.` };
    return size === 0 || body.readableEnded
      ? undefined
      : { error: 'The server answered before it had the whole file.' };
  } finally {
    body.destroy();
  }
}

async function settle(world: World, record: ConversionRecord, failure: Failure | undefined): Promise<void> {
  const now = new Date();
  const { tries = 1, firstTriedAt = now, sealed } = record.export ?? {};
  const retryAt =
    failure && !failure.isFinal ? nextTry(tries, firstTriedAt, world.settings.exportRetrySeconds, now) : undefined;
  const status = retryAt ? 'pending' : failure ? 'failed' : 'done';
  const next: Export = { status, tries, firstTriedAt, error: failure?.error, sealed: retryAt && sealed };
  await world.database.conversions.updateOne(thisTry(record), {
    $set: { export: next, 'followUp.dueAt': retryAt ?? now },
    $inc: { rev: 1 },
  });
  if (!record.output) return;
  world.metrics.followUpTries.inc({ kind: 'export', result: retryAt ? 'retrying' : status });
  world.log.info({ conversionId: record._id, requestId: record.requestId, reason: failure?.error }, `export ${status}`);
}
