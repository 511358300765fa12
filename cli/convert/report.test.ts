import t from 'tap';
import { RemoldError } from '../../client/index.ts';
import { Report } from './report.ts';

t.test('a full queue is named once, and not as a rate limit', async (t) => {
  const said = t.capture(console, 'error');
  const report = new Report();
  const retry = { error: new RemoldError('queue_full', 'It is full.', { status: 429 }), seconds: 15 };
  for (let turn = 0; turn < 3; turn += 1) report.onRetry(retry);
  t.same(said.args(), [["Waiting for room: too many of the account's conversions are unfinished."]]);
});
