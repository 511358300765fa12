import t from 'tap';
import { labelsOf } from '../../core/kube/conversion-resource.ts';
import { apply } from '../../core/records/lifecycle.ts';
import { aBinding, aRecord, aResource, T0 } from '../../test/support/builders.ts';
import { reflect } from './reflect.ts';

const output = { fileId: 'fil-2', size: 1, sha256: '0' };
const findings = { warnings: [], input: { width: 1 }, output: { width: 1 } };
const take = { type: 'take', jobName: 'cnv-1-1', pod: { uid: 'pod' } };
const complete = { type: 'complete', attempt: 1, output, findings };

/** Reflects each state of a record twice, and gives the phases and events written. `prune` edits what is stored. */
async function writesFor(fields, events, prune = () => {}) {
  let record = aRecord({ job: aBinding(), ...fields });
  let resource = aResource({ metadata: { labels: labelsOf(record) } });
  const writes = [];
  const setStatus = async (_metadata, status) => {
    writes.push(status.phase);
    const stored = JSON.stringify(status);
    resource = { ...resource, status: JSON.parse(stored) };
    prune(resource.status);
    return resource;
  };
  const kube = { conversions: { setStatus }, events: { create: async ({ reason }) => writes.push(`event ${reason}`) } };
  const world = { kube, conversions: { put() {} }, reflectedAt: new Map() };
  for (const event of events) {
    record = apply(record, event, T0);
    await reflect(world, record, resource);
    await reflect(world, record, resource);
  }
  return writes;
}

const told = ['Scanning', 'event Started', 'Completed', 'event Completed'];
t.same(await writesFor({}, [take, complete]), told, 'each change is written once');
t.same(
  await writesFor({}, [take, complete], (status) => {
    delete status.warnings;
    delete status.inputFacts;
    delete status.output?.facts;
  }),
  told,
  'also under a definition that knows no findings',
);

const inBulk = (ending) => writesFor({ bulkId: 'blk-1' }, [take, ending]);
const warnings = [{ code: 'content_omitted', message: 'It lacks a page.' }];
t.same(await inBulk(complete), ['Scanning', 'Completed'], 'in a bulk, a plain success makes no event');
t.same(await inBulk({ ...complete, findings: { warnings } }), ['Scanning', 'Completed', 'event Completed']);
t.same(await inBulk({ type: 'fail', attempt: 1, code: 'timeout' }), ['Scanning', 'Failed', 'event Timeout']);
t.same(await inBulk({ type: 'cancel' }), ['Scanning', 'Cancelled', 'event Cancelled']);
