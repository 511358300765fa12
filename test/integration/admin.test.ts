/** The admin port. Its parts share one stack, and the last of them stop its servers. */
import t from 'tap';
import { startStack } from '../support/stack.ts';
import { access } from './admin/access.ts';
import { accounts } from './admin/accounts.ts';
import { conversions } from './admin/conversions.ts';
import { erasure } from './admin/erasure.ts';
import { metrics } from './admin/metrics.ts';
import { outages } from './admin/outages.ts';
import { scale } from './admin/scale.ts';
import { waiting } from './admin/waiting.ts';

const stack = await startStack(t, {
  settings: { maxResourcesPerAccount: 2, retryBackoffSeconds: 3600 },
  classes: { image: { maxConcurrent: 1 } },
});

for (const part of [access, accounts, conversions, waiting, metrics, erasure, scale, outages]) {
  await t.test(part.name, (t) => part(t, stack));
}
