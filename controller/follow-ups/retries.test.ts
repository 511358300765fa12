import t from 'tap';
import { nextTry } from './retries.ts';

t.test('the second try comes after 5 s, the waits grow, and the last try is at the end of the day', async (t) => {
  const times = [new Date(0)];
  for (let next; (next = nextTry(times.length, times[0], 86_400, times.at(-1)));) times.push(next);
  const waits = times.slice(1).map((time, index) => (time - times[index]) / 1000);
  t.same(waits.slice(0, 9), [5, 15, 45, 135, 405, 1215, 3645, 10_935, 14_400]);
  t.equal(times.at(-1).getTime(), 86_400_000);
});
