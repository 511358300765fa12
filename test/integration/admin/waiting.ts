import { graphql, newClient } from '../../support/client.ts';
import { until } from '../../support/until.ts';
import { cancel, pause, read } from './calls.ts';

/** The stack's image class has one slot, an account gets two resources, and a back-off lasts an hour. */
export async function waiting(t, stack) {
  const client = await newClient(stack);
  const file = await client.upload();
  const waitsFor = (id, reason) =>
    until(
      async () => {
        const { waitingReason, waitingMessage } = await read(stack, id, 'waitingReason waitingMessage');
        return waitingReason === reason && waitingMessage;
      },
      { what: reason },
    );
  const described = (id, reason) =>
    until(
      async () => {
        const text = await stack.kubectl('describe', 'conversion', id);
        return new RegExp(`Reason: +${reason}\\b`).test(text) && text;
      },
      { what: `${reason} in kubectl describe` },
    );

  await pause(stack, 'image');
  const [first, second, third] = [await client.convert(file), await client.convert(file), await client.convert(file)];

  await t.test('its class is paused', async (t) => {
    const message = await waitsFor(first, 'PAUSED');
    t.match(message, 'image is paused');
    t.match(await described(first, 'Paused'), message);
  });

  await t.test('it is in the backlog, and so has no resource', async (t) => {
    t.match(await waitsFor(third, 'BACKLOG'), 'waits in the database');
    await t.rejects(stack.kubectl('describe', 'conversion', third), /NotFound/);
    const { stats } = await graphql(
      stack,
      '{ stats(workerType: IMAGE) { queue { queued backlog running oldestQueuedAt } } }',
    );
    const oldestQueuedAt = (await read(stack, first, 'queuedAt')).queuedAt;
    t.same(stats.queue, { queued: 3, backlog: 1, running: 0, oldestQueuedAt });
    const image = await until(async () => {
      const { converterClasses } = await graphql(stack, '{ converterClasses { name paused ready queued backlog } }');
      return converterClasses.find(({ queued }) => queued === 3);
    });
    t.same(image, { name: 'image', paused: true, ready: false, queued: 3, backlog: 1 });
  });

  // While the store is frozen, the first worker cannot fetch its input, and so keeps the slot.
  process.kill(stack.pid('s3'), 'SIGSTOP');
  t.teardown(() => process.kill(stack.pid('s3'), 'SIGCONT'));
  await pause(stack, 'image', false);

  await t.test('no slot is free', async (t) => {
    const message = await waitsFor(second, 'NO_FREE_SLOT');
    t.match(await described(second, 'NoFreeSlot'), message);
    for (const id of [third, second]) await cancel(stack, id);
  });

  await t.test('it backs off after losing its worker', async (t) => {
    const { podName } = await until(async () => (await read(stack, first, 'attempts { podName }')).attempts[0]);
    await stack.kubectl('delete', 'pod', podName, '--wait=false');
    const message = await waitsFor(first, 'BACK_OFF');
    t.match(await described(first, 'BackOff'), message);
    t.match(await read(stack, first, 'attempts { outcome reason }'), { attempts: [{ outcome: 'LOST', reason: /./ }] });
    await cancel(stack, first);
    t.strictSame(await read(stack, first, 'waitingReason'), { waitingReason: null });
  });
}
