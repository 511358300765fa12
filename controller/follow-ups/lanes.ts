import type { Requeue, WorkQueue } from '../runtime/work-queue.ts';

export type QueueMaker = (name: string, concurrency: number, work: (key: string) => Promise<Requeue>) => WorkQueue;

/** Work that waits in MongoDB, in a lane for each account or webhook. */
export interface LaneWork<Item> {
  name: string;
  /** How many items are handled at once. */
  limits: { perLane: number; inAll: number };
  /** The lanes in which something is due. */
  dueLanes(): Promise<string[]>;
  /** The next item that is due in a lane, which no other call may get while it is handled. */
  take(lane: string): Promise<Item | null>;
  handle(item: Item): Promise<void>;
}

/** How late a retry may be, or work of which the leader was not told. */
const SWEEP_MS = 1000;

/**
 * Works on the lanes until the term ends, and gives a function that wakes one. A lane has a few slots, and each goes to
 * the back of the queue after one item. So lanes take turns, and a long one costs no memory.
 */
export function runLanes<Item>(makeQueue: QueueMaker, work: LaneWork<Item>): (lane: string) => void {
  const { name, limits } = work;
  const busy = new Set<string>();
  const queue = makeQueue(name, limits.inAll, async (slot) => {
    const lane = slot.slice(slot.indexOf('/') + 1);
    const item = await work.take(lane);
    if (!item) return undefined;
    busy.add(slot);
    // More may be due, which must not wait for this item.
    wake(lane);
    await work.handle(item).finally(() => busy.delete(slot));
    return 0;
  });

  function wake(lane: string): void {
    const slots = Array.from({ length: limits.perLane }, (_, number) => `${number}/${lane}`);
    const slot = slots.find((candidate) => !busy.has(candidate));
    // With every slot busy, the first to finish looks again anyway.
    if (slot) queue.add(slot);
  }

  makeQueue('sweep', 1, async () => {
    for (const lane of await work.dueLanes()) wake(lane);
    return SWEEP_MS;
  }).add(name);
  return wake;
}
