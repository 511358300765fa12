import t from 'tap';
import { apply } from '../../core/records/lifecycle.ts';
import { aBinding, aClass, aRecord, aResource, at, T0 } from '../../test/support/builders.ts';
import { decide } from './decide.ts';

const RULES = { queueDeadlineSeconds: 3600, heartbeatTimeoutSeconds: 90, retryBackoffSeconds: 5 };
const noted = { name: 'cnv-1', uid: 'uid-of-cnv-1', namespaceUid: 'here' };
const queued = aRecord({ resource: noted });
const bound = aRecord({ resource: noted, job: aBinding() });
const taken = apply(bound, { type: 'take', jobName: 'cnv-1-1', pod: { uid: 'pod' }, outputFileId: 'fil-2' }, T0);
const beating = apply(taken, { type: 'progress', attempt: 1, status: 'processing', percent: 5 }, at(600));
const slotless = aRecord({
  resource: noted,
  waiting: { reason: 'NO_FREE_SLOT', message: 'Every slot of ConverterClass image is taken.' },
});
const running = { state: 'running', since: T0 };
const died = { state: 'ended', reason: 'It died.' };
const outOfMemory = { ...died, failure: { code: 'out_of_memory', message: 'No memory.' } };
const pulling = { state: 'waiting', waiting: { reason: 'IMAGE_PULL', message: 'No image.' } };
const waits = (reason) => ({ event: { type: 'wait', waiting: { reason } } });

const CASES = [
  ['the API gets a moment to write the resource', { record: aRecord(), resource: undefined }, 1, { until: at(2) }],
  [
    'a resource that was never noted is written',
    { record: aRecord(), resource: undefined },
    2,
    { action: 'write-resource' },
  ],
  [
    'a resource of a lost cluster is written',
    { resource: undefined, namespaceUid: 'new' },
    9,
    { action: 'write-resource' },
  ],
  ['a resource that was deleted cancels', { resource: undefined }, 9, { event: { type: 'cancel' } }],
  ['spec.cancelled cancels', { resource: aResource({ spec: { cancelled: true } }) }, 0, { event: { type: 'cancel' } }],
  ['the backlog has no resource', { record: aRecord({ backlog: true }), resource: undefined }, 9, { until: at(3600) }],
  ['a new resource is noted', { record: aRecord() }, 0, { event: { type: 'note', resource: noted } }],
  ['a paused class is told at once', { converterClass: aClass({ paused: true }) }, 0, waits('PAUSED')],
  ['a missing class is told', { converterClass: undefined }, 0, waits('CLASS_MISSING')],
  ['a refused Job is told', { refusal: 'Over quota.' }, 0, waits('JOB_REFUSED')],
  ['a wait for a slot is told', {}, 1, waits('NO_FREE_SLOT')],
  [
    'with the share of an account, if that is less than all',
    { record: slotless, converterClass: aClass({ maxConcurrentPerAccount: 1 }) },
    3,
    {
      event: {
        waiting: {
          reason: 'NO_FREE_SLOT',
          message:
            'Every slot of ConverterClass image that its account may use is taken: maxConcurrentPerAccount is 1.',
        },
      },
    },
  ],
  ['its resource hears of it after 3 s', { record: slotless }, 1, { until: at(3), isQuiet: true }],
  ['later, while its line moves', { record: slotless, lineMovedAt: +at(4) }, 5, { until: at(7), isQuiet: true }],
  ['but after 15 s at most', { record: slotless, lineMovedAt: +at(14) }, 14, { until: at(15), isQuiet: true }],
  ['the queue deadline ends the wait', {}, 3600, { event: { type: 'abandon', code: 'converter_unavailable' } }],
  ['an image that cannot be pulled is told', { record: bound, job: pulling }, 9, waits('IMAGE_PULL')],
  [
    'a mended class replaces a stuck Job',
    { record: bound, job: { ...pulling, isStale: true } },
    9,
    { event: { type: 'unbind' } },
  ],
  ['a Job that dies before it starts costs no attempt', { record: bound, job: died }, 1, { event: { type: 'unbind' } }],
  ['a worker that never asks costs no attempt', { record: bound, job: running }, 90, { event: { type: 'unbind' } }],
  [
    'a limit too low to start is out_of_memory',
    { record: bound, job: outOfMemory },
    1,
    { event: { code: 'out_of_memory' } },
  ],
  ['a lost pod loses the attempt', { record: taken, job: died }, 1, { event: { type: 'lose', attempt: 1 } }],
  ['running out of memory earns no retry', { record: taken, job: outOfMemory }, 1, { event: { type: 'fail' } }],
  ['a silent worker loses the attempt', { record: taken, job: running }, 90, { event: { type: 'lose' } }],
  [
    'silence while nobody listened does not',
    { record: taken, job: running, listeningSince: at(80) },
    90,
    { until: at(170) },
  ],
  ['a worker past its deadline is a timeout', { record: beating, job: running }, 605, { event: { code: 'timeout' } }],
  ['a cancel stops the Job', { record: apply(taken, { type: 'cancel' }, T0), job: running }, 1, { action: 'stop-job' }],
  [
    'a completion leaves the Job to its next conversion',
    { record: apply(taken, { type: 'complete', attempt: 1 }, T0), job: running },
    1,
    { action: 'rest' },
  ],
  [
    'a hand-written resource is adopted',
    { record: undefined, resource: aResource({ metadata: { labels: {} } }) },
    0,
    { action: 'adopt' },
  ],
  [
    'a resource whose record was erased is deleted',
    { record: undefined, resource: aResource({ status: { conversionId: 'cnv-1' } }) },
    0,
    { action: 'delete-resource' },
  ],
];

for (const [name, seen, seconds, expected] of CASES) {
  const usual = {
    record: queued,
    resource: aResource(),
    namespaceUid: 'here',
    converterClass: aClass(),
    listeningSince: T0,
  };
  t.has(decide({ ...usual, ...seen }, RULES, at(seconds)), expected, name);
}

/** The error after each of these Jobs has ended an attempt. */
function errorAfter(...jobs) {
  let record = queued;
  for (const [index, job] of jobs.entries()) {
    const now = at(index * 60);
    record = apply(record, { type: 'bind', job: aBinding(), resource: noted }, now);
    record = apply(record, { type: 'take', jobName: 'cnv-1-1', pod: { uid: 'pod' } }, now);
    const { event } = decide({ record, job, resource: aResource(), listeningSince: T0 }, RULES, now);
    record = apply(record, event, now);
  }
  return record.error?.code;
}

const crash = { ...died, crashed: true };
t.equal(errorAfter(died, crash), undefined, 'one crash earns another attempt');
t.equal(errorAfter(crash, crash), 'invalid_input', "a second is the file's fault");
t.equal(errorAfter(crash, died, crash), 'invalid_input', 'also with a lost pod between them');
t.equal(errorAfter(crash, died, died), 'converter_unavailable', 'lost pods are not');
