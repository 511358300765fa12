import t from 'tap';
import { aBinding, aRecord, at } from '../../test/support/builders.ts';
import { Ledger } from '../ledger.ts';
import { nextToAdmit, nextToPromote, standbysWanted } from './admission.ts';

/** Each group is `[account, count, fields]`, and is younger than the one before. Ids read `a0`, `a1`, `b0`. */
function linesOf(...groups) {
  const ledger = new Ledger();
  const counts = {};
  const records = groups.flatMap(([accountId, count, fields]) =>
    Array.from({ length: count }, () => {
      counts[accountId] = (counts[accountId] ?? -1) + 1;
      return aRecord({ _id: `${accountId}${counts[accountId]}`, accountId, ...fields });
    }),
  );
  for (const [index, record] of [...records.entries()].reverse()) ledger.put({ ...record, queuedAt: at(index) });
  return ledger.lines();
}

const running = { job: aBinding() };
const backlog = { backlog: true };
const ids = (records) => records.map((record) => record._id);
const admitted = (lines, slots, placing = [], isReady = () => true) =>
  ids(nextToAdmit(lines, new Set(placing), { maxConcurrent: slots }, isReady));
const promoted = (lines, maxResources, maxResourcesPerAccount) =>
  ids(nextToPromote(lines, { maxResources, maxResourcesPerAccount }, 99));

t.same(admitted(linesOf(['a', 5]), 2), ['a0', 'a1'], 'the oldest go first, as many as there are slots');
t.same(admitted(linesOf(['a', 2, running], ['a', 3]), 2), [], 'nothing goes while every slot is taken');
t.same(admitted(linesOf(['a', 1, running], ['a', 1000], ['b', 1]), 2), ['b0'], "another's one passes 1,000");
t.same(admitted(linesOf(['a', 3], ['b', 3]), 4), ['a0', 'b0', 'a1', 'b1'], 'accounts take turns');
t.same(
  admitted(linesOf(['f', 2, { tier: 'free' }], ['p', 1, running], ['p', 1]), 3),
  ['p1', 'f0'],
  'paid goes before free',
);
t.same(admitted(linesOf(['a', 3], ['b', 1]), 2, ['a0']), ['b0'], 'a placement under way holds its slot');
t.same(
  admitted(linesOf(['a', 2]), 2, [], ({ _id }) => _id !== 'a0'),
  ['a1'],
  'one that backs off holds up no other',
);
t.same(admitted(linesOf(['a', 2, backlog]), 2), [], 'nothing runs without a resource');

const shared = (lines, placing = []) =>
  ids(nextToAdmit(lines, new Set(placing), { maxConcurrent: 3, maxConcurrentPerAccount: 2 }, () => true));

t.same(shared(linesOf(['a', 5])), ['a0', 'a1'], 'an account gets no more than its share, though a slot stays free');
t.same(shared(linesOf(['a', 1, running], ['a', 5]), ['a1']), [], 'a placement under way counts towards the share');
t.same(shared(linesOf(['a', 2, running], ['a', 5], ['f', 2, { tier: 'free' }])), ['f0'], 'the rest is for any tier');
t.same(shared(linesOf(['a', 5], ['b', 5])), ['a0', 'b0', 'a1'], 'shares do not add up to more than the slots');

t.same(promoted(linesOf(['a', 2], ['a', 5, backlog]), 10, 3), ['a2'], 'promotion stops at the limit of an account');
t.same(
  promoted(linesOf(['a', 3], ['a', 5, backlog], ['b', 1], ['b', 5, backlog]), 6, 9),
  ['b1', 'b2'],
  'room goes to who has least',
);
t.same(
  promoted(linesOf(['a', 3], ['b', 1, running], ['b', 5, backlog]), 3, 9),
  ['b1'],
  'each account keeps one in view of admission',
);

t.test('an admission looks at as many records behind a long queue as behind a short one', async (t) => {
  const looks = (length) => {
    let count = 0;
    nextToAdmit(linesOf(['a', length], ['b', length]), new Set(), { maxConcurrent: 4 }, () => ++count > 0);
    return count;
  };
  t.equal(looks(5000), looks(50));
});

const reused = { job: { ...aBinding(), reusable: true } };
const wanted = (standby, ...groups) => standbysWanted({ standby }, linesOf(...groups));

t.equal(wanted(3, ['a', 2, reused], ['a', 5]), 1, 'one standby is enough beside reused Jobs that have a queue');
t.equal(wanted(0, ['a', 2, reused], ['a', 5]), 0, 'and none, if the class wants none');
t.equal(wanted(3, ['a', 2, reused]), 3, 'the pool fills once the queue is through');
t.equal(wanted(3, ['a', 1, reused], ['a', 1, running], ['a', 5]), 3, 'or a Job is on its last conversion');
t.equal(wanted(3, ['a', 2, reused], ['a', 5], ['b', 1]), 3, 'or another account waits');
