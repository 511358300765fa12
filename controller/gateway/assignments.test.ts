/** The order of polls and news, which a real stack cannot be made to keep. */
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { ConversionFeed } from '../../core/records/feed.ts';
import { apply } from '../../core/records/lifecycle.ts';
import { aBinding, aRecord, T0 } from '../../test/support/builders.ts';
import { FRESH_MS, giveOrders } from './assignments.ts';

const worker = { jobName: 'image-standby-abcde', pod: { uid: 'pod' } };
const bound = aRecord({ rev: 2, job: { ...aBinding(), name: worker.jobName } });

/** A poll that finds nothing bound, while `stored` is what any later read or write meets. */
function poll(stored) {
  const [feed, writes] = [new ConversionFeed(), []];
  const conversions = {
    findOne: async ({ _id }) => (_id ? stored : null),
    replaceOne: async ({ rev }, next) => ({ matchedCount: rev === stored.rev ? writes.push(next) : 0 }),
  };
  const services = { feed, database: { conversions }, store: { downloadAddress: async () => 'url' }, settings: {} };
  const orders = giveOrders(services, worker, { hasServed: false }, new AbortController().signal);
  return { orders, writes, tell: (record) => feed.emit('record', record) };
}

t.test('a fresh poll takes the conversion that is bound to its Job', async (t) => {
  const { orders, writes, tell } = poll(bound);
  tell(aRecord({ rev: 1 }));
  tell(bound);
  t.has(await orders, { action: 'convert', assignment: { attempt: 1 } });
  t.has(writes, [{ status: 'scanning' }]);
});

t.test('an old poll is told to ask again, and starts no attempt', async (t) => {
  const { orders, writes, tell } = poll(bound);
  await sleep(2 * FRESH_MS);
  tell(bound);
  t.same([await orders, writes], [{ action: 'wait' }, []]);
});

t.test("news of a conversion that is not bound to a worker's Job leaves its poll alone", async (t) => {
  const { orders, tell } = poll(bound);
  await sleep(2 * FRESH_MS);
  tell(aRecord({ rev: 1 }));
  t.equal(await Promise.race([orders, setImmediate('waits on')]), 'waits on');
  tell(bound);
});

t.test('late news of a conversion that is over does not retire the worker', async (t) => {
  const { orders, writes, tell } = poll(apply(bound, { type: 'cancel' }, T0));
  tell(bound);
  t.same([await orders, writes], [{ action: 'wait' }, []]);
});
