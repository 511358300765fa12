import t from 'tap';
import { aJob, aPod } from '../test/support/builders.ts';
import { readOutcome } from './job-outcome.ts';

const failedJob = aJob({ status: { conditions: [{ type: 'Failed', status: 'True' }] } });
const waits = (reason, message = String) => ({ state: 'waiting', waiting: { reason, message } });
const lost = { state: 'ended', failure: undefined };
const evicted = (message) => aPod({ phase: 'Failed', reason: 'Evicted', message });
const exited = (exitCode, more) => aPod({ phase: 'Failed', state: { terminated: { exitCode } }, ...more });
const unschedulable = [{ type: 'PodScheduled', reason: 'Unschedulable', message: '0/3 nodes' }];

const CASES = [
  ['a Job that is gone has ended', undefined, undefined, lost],
  ['a Job with no pod yet is starting', aJob(), undefined, waits('STARTING')],
  ['a failed Job with no pod has ended', failedJob, undefined, lost],
  [
    'a running pod is waited for, as it will say why its Job failed',
    failedJob,
    aPod({ state: { running: {} } }),
    { state: 'running' },
  ],
  ['no node', aJob(), aPod({ conditions: unschedulable }), waits('UNSCHEDULABLE', /0\/3 nodes/)],
  [
    'no image',
    aJob(),
    aPod({ state: { waiting: { reason: 'ImagePullBackOff' } } }),
    waits('IMAGE_PULL', /converter:1/),
  ],
  [
    'a wrong container',
    aJob(),
    aPod({ state: { waiting: { reason: 'CreateContainerConfigError' } } }),
    waits('JOB_REFUSED'),
  ],
  ['a deleted pod', aJob(), aPod({ metadata: { deletionTimestamp: 'now' }, state: { running: {} } }), lost],
  ['a kill', aJob(), aPod({ state: { terminated: { exitCode: 137, reason: 'Error' } } }), { ...lost, reason: /137/ }],
  [
    'out of memory',
    aJob(),
    aPod({ state: { terminated: { reason: 'OOMKilled' } } }),
    { failure: { code: 'out_of_memory' } },
  ],
  [
    'a full work volume',
    aJob(),
    evicted('Usage of EmptyDir volume "work" exceeds the limit "1Gi". '),
    { failure: { code: 'limit_exceeded' } },
  ],
  ['a node short of disk', aJob(), evicted('The node was low on resource: ephemeral-storage. '), lost],
  ['SIGABRT', aJob(), exited(134), { ...lost, crashed: true, reason: /SIGABRT/ }],
  ['SIGBUS', aJob(), exited(135), { ...lost, crashed: true, reason: /SIGBUS/ }],
  ['SIGSEGV', aJob(), exited(139), { ...lost, crashed: true, reason: /SIGSEGV/, lingers: false }],
  ['SIGKILL is no crash', aJob(), exited(137), { ...lost, crashed: undefined }],
  [
    'a worker that ends beside a sidecar',
    aJob(),
    exited(139, { phase: 'Running', sidecar: { running: {} } }),
    { ...lost, crashed: true, lingers: true },
  ],
  [
    'a sidecar that ends beside a worker',
    aJob(),
    aPod({ state: { running: {} }, sidecar: { terminated: { reason: 'OOMKilled' } } }),
    { state: 'running' },
  ],
  [
    'no image beside a sidecar',
    aJob(),
    aPod({ state: { waiting: { reason: 'ErrImagePull' } }, sidecar: { running: {} } }),
    waits('IMAGE_PULL', /converter:1/),
  ],
];

for (const [name, job, pod, expected] of CASES) t.match(readOutcome(job, pod), expected, name);
