import { changeClass } from '../../support/classes.ts';
import { newV2Client } from '../../support/client.ts';
import { until } from '../../support/until.ts';
import { openTab } from './tab.ts';

export async function pipelines(t, stack, browser) {
  const client = await newV2Client(stack);
  const file = await client.upload();
  const steps = [
    { name: 'master', inputs: [{ file: file.id }], target_format: 'jpg' },
    { name: 'small', inputs: [{ step: 'master' }], target_format: 'webp' },
    { name: 'both', inputs: [{ step: 'master' }, { step: 'small' }], target_format: 'zip' },
    { name: 'repacked', inputs: [{ step: 'both' }], target_format: '7z' },
  ];
  await changeClass(stack, 'archive', { paused: true });
  t.teardown(() => changeClass(stack, 'archive', { paused: false }));
  const { status, body } = await client.send('POST', '/pipelines', { reference: 'order 17', steps });
  t.equal(status, 202);
  const { page, button, link, heading, card } = await openTab(t, stack, browser, '#/pipelines');
  const boxes = card('Steps').locator('.step');
  const reach = (...statuses) =>
    until(async () => String(await boxes.locator('.badge').allTextContents()) === String(statuses), { what: statuses });

  await t.test('each step stands to the right of those that it needs, with a line from each', async (t) => {
    await link(body.id).click();
    await reach('Completed', 'Completed', 'Queued', 'Waiting');
    const places = await Promise.all((await boxes.all()).map((box) => box.boundingBox()));
    t.ok(places.slice(1).every(({ x }, at) => x > places[at].x + places[at].width));
    const lines = await Promise.all((await card('Steps').locator('path').all()).map((line) => line.boundingBox()));
    t.equal(lines.length, 4);
    t.equal(
      lines.filter(({ y, height }) => y + height > places[1].y + places[1].height).length,
      1,
      'the line that passes a step goes around it',
    );
  });

  await t.test('a step leads to its conversion with all its inputs, and that leads back', async (t) => {
    await boxes.nth(2).click();
    await heading('Timeline').waitFor();
    t.match(await card('Details').textContent(), /Inputs.*photo\.jpg.*photo\.webp/);
    await link(body.id).click();
    await heading('order 17').waitFor();
  });

  await t.test('a pipeline is found by its id, and cancelled', async (t) => {
    await link('Conversions').click();
    await page.getByRole('searchbox').fill(body.id.toUpperCase());
    await page.keyboard.press('Enter');
    await button('Cancel').click();
    await button('Cancel it').click();
    await reach('Completed', 'Completed', 'Cancelled', 'Skipped');
    t.equal((await client.send('GET', `/pipelines/${body.id}`)).body.status, 'cancelled');
  });
}
