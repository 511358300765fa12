import t from 'tap';
import { until } from '../../test/support/until.ts';
import { WorkQueue } from './work-queue.ts';

function queueOf(t, handle, concurrency = 1) {
  const stop = new AbortController();
  t.teardown(() => stop.abort());
  const [handled, errors] = [[], []];
  const queue = new WorkQueue({
    concurrency,
    signal: stop.signal,
    handle: async (key) => handle(key, handled.push(key)),
    onError: (_error, key) => errors.push(key),
  });
  return { queue, handled, errors };
}

t.test('a key that is added often is handled once, and before idle ones', async (t) => {
  const { queue, handled } = queueOf(t, () => {});
  queue.addWhenIdle('idle');
  for (const key of ['a', 'b', 'a', 'a']) queue.add(key);
  await until(() => handled.includes('idle'));
  t.same(handled, ['a', 'b', 'idle']);
});

t.test('a key that is added while it is handled waits, and is handled again', async (t) => {
  const gate = Promise.withResolvers();
  const { queue, handled } = queueOf(t, (key) => (key === 'a' ? gate.promise : undefined), 2);
  queue.add('a');
  await until(() => handled.length === 1);
  for (const key of ['a', 'a', 'b']) queue.add(key);
  await until(() => handled.includes('b'));
  t.same(handled, ['a', 'b']);
  gate.resolve();
  await until(() => handled.length > 2);
  t.same(handled, ['a', 'b', 'a']);
});

t.test('a key comes back after a failure, and when it asks to', async (t) => {
  const { queue, handled, errors } = queueOf(t, (_key, count) => {
    if (count === 1) throw new Error('away');
    return count === 2 ? 1 : undefined;
  });
  queue.add('a');
  await until(() => handled.length === 3);
  t.same(errors, ['a']);
});
