/** Changes that meet a second click, a second operator or a failure. */
import { changeClass } from '../../support/classes.ts';
import { graphql, newClient } from '../../support/client.ts';
import { openTab } from './tab.ts';

const NAME = 'Two  spaces';

export async function changes(t, stack, browser) {
  const { page, button, link, heading, card, row, dialog, visit } = await openTab(t, stack, browser, '#/classes');
  const namesake = async () => {
    const made = await graphql(stack, `mutation { createAccount(input: { name: "${NAME}", tier: PRO }) { id } }`);
    return newClient(stack, { accountId: made.createAccount.id });
  };
  const [client, other] = [await namesake(), await namesake()];
  const { accountId } = client;
  const keysOf = async (fields) =>
    (await graphql(stack, `{ account(id: "${accountId}") { apiKeys { ${fields} } } }`)).account.apiKeys;

  await t.test('a slow double-click on Pause pauses, and the overview says so', async (t) => {
    const sent = [];
    page.on('request', (request) => sent.push(request.postDataJSON()));
    const { x, y, width, height } = await button('Pause', card('Audio')).boundingBox();
    const click = () => page.mouse.click(x + width / 2, y + height / 2);
    await click();
    await card('Audio').getByText('Paused').waitFor();
    await click();
    await link('Overview').click();
    await page.getByText('Audio is paused').waitFor();
    t.equal(sent.filter((body) => body?.operationName === 'SetClassPaused').length, 1);
    await link('See the classes').click();
    await button('Resume').click();
    await card('Audio').getByText('Ready', { exact: true }).waitFor();
    await changeClass(stack, 'audio', { paused: false });
  });

  await t.test('an edit of a key leaves what was changed elsewhere meanwhile', async (t) => {
    await visit(`#/accounts/${accountId}`);
    await button('Edit').click();
    const elsewhere = '{ name: "Renamed", conversionsPerMinute: 7, scopes: ["files:write", "convert:write"] }';
    await graphql(stack, `mutation { updateApiKey(id: "${client.keyId}", input: ${elsewhere}) { id } }`);
    await dialog.getByLabel('Requests a minute').fill('456');
    await dialog.getByLabel('history:read').check();
    await dialog.getByLabel('files:write').uncheck();
    await button('Save').click();
    await dialog.waitFor({ state: 'detached' });
    t.same(await keysOf('name scopes requestsPerMinute conversionsPerMinute'), [
      { name: 'Renamed', scopes: ['convert:write', 'history:read'], requestsPerMinute: 456, conversionsPerMinute: 7 },
    ]);
  });

  await t.test('a revocation that fails after its dialog and its page have gone says so', async (t) => {
    const held = Promise.withResolvers();
    await page.route('**/graphql', (route) =>
      route.request().postDataJSON().operationName === 'RevokeApiKey' ? held.resolve(route) : route.continue(),
    );
    await button('Revoke').click();
    await button('Revoke it').click();
    await button('Close').click();
    await link('Accounts').click();
    await heading('Accounts').waitFor();
    await (await held.promise).abort();
    t.match(await page.getByRole('alert').textContent(), 'Revoke failed. The API cannot be reached.');
    await button('Dismiss').click();
    await page.unroute('**/graphql');
  });

  await t.test('accounts and keys of one name can be told apart, in the audit log too', async (t) => {
    await row(NAME).first().waitFor();
    t.equal(new Set(await row(NAME).locator('td:first-child').allTextContents()).size, 2);
    await graphql(stack, `mutation { revokeApiKey(id: "${other.keyId}") { id } }`);
    await link('Audit log').click();
    const entry = await row('api_key.revoked').first().textContent();
    t.match(entry, `${NAME}${other.accountId.slice(-5)}`);
    t.match(entry, `test ${other.secret.slice(0, 9)}…`);
  });

  await t.test('an erasure that fails behind a closed dialog says so, is marked, and can be finished', async (t) => {
    const erase = async () => {
      await button('Erase').click();
      await dialog.getByRole('textbox').fill('Two spaces');
      await button('Erase it').click();
    };
    await (await newClient(stack, { accountId })).upload();
    await visit(`#/accounts/${accountId}`);
    process.kill(stack.pid('s3'), 'SIGSTOP');
    try {
      await erase();
      await page.keyboard.press('Escape');
      t.match(await page.getByRole('alert').textContent(), 'Erase failed. The object store is unavailable');
    } finally {
      process.kill(stack.pid('s3'), 'SIGCONT');
    }
    await page.getByText('Erase it again to finish').waitFor();
    await link('Accounts').click();
    await row('Half erased').getByRole('link').click();
    await erase();
    await heading('Accounts').waitFor();
    t.same(await graphql(stack, `{ account(id: "${accountId}") { id } }`), { account: null });
  });
}
