import { changeClass, getJson } from '../../support/classes.ts';
import { until } from '../../support/until.ts';

/** No node takes the pod, so the test can play its kubelet. */
export async function sidecars(t, stack) {
  await changeClass(stack, 'archive', { standby: 1, nodeSelector: { nowhere: 'true' } });
  const { metadata } = await until(async () =>
    (await getJson(stack, 'pods', '-l', 'remold.dev/worker-type=archive')).items.find(({ status }) =>
      status.conditions?.some(({ reason }) => reason === 'Unschedulable'),
    ),
  );
  const container = (name, state) => ({ name, state, image: name, imageID: '', ready: false, restartCount: 0 });
  const containerStatuses = [container('proxy', { running: {} }), container('worker', { terminated: { exitCode: 1 } })];
  const patch = JSON.stringify({ status: { phase: 'Running', containerStatuses } });
  await stack.kubectl('patch', 'pod', metadata.name, '--subresource=status', '--type=merge', '-p', patch);

  const job = metadata.ownerReferences[0].name;
  const isGone = async () => (await stack.kubectl('get', 'job', job, '--ignore-not-found')) === '';
  await t.resolves(until(isGone), 'a Job whose sidecar outlives its worker is removed');
  await changeClass(stack, 'archive', { standby: 0, nodeSelector: null });
}
