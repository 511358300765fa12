/** An operator's first hour. It begins on an empty installation, and never reloads its tab. */
import { signIn } from '../../support/browser.ts';
import { changeClass } from '../../support/classes.ts';
import { clientFor, graphql, newClient, png, put } from '../../support/client.ts';
import { partsOf } from './tab.ts';

const MARKUP = '<img src=x onerror=alert(1)>.png';

export async function tour(t, stack, browser) {
  const client = await newClient(stack);
  const page = await browser.open('#/conversions');
  t.teardown(() => page.close());
  let loads = 0;
  page.on('load', () => loads++);
  const { button, link, heading, dialog, card } = partsOf(page);
  const imageClass = card('Image');

  await t.test('a wrong token is refused, and the right one leads to the address that was opened', async (t) => {
    for (const token of ['пароль', 'not-the-token']) {
      await signIn(page, token);
      t.match(await page.getByRole('alert').textContent(), 'Wrong token');
    }
    await signIn(page, stack.adminToken);
    await page.getByText('No conversions yet').waitFor();
    t.notMatch(page.url(), stack.adminToken);
  });

  await t.test('a conversion is seen to wait and finish without a reload, and its name stays text', async (t) => {
    await link('Classes').click();
    await button('Pause', imageClass).click();
    await imageClass.getByText('Paused').waitFor();
    await link('Conversions').click();
    await page.getByText('Live', { exact: true }).waitFor();
    // With the page's timers all but stopped, only the subscription can bring the news.
    await page.evaluate(() => {
      const real = setTimeout;
      globalThis.setTimeout = (run, delay) => (delay > 10_000 ? 0 : real(run, delay));
    });

    await client.convert(await client.upload(undefined, 'image/png', MARKUP));
    const row = page.getByRole('row').filter({ hasText: MARKUP });
    await row.getByText('Paused').waitFor();
    await changeClass(stack, 'image', { paused: false });
    await row.getByText('Completed').waitFor();
    await link(MARKUP).click();
    await heading('Attempt 1: completed').waitFor();
    t.equal(await page.locator('h1').textContent(), MARKUP);
    t.equal(await page.locator('main img').count(), 0);
    t.equal(loads, 0);
  });

  await t.test('a failure is two clicks from the overview, and its retry completes', async (t) => {
    // The stored bytes are swapped, and put right before the retry.
    const bytes = await png();
    const { file_id, storage_key, upload_url } = await client.stage(bytes);
    await client.send('POST', `/files/${file_id}/finalize`, { storage_key, declared_mime: 'image/png' });
    await put(upload_url, await png());
    const { id, error_message } = await client.settled(await client.convert({ id: file_id }));
    await put(upload_url, bytes);

    await link('Overview').click();
    await link('Input changed').click();
    await link('photo.png').click();
    await page.getByText(error_message).first().waitFor();
    await button('Retry').click();
    await link(id).waitFor();
    await heading(/^Completed after/).waitFor();
    const retry = page.url().split('/').at(-1);
    t.equal((await client.snapshot(retry)).status, 'completed');
    await link(id).click();
    await heading('Retried').waitFor();
    t.equal(await link(retry).getAttribute('href'), `#/conversions/${retry}`);
  });

  await t.test('a conversion is found by its id and cancelled, by keyboard', async (t) => {
    await changeClass(stack, 'image', { paused: true });
    const id = await client.convert(await client.upload());
    await link('Conversions').press('Enter');
    await page.getByRole('searchbox').waitFor();
    await page.keyboard.type(`/${id}\n`);
    await button('Cancel').press('Enter');
    await dialog.waitFor();
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await heading(/^Cancelled after/).waitFor();
    t.equal((await client.snapshot(id)).status, 'cancelled');
    await changeClass(stack, 'image', { paused: false });
  });

  await t.test('a key is minted, shown once, changed and revoked, and its account erased', async (t) => {
    await link('Accounts').click();
    await button('New account').click();
    await dialog.getByLabel('Name').fill('Shop');
    await button('Create').click();
    await button('New key').click();
    await dialog.getByLabel('Name').fill('Checkout');
    await dialog.getByLabel('Requests a minute').fill('123');
    await button('Create').click();
    const secret = await page.getByLabel('Secret').inputValue();
    const formats = () => clientFor(stack.url, secret).send('GET', '/formats');
    t.equal((await formats()).status, 200);
    await page.getByRole('cell', { name: '123', exact: true, includeHidden: true }).waitFor();
    await button('Done').click();
    await dialog.waitFor({ state: 'detached' });
    t.notMatch(await page.content(), secret);

    await button('Edit').click();
    await dialog.getByLabel('Requests a minute').fill('456');
    await button('Save').click();
    await page.getByRole('cell', { name: '456', exact: true }).waitFor();
    await button('Revoke').click();
    await button('Revoke it').click();
    await page.getByText('Revoked').waitFor();
    t.equal((await formats()).status, 401);

    await button('Erase').click();
    await dialog.getByRole('textbox').fill('Shoe');
    await button('Erase it').click();
    t.match(await dialog.getByRole('alert').textContent(), 'not the name');
    await dialog.getByRole('textbox').fill('Shop');
    await button('Erase it').click();
    await heading('Accounts').waitFor();
    t.same(await graphql(stack, '{ accounts(search: "Shop") { nodes { id } } }'), { accounts: { nodes: [] } });
    await link('Audit log').click();
    await page.getByText('account.erased').waitFor();
  });

  await t.test('a filtered list can be shared with a reader, who can change nothing', async (t) => {
    await link('Conversions').click();
    await page.getByLabel('Status').selectOption('FAILED');
    await page.waitForURL(/FAILED/);
    const reader = await browser.open(new URL(page.url()).hash, { colorScheme: 'dark' });
    t.teardown(() => reader.close());
    await signIn(reader, stack.adminReadToken);
    await reader.getByText('Read-only').waitFor();
    await reader.getByRole('table').waitFor();
    t.same(await reader.locator('tbody .badge').allTextContents(), ['Failed']);
    await reader.getByRole('link', { name: 'photo.png' }).click();
    t.ok(await button('Retry', reader).isDisabled());

    const background = () => reader.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const dark = await background();
    await reader.getByLabel('Theme').selectOption('light');
    t.not(await background(), dark);
    await button('Sign out', reader).click();
    await reader.getByLabel('Admin token').waitFor();
    t.equal(await reader.evaluate(() => sessionStorage.length), 0);
  });
}
