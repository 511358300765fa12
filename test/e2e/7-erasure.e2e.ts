import t from 'tap';
import { admin, newClient, transfer } from './client.ts';
import { holdConversion } from './held-conversion.ts';
import { eventually, list, PATIENCE } from './installation.ts';
import { assertOutput, SAMPLES } from './samples.ts';

t.setTimeout(PATIENCE.timeout);
const [client, neighbour] = [await newClient(), await newClient()];
const convert = async (user) => user.create(await user.upload(await SAMPLES.image.input()), SAMPLES.image.target);

t.test("erasing an account ends its running Job and removes all that it had, and no other's", PATIENCE, async (t) => {
  const id = client.accountId;
  const resources = () => list('conversions,jobs', `--selector=remold.dev/account=${id}`);
  const [done, kept] = await Promise.all([convert(client), convert(neighbour)]);
  const { output } = await client.finished(done);
  await assertOutput(t, 'image', await transfer(output.download_url));
  const { pod } = await holdConversion(client);
  t.same(new Set((await resources()).map(({ kind }) => kind)), new Set(['Conversion', 'Job']));

  await admin('mutation ($id: ID!) { result: eraseAccount(id: $id) { id } }', { id });

  await t.rejects(transfer(output.download_url), /NoSuchKey/, 'an address from before leads to nothing');
  t.equal(await admin('query ($id: ID!) { result: account(id: $id) { id } }', { id }), null);
  t.same(await admin('query ($id: ID) { result: conversions(accountId: $id) { nodes { id } } }', { id }), {
    nodes: [],
  });
  await t.rejects(client.status(done), { status: 401 });
  t.ok(await eventually(async () => (await resources()).length === 0), 'no Conversion or Job is left');
  const isGone = async () => (await list('pods')).every(({ metadata }) => metadata.uid !== pod.metadata.uid);
  t.ok(await eventually(isGone), 'nor the pod that held its film');
  await assertOutput(t, 'image', await neighbour.download(kept));
});
