/** The one writer of a Conversion's status and events. */
import { tolerate } from '../../core/kube/client.ts';
import { labelsOf } from '../../core/kube/conversion-resource.ts';
import type { ConversionRecord } from '../../core/records/types.ts';
import { API_VERSION, type Conversion, type ConversionStatus, LABELS } from '../../crds/types.ts';
import { isSameJson } from '../conditions.ts';
import type { Requeue } from '../runtime/work-queue.ts';
import type { World } from '../world.ts';
import { isTerminal, type Notice, noticesOf, statusOf } from './status.ts';

const PROGRESS_INTERVAL_MS = 5000;
/** Time for the watch to bring the change that made a write fail. */
const CONFLICT_RETRY_MS = 200;

export async function reflect(world: World, record: ConversionRecord, known: Conversion): Promise<Requeue> {
  if (known.metadata.deletionTimestamp || (record.active && isTerminal(known.status))) return undefined;
  const resource = await labelled(world, record, known);
  const status = statusOf(record, resource, new Date());
  if (isSameJson(withoutFindings(status), withoutFindings(resource.status))) return undefined;
  if (isSameJson({ ...status, progress: resource.status.progress }, resource.status)) {
    const wait = (world.reflectedAt.get(record._id) ?? 0) + PROGRESS_INTERVAL_MS - Date.now();
    if (wait > 0) return wait;
  }
  world.reflectedAt.set(record._id, Date.now());
  return writeStatus(world, resource, status);
}

/** An older definition prunes these. They come only with the completion, so they need no write of their own. */
function withoutFindings({ inputFacts: _facts, warnings: _warnings, ...status }: ConversionStatus): object {
  return { ...status, output: status.output && { ...status.output, facts: undefined } };
}

export async function writeStatus(world: World, resource: Conversion, status: ConversionStatus): Promise<Requeue> {
  const written = await world.kube.conversions.setStatus(resource.metadata, status).catch(tolerate(404, 409));
  if (!written) return CONFLICT_RETRY_MS;
  world.conversions.put(written);
  for (const notice of noticesOf(resource, status)) await announce(world, resource, notice);
  return undefined;
}

/** A hand-written Conversion gets the labels that the API would have given it. */
async function labelled(world: World, record: ConversionRecord, resource: Conversion): Promise<Conversion> {
  const { name, uid, labels } = resource.metadata;
  if (labels?.[LABELS.conversion] === record._id) return resource;
  return world.conversions.put(
    await world.kube.conversions.patch(name, { metadata: { uid, labels: labelsOf(record) } }),
  );
}

async function announce({ kube, log }: World, { metadata }: Conversion, notice: Notice): Promise<void> {
  const { name, namespace, uid } = metadata;
  const now = new Date().toISOString();
  const event = {
    metadata: { generateName: `${name}-` },
    involvedObject: { apiVersion: API_VERSION, kind: 'Conversion', name, namespace, uid },
    source: { component: 'remold-controller' },
    firstTimestamp: now,
    lastTimestamp: now,
    count: 1,
    ...notice,
  };
  await kube.events.create(event).catch((error: unknown) => log.warn({ err: error, name }, 'an event was dropped'));
}
