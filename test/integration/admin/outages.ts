import { newClient } from '../../support/client.ts';
import { until } from '../../support/until.ts';
import { ask, auditOf, cancel, pause, subscribe } from './calls.ts';

const PAUSE = 'mutation { setClassPaused(name: "video", paused: true) { paused } }';

export async function outages(t, stack) {
  const client = await newClient(stack);
  await pause(stack, 'image');
  const id = await client.convert(await client.upload());
  const changes = () => subscribe(t, stack, 'subscription { conversionChanged { id } }');

  await t.test('without MongoDB the answer says so, and nothing changes unaudited', async (t) => {
    const watching = await changes();
    await stack.stop('mongod');
    const answers = await Promise.all([
      ask(stack, '{ conversions { nodes { id } } }'),
      cancel(stack, id),
      ask(stack, PAUSE),
    ]);
    for (const answer of answers) t.match(answer, { code: 'UNAVAILABLE', message: 'The database is unavailable' });
    const { converterClasses } = (await ask(stack, '{ converterClasses { name paused } }')).data;
    t.same(
      converterClasses.find(({ name }) => name === 'video'),
      { name: 'video', paused: false },
    );
    // The driver bridges a short outage by itself, and then no change is missed.
    await until(() => stack.log('api').includes('the change stream broke'));
    await stack.start('mongod');
    await watching.ended;
    t.has(
      watching.results.at(-1),
      { errors: [{ extensions: { code: 'UNAVAILABLE' } }] },
      'a subscriber hears of the gap',
    );
  });

  await t.test("without Kubernetes, MongoDB's part still answers", async (t) => {
    await stack.stop('kube-apiserver');
    const answer = await ask(stack, `{ converterClasses { name } conversion(id: "${id}") { status } }`);
    t.match(answer, { code: 'UNAVAILABLE', message: 'Kubernetes is unavailable' });
    t.strictSame(answer.data, { converterClasses: null, conversion: { status: 'QUEUED' } });
    t.equal((await ask(stack, PAUSE)).code, 'UNAVAILABLE');
    t.same((await cancel(stack, id)).data, { cancelConversion: { status: 'CANCELLED' } });
    t.same(
      (await auditOf(stack)).filter(({ subject }) => subject === 'video'),
      [],
    );
  });

  await t.test('an API that drains ends its subscriptions, saying so', async (t) => {
    const watching = await changes();
    await Promise.all([stack.stop('api'), watching.ended]);
    t.has(watching.results.at(-1), { errors: [{ extensions: { code: 'UNAVAILABLE' } }] });
  });
}
