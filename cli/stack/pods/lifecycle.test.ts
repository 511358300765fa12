import t from 'tap';
import { scratch } from '../../../test/support/engine.ts';
import { until } from '../../../test/support/until.ts';
import { PodLifecycle } from './lifecycle.ts';
import { NODE_NAME } from './scheduling.ts';

// A real API server leaves a pod like this only if etcd fails in the middle of its deletion.
t.test('a finished pod that was marked for deletion, and never removed, is removed', async (t) => {
  const calls = [];
  const world = {
    home: await scratch(t),
    kubernetes: { call: async (...call) => calls.push(call) },
    warn: console.error,
  };
  const marks = { deletionTimestamp: '2026-01-01T00:00:00Z', deletionGracePeriodSeconds: 0 };
  const pod = {
    metadata: { namespace: 'remold', name: 'pod', uid: 'uid', ...marks },
    spec: { nodeName: NODE_NAME },
    status: { phase: 'Succeeded' },
  };
  new PodLifecycle(world, pod).update();
  await until(() => calls.length > 0, { seconds: 10 });
  t.same(calls, [
    ['DELETE', '/api/v1/namespaces/remold/pods/pod', { gracePeriodSeconds: 0, preconditions: { uid: 'uid' } }],
  ]);
});
