import { setImmediate as settle } from 'node:timers/promises';
import t from 'tap';
import { Unavailable } from './unavailable.ts';
import { Busy, FairQueue } from './fair-queue.ts';

/** Scans that run until the test ends them. Each is named by its account's letter and a number. */
function setUp(t, limits) {
  const queue = new FairQueue(limits);
  const [running, failures] = [new Map(), new Map()];
  const end = async (name, error?) => {
    if (error) running.get(name).reject(error);
    else running.get(name).resolve();
    running.delete(name);
    await settle();
  };
  t.teardown(async () => {
    for (const name of running.keys()) await end(name);
  });
  return {
    end,
    failures,
    running: () => [...running.keys()],
    ask: async (...names) => {
      for (const name of names) {
        const scan = () => running.set(name, Promise.withResolvers()).get(name).promise;
        queue.take(name[0], scan).catch((error) => failures.set(name, error));
      }
      await settle();
    },
  };
}

t.test('neither one account nor two can take every slot', async (t) => {
  const { ask, running } = setUp(t, { slots: 4 });
  await ask('a1', 'a2', 'a3', 'a4', 'b1', 'b2', 'b3');
  t.same(running(), ['a1', 'a2', 'b1']);
  await ask('c1', 'd1');
  t.same(running(), ['a1', 'a2', 'b1', 'c1']);
});

t.test('accounts take turns, and the scans of each go in their order', async (t) => {
  const { ask, end, running } = setUp(t, { slots: 1 });
  await ask('a1', 'a2', 'a3', 'b1', 'b2', 'c1');
  const order = [];
  while (running().length > 0) {
    order.push(...running());
    await end(running()[0]);
  }
  t.same(order, ['a1', 'b1', 'c1', 'a2', 'b2', 'a3']);
});

t.test('a free slot goes to the account that holds fewest', async (t) => {
  const { ask, end, running } = setUp(t, { slots: 2 });
  await ask('a1', 'a2', 'b1', 'b2');
  await end('b1');
  t.same(running(), ['a1', 'b2']);
});

t.test("an account that has filled its part of the queue is refused, and another's scan is not", async (t) => {
  const { ask, failures } = setUp(t, { slots: 1, places: 4 });
  await ask('a1', 'a2', 'a3', 'a4', 'b1');
  t.same([...failures.keys()], ['a4']);
  t.type(failures.get('a4'), Busy);
});

t.test('a wait that is too long is refused, and its scan never runs', async (t) => {
  const queue = new FairQueue({ slots: 1, waitMs: 1 });
  const first = Promise.withResolvers();
  const held = queue.take('a', () => first.promise);
  t.type(await queue.take('b', async () => t.fail('it ran')).catch((error) => error), Busy);
  first.resolve('first');
  t.same([await held, await queue.take('b', async () => 'again')], ['first', 'again']);
});

t.test('all who wait hear of an outage that two accounts have met, but not of a fault of one', async (t) => {
  const { ask, end, failures, running } = setUp(t, { slots: 1 });
  await ask('a1', 'b1', 'b2', 'c1', 'd1', 'e1');
  await end('a1', new Error('no upload'));
  t.same(running(), ['b1']);
  const outage = new Unavailable('The malware scanner', new Error('silent'));
  await end('b1', outage);
  t.same([failures.get('b2'), running()], [outage, ['c1']]);
  await end('c1', outage);
  t.same([failures.get('d1'), failures.get('e1'), running()], [outage, outage, []]);
  await ask('c2');
  t.same(running(), ['c2']);
});
