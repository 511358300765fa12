/** What a conversion found and what followed it, and what an operator's own class converts. */
import { newV2Client } from '../../support/client.ts';
import { addWebhook, startReceiver } from '../../support/receiver.ts';
import { until } from '../../support/until.ts';
import { connect } from '../admin/calls.ts';
import { openTab } from './tab.ts';

const MEMOS = {
  apiVersion: 'remold.dev/v1alpha1',
  kind: 'ConverterClass',
  metadata: { name: 'memos' },
  spec: {
    image: 'memos',
    formats: [{ name: 'memo', mime: 'text/x-memo', extensions: ['mem'], text: true }],
    converts: [{ from: ['memo'], to: ['txt', 'md'], command: ['cat', '{input}'], stdout: true }],
  },
};

export async function results(t, stack, browser) {
  await stack.kubectl('apply', '-f', '-', MEMOS);
  const client = await newV2Client(stack);
  let answer = 410;
  const [hooks, bucket] = [await startReceiver(t, () => answer), await startReceiver(t, () => 403)];
  await addWebhook(client, hooks.url);
  const file = await client.upload(undefined, 'image/png', 'exported.png');
  const id = await client.convert(file, { options: { width: 32 }, export: { url: bucket.url } });
  const { page, button, link, card, row, visit } = await openTab(t, stack, browser, '#/exports');

  await t.test('a failed export is listed with its reason, and leads to the facts of its files', async (t) => {
    t.match(await row('exported.png').textContent(), /Completed.*Failed.*403/);
    await link('exported.png').click();
    t.match(await card('Details').textContent(), /64 × 48 pixels.*32 × 24 pixels.*ExportFailed/);
  });

  await t.test('a warning shows in the list, and in full on its page', async (t) => {
    const warnings = [{ code: 'content_omitted', message: 'Two <b>frames</b> were left out.' }];
    await connect(t, stack).conversions.updateOne({ _id: id }, { $set: { 'findings.warnings': warnings } });
    await link('Conversions').click();
    await row('1 warning').getByRole('link', { name: 'exported.png' }).click();
    t.equal(await page.getByRole('note').textContent(), 'content_omitted Two <b>frames</b> were left out.');
  });

  await t.test('a failed delivery is found from its account, and sent again', async (t) => {
    await hooks.received(1);
    await visit(`#/accounts/${client.accountId}`);
    await link('Its deliveries').click();
    t.match(await row('Failed').textContent(), new RegExp(`conversion.completed${id}.*410`));
    answer = 204;
    await button('Send again').click();
    await row('Done').waitFor();
    t.equal(hooks.calls.length, 2);
  });

  await t.test("an operator's own class shows its pairs, and a built-in one does on request", async (t) => {
    await until(async () => (await client.send('GET', '/formats')).body.formats['text/x-memo']);
    await link('Classes').click();
    await card('Memos').getByText('2 pairs of your own').waitFor();
    t.match(await card('Memos').getByRole('listitem').innerText(), /^memo → (txt md|md txt)$/);
    await card('Archive')
      .getByText(/^\d+ pairs/)
      .click();
    t.match((await card('Archive').getByRole('listitem').allInnerTexts()).join('\n'), /zip.* → .*7z/);
  });
}
