/** What follows a conversion: exports and webhooks. The last part stops and starts the controller. */
import t from 'tap';
import { startStack } from '../support/stack.ts';
import { exporting } from './follow-ups/exporting.ts';
import { restarts } from './follow-ups/restarts.ts';
import { webhooks } from './follow-ups/webhooks.ts';

const stack = await startStack(t, {
  settings: { exportRetrySeconds: 3, sweepIntervalSeconds: 0.5 },
  classes: { image: { maxConversionsPerJob: 100 } },
});

for (const part of [webhooks, exporting, restarts]) await t.test(part.name, (t) => part(t, stack));
