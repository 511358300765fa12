/** /docs as a newcomer uses it: each body is sent as it is offered, with only ids and addresses filled in. */
import { readFile } from 'node:fs/promises';
import sharp from 'sharp';
import { newV2Client, png } from '../../support/client.ts';
import { serve } from '../../support/source.ts';

export async function docs(t, stack, browser) {
  const client = await newV2Client(stack);
  const bytes = await png();
  const own = await serve(t, {
    '/photo.png': (response) => response.end(bytes),
    '/events': (response) => response.end(),
  });
  const [file, slot] = [await client.upload(), await client.stage(bytes)];
  const blanks = { FILE_ID: file.id, STORAGE_KEY: slot.storage_key, 'https://example.com': own };

  const page = await browser.openDocs();
  t.teardown(() => page.close());
  async function authorize() {
    await page.getByRole('button', { name: 'Authorize' }).click();
    const form = page.locator('.auth-container').filter({ hasText: 'Bearer' }).first();
    await form.getByRole('textbox').fill(client.secret);
    await form.getByRole('textbox').press('Enter');
    await form.getByRole('button', { name: 'Close' }).click();
  }

  /** Gives the status, the answer's text and the operation's part of the page. */
  async function tryOut(operation, { id, upload } = {}) {
    // The page is slow with several open.
    for (const open of await page.locator('.opblock.is-open .opblock-summary-control').all()) await open.click();
    const block = page.locator(`.opblock[id$="-${operation}"]`);
    await block.locator('.opblock-summary-control').click();
    await block.getByRole('button', { name: 'Try it out' }).click();
    if (id) await block.getByPlaceholder('id', { exact: true }).fill(id);
    if (upload) await block.locator('input[type=file]').first().setInputFiles(upload);
    for (const body of await block.locator('textarea.body-param__text').all()) {
      const offered = await body.inputValue();
      await body.fill(Object.entries(blanks).reduce((text, blank) => text.replaceAll(...blank), offered));
    }
    await block.getByRole('button', { name: 'Execute' }).click();
    const answer = block.locator('.live-responses-table .response');
    const status = Number.parseInt(await answer.locator('.response-col_status').textContent());
    return { status, text: await answer.locator('.response-col_description').textContent(), answer };
  }
  const idIn = ({ text }) => /"id": "([^"]+)"/.exec(text)[1];
  async function download({ answer }) {
    const [saved] = await Promise.all([page.waitForEvent('download'), answer.getByText('Download file').click()]);
    return (await sharp(await readFile(await saved.path())).metadata()).format;
  }

  await authorize();
  await t.test('the formats are shown without highlighting, which would freeze the tab', async (t) => {
    const { status, text, answer } = await tryOut('listFormats');
    t.same([status, text.includes('image/png'), await answer.locator('pre code span').count()], [200, true, 0]);
  });

  await t.test('the bodies are accepted, and an output downloads from the store', async (t) => {
    t.match(await tryOut('presignUpload'), { status: 200 });
    t.match(await tryOut('finalizeFile', { id: slot.file_id }), { status: 201 });
    t.match(await tryOut('importFile'), { status: 201 });
    t.match(await tryOut('createBulk'), { status: 202 });
    t.match(await tryOut('createPipeline'), { status: 202 });
    const webhook = await tryOut('createWebhook');
    t.match(await tryOut('updateWebhook', { id: idIn(webhook) }), { status: 200 });
    const id = idIn(await tryOut('createConversion'));
    await client.settled(id);
    t.equal(await download(await tryOut('getOutput', { id })), 'webp');
  });

  await t.test('the one call converts a chosen file', async (t) => {
    const upload = { name: 'photo.png', mimeType: 'image/png', buffer: bytes };
    t.equal(await download(await tryOut('convert', { upload })), 'webp');
  });
}
