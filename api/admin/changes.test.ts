import t from 'tap';
import { ConversionFeed } from '../../core/records/feed.ts';
import { changesOf } from './changes.ts';

function follow() {
  const feed = new ConversionFeed();
  const changes = changesOf({ feed, draining: new AbortController().signal }, {});
  const first = changes.next();
  return { feed, changes, first, write: (_id, rev) => feed.emit('record', { _id, rev }) };
}

t.test('a slow reader gets the latest state of each conversion, and never an older one', async (t) => {
  const { changes, first, write } = follow();
  for (const [id, rev] of [
    ['a', 1],
    ['a', 2],
    ['b', 1],
    ['a', 4],
    ['a', 3],
  ])
    write(id, rev);
  const seen = [await first, await changes.next(), await changes.next()].map(({ value }) => value._id + value.rev);
  t.same(seen, ['a1', 'a4', 'b1']);
});

t.test('a reader that falls far behind is told so', async (t) => {
  const { changes, write } = follow();
  for (let number = 0; number < 6000; number++) write(`c${number}`, 1);
  await t.rejects(Array.fromAsync(changes), { extensions: { code: 'UNAVAILABLE' } });
});

t.test('a reader that leaves stops listening', async (t) => {
  const { feed, changes } = follow();
  t.equal(feed.listenerCount('record'), 1);
  await changes.return();
  t.same(feed.eventNames(), []);
});
