import { readdirSync } from 'node:fs';
import { Kube, tolerate } from '../../../core/kube/client.ts';
import { buildClaimPatch } from '../../../controller/job-template.ts';
import { aResource } from '../../support/builders.ts';
import { changeClass, getJson, whilePaused } from '../../support/classes.ts';
import { newClient } from '../../support/client.ts';
import { until } from '../../support/until.ts';
import { attemptsOf, freeze, readyStandby } from '../../support/workers.ts';

export async function standbys(t, stack) {
  const client = await newClient(stack);
  const file = await client.upload();
  const used = [];
  async function nextStandby() {
    const standby = await readyStandby(stack, 'image', used);
    used.push(standby.name);
    return standby;
  }
  async function jobsOf(id) {
    await client.download(id);
    return (await attemptsOf(stack, id)).map((attempt) => attempt.jobName);
  }
  const isGone = async (name) => (await stack.kubectl('get', 'job', name, '--ignore-not-found')) === '';
  await changeClass(stack, 'image', { standby: 1 });

  await t.test("a conversion claims the waiting standby, which becomes the Conversion's and is replaced", async (t) => {
    for (const round of [1, 2]) {
      const standby = await nextStandby();
      t.equal(standby.job.metadata.ownerReferences[0].kind, 'ConverterClass');
      const id = await client.convert(file);
      t.same(await jobsOf(id), [standby.name], `round ${round}`);
      const { metadata, spec } = await getJson(stack, 'job', standby.name);
      t.has(metadata, { ownerReferences: [{ kind: 'Conversion', name: id }], labels: { 'remold.dev/conversion': id } });
      t.equal(spec.ttlSecondsAfterFinished, undefined);
    }
  });

  await t.test('a standby warms up without a warning, and leaves no file', async (t) => {
    const { pod, env } = await readyStandby(stack, 'image', used);
    t.notMatch(stack.log(`pods/${pod}`), /"level":"warn"/);
    t.match(readdirSync(env.TMPDIR, { recursive: true }).join(), /^engine-\w+$/);
  });

  await t.test('a standby that dies after it was claimed costs no attempt', async (t) => {
    const standby = await nextStandby();
    await freeze(standby);
    const id = await client.convert(file);
    await stack.kubectl(
      'wait',
      `--for=jsonpath={.status.jobName}=${standby.name}`,
      '--timeout=120s',
      `conversion/${id}`,
    );
    process.kill(standby.pid, 'SIGKILL');
    const jobs = await jobsOf(id);
    t.equal(jobs.length, 1);
    t.not(jobs[0], standby.name);
  });

  await t.test('a standby that dies idle, or goes stale, is replaced and costs no attempt', async (t) => {
    process.kill((await nextStandby()).pid, 'SIGKILL');
    const stale = await nextStandby();
    await changeClass(stack, 'image', { podLabels: { release: 'next' } });
    const fresh = await nextStandby();
    t.equal(fresh.job.spec.template.metadata.labels.release, 'next');
    t.same(await jobsOf(await client.convert(file)), [fresh.name]);
    t.ok(await until(() => isGone(stale.name)));
  });

  await t.test('of two leaders that claim one standby, one is refused', (t) =>
    whilePaused(stack, 'image', async () => {
      process.env.KUBECONFIG = stack.kubeconfig;
      const kube = new Kube();
      const { name } = await nextStandby();
      const converterClass = await kube.classes.get('image');
      const claim = (id, { resourceVersion }) =>
        kube.jobs
          .patch(
            name,
            buildClaimPatch(
              converterClass,
              { resource: aResource(), id, accountId: id, attempt: 1, sharing: { most: 2 } },
              resourceVersion,
            ),
          )
          .catch(tolerate(409));
      // A write of the Job's status refuses both.
      const winners = await until(async () => {
        const { metadata } = await kube.jobs.get(name);
        const won = (await Promise.all([claim('first', metadata), claim('second', metadata)])).filter(Boolean);
        return won.length > 0 && won;
      });
      t.equal(winners.length, 1);
      t.equal(
        (await kube.jobs.get(name)).metadata.labels['remold.dev/account'],
        winners[0].metadata.labels['remold.dev/account'],
      );
    }),
  );

  await t.test('with standby 0 the pool empties, and a conversion gets a new Job', async (t) => {
    const { name } = await nextStandby();
    await changeClass(stack, 'image', { standby: 0 });
    await until(() => isGone(name));
    const id = await client.convert(file);
    t.same(await jobsOf(id), [`${id}-1`]);
  });
}
