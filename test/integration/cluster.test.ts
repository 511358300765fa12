/** What operators see in Kubernetes, and what runs there. Its parts share one stack. */
import t from 'tap';
import { startStack } from '../support/stack.ts';
import { engines } from './cluster/engines.ts';
import { findings } from './cluster/findings.ts';
import { gateway } from './cluster/gateway.ts';
import { manual } from './cluster/manual.ts';
import { ownClasses } from './cluster/own-classes.ts';
import { passwords } from './cluster/passwords.ts';
import { resources } from './cluster/resources.ts';
import { reuse } from './cluster/reuse.ts';
import { several } from './cluster/several.ts';
import { sidecars } from './cluster/sidecars.ts';
import { standbys } from './cluster/standbys.ts';

const stack = await startStack(t, {
  settings: { logLevel: 'debug', retryBackoffSeconds: 0.2, reuseLingerSeconds: 8, sweepIntervalSeconds: 2 },
});

for (const part of [
  manual,
  resources,
  engines,
  findings,
  several,
  passwords,
  gateway,
  standbys,
  sidecars,
  reuse,
  ownClasses,
])
  await t.test(part.name, (t) => part(t, stack));
