/** The console and /docs in a browser. The parts share one stack, and the last of them stops its servers. */
import t from 'tap';
import { openBrowser } from '../support/browser.ts';
import { startStack } from '../support/stack.ts';
import { changes } from './console/changes.ts';
import { docs } from './console/docs.ts';
import { lists } from './console/lists.ts';
import { outages } from './console/outages.ts';
import { pipelines } from './console/pipelines.ts';
import { results } from './console/results.ts';
import { tour } from './console/tour.ts';

const stack = await startStack(t, { settings: { exportRetrySeconds: 1, leaseSeconds: 9 } });
const browser = await openBrowser(t, stack);

for (const part of [tour, lists, changes, results, pipelines, docs, outages]) {
  await t.test(part.name, (t) => part(t, stack, browser));
}

await t.test('no page threw, broke its policy or called another origin', async (t) => {
  t.same(browser.faults, []);
  const policy = (await fetch(new URL('/', stack.adminUrl))).headers.get('content-security-policy');
  t.match(policy, "default-src 'none'");
  t.notMatch(policy, /unsafe|\*/);
});
