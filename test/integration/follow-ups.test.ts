/** What follows a conversion: exports, next steps and webhooks. The last part stops and starts the controller. */
import t from 'tap';
import { startStack } from '../support/stack.ts';
import { exporting } from './follow-ups/exporting.ts';
import { merging } from './follow-ups/merging.ts';
import { MAX_UNFINISHED, pipelines } from './follow-ups/pipelines.ts';
import { randomPipelines } from './follow-ups/random-pipelines.ts';
import { restarts } from './follow-ups/restarts.ts';
import { webhooks } from './follow-ups/webhooks.ts';

const stack = await startStack(t, {
  settings: { exportRetrySeconds: 3, sweepIntervalSeconds: 0.5, maxUnfinishedPerAccount: MAX_UNFINISHED },
  classes: { image: { maxConversionsPerJob: 100 } },
});

for (const part of [webhooks, exporting, pipelines, merging, randomPipelines, restarts])
  await t.test(part.name, (t) => part(t, stack));
