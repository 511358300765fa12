import { closeSync, openSync, readdirSync, readFileSync, utimesSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { trimLogs } from './logs.ts';

t.test('a long log is emptied under its writer, and its end is kept beside it', async (t) => {
  const home = t.testdir({ logs: { pods: {} } });
  const log = join(home, 'logs/pods/noisy.log');
  const writer = openSync(log, 'a');
  writeSync(writer, `${'x'.repeat(2e6)}end`);
  trimLogs(home);
  writeSync(writer, 'next');
  closeSync(writer);
  t.equal(readFileSync(log, 'utf8'), 'next');
  t.equal(readFileSync(`${log}.1`, 'utf8'), `${'x'.repeat(1e6 - 3)}end`);
});

t.test('only the logs of pods that ended long ago are removed', async (t) => {
  const pods = { 'old.log': '', 'old.log.1': '', 'recent.log': '', 'quiet.log': '' };
  const home = t.testdir({ logs: { pods, 'api.log': '' }, run: { pods: { 'quiet.pid': '1' } } });
  for (const log of ['pods/old.log', 'pods/quiet.log', 'api.log']) utimesSync(join(home, 'logs', log), 0, 0);
  trimLogs(home);
  t.same(readdirSync(join(home, 'logs'), { recursive: true }).map(String).toSorted(), [
    'api.log',
    'pods',
    'pods/quiet.log',
    'pods/recent.log',
  ]);
});
