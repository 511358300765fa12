/** The REST contract. Its parts share one stack, which takes longer to start than they do to run. */
import t from 'tap';
import { startStack } from '../support/stack.ts';
import { access } from './rest/access.ts';
import { conversions } from './rest/conversions.ts';
import { files } from './rest/files.ts';
import { freeTier } from './rest/free-tier.ts';
import { generated } from './rest/generated.ts';
import { imports } from './rest/imports.ts';
import { listCosts } from './rest/list-costs.ts';
import { oneCall } from './rest/one-call.ts';
import { queues } from './rest/queues.ts';
import { rates } from './rest/rates.ts';
import { reading } from './rest/reading.ts';
import { scans } from './rest/scans.ts';
import { uploads } from './rest/uploads.ts';
import { versions } from './rest/versions.ts';

const stack = await startStack(t, { classes: { all: { maxConversionsPerJob: 100 } } });

for (const part of [
  access,
  files,
  conversions,
  versions,
  oneCall,
  uploads,
  imports,
  reading,
  listCosts,
  rates,
  generated,
  scans,
  queues,
  freeTier,
])
  await t.test(part.name, (t) => part(t, stack));
