/** Acts on admission's choices. It waits for no Job, so that one slow placement holds up no other. */
import { KubeError } from '../../core/kube/client.ts';
import type { ConversionRecord } from '../../core/records/types.ts';
import type { Conversion, ConverterClass } from '../../crds/types.ts';
import { writeResource } from '../conversion/reconcile.ts';
import { changeRecord } from '../records.ts';
import type { Requeue } from '../runtime/work-queue.ts';
import { resourceOf, type World } from '../world.ts';
import { nextToAdmit, nextToPromote } from './admission.ts';
import { place } from './placement.ts';

const PROMOTIONS_AT_ONCE = 16;
const REFUSAL_PAUSE_MS = 2000;
const FAILURE_PAUSE_MS = 250;

/** Tells that a placement has ended, and whether the class's refusal came or went with it. */
export type OnPlaced = (record: ConversionRecord, news: { retryInMs: number; refusalChanged: boolean }) => void;

export async function admit(world: World, onPlaced: OnPlaced): Promise<Requeue> {
  const promotions = nextToPromote(world.ledger.lines(), world.settings, PROMOTIONS_AT_ONCE);
  if (promotions.length > 0) {
    // A free slot waits for the promotions only if one of them would be the first of its line.
    if (promotions.every((record) => world.ledger.lineOf(record)?.waiting.length)) admitToAll(world, onPlaced);
    await Promise.all(promotions.map((record) => promote(world, record)));
  }
  return admitToAll(world, onPlaced);
}

function admitToAll(world: World, onPlaced: OnPlaced): Requeue {
  if (!world.term.isCurrent()) return undefined;
  const retryTimes = world.classes.all().map((converterClass) => admitTo(world, converterClass, onPlaced));
  const retryAt = Math.min(...retryTimes);
  return Number.isFinite(retryAt) ? retryAt - Date.now() : undefined;
}

async function promote(world: World, known: ConversionRecord): Promise<void> {
  const record = await changeRecord(world, known, { type: 'promote' });
  if (!record) return world.ledger.remove(known._id);
  if (record.active) await writeResource(world, record);
}

/** Gives the time at which something that was passed over becomes ready. */
function admitTo(world: World, converterClass: ConverterClass, onPlaced: OnPlaced): number {
  const { metadata, spec } = converterClass;
  const now = Date.now();
  const { refusal } = world.poolOf(metadata.name);
  if (spec.paused || metadata.deletionTimestamp) return Infinity;
  if (refusal && now < refusal.retryAt) return refusal.retryAt;
  let readyAt = Infinity;
  const isReady = (record: ConversionRecord): boolean => {
    const notBefore = record.notBefore?.getTime() ?? 0;
    if (notBefore > now) readyAt = Math.min(readyAt, notBefore);
    return notBefore <= now && isWanted(resourceOf(world, record._id));
  };
  for (const record of nextToAdmit(world.ledger.lines(metadata.name), world.placing, spec, isReady)) {
    void startPlacement(world, converterClass, record, onPlaced);
  }
  return readyAt;
}

function isWanted(resource: Conversion | undefined): resource is Conversion {
  return resource !== undefined && !resource.spec.cancelled && !resource.metadata.deletionTimestamp;
}

async function startPlacement(
  world: World,
  converterClass: ConverterClass,
  record: ConversionRecord,
  onPlaced: OnPlaced,
): Promise<void> {
  const resource = resourceOf(world, record._id);
  if (!resource) return;
  const pool = world.poolOf(converterClass.metadata.name);
  const wasRefused = pool.refusal !== undefined;
  let retryInMs = 0;
  world.placing.add(record._id);
  try {
    await place(world, converterClass, record, resource);
    pool.refusal = undefined;
  } catch (error) {
    world.log.warn({ err: error, conversionId: record._id }, 'could not give the conversion a Job');
    retryInMs = FAILURE_PAUSE_MS;
    if (error instanceof KubeError && error.status !== 409) {
      // The Job's own name is left out, as the message is shown on every conversion that waits.
      const message = `Kubernetes refuses the Job: ${error.message.replace(/^\S+ "[^"]*" /, '')}`;
      pool.refusal = { message, retryAt: Date.now() + REFUSAL_PAUSE_MS };
    }
  }
  world.placing.delete(record._id);
  onPlaced(record, { retryInMs, refusalChanged: wasRefused !== (pool.refusal !== undefined) });
}
