/** From a figure to what it counted, and on through filters, searches and pages. */
import { newClient } from '../../support/client.ts';
import { pastConversion } from '../../support/history.ts';
import { until } from '../../support/until.ts';
import { connect } from '../admin/calls.ts';
import { openTab } from './tab.ts';

const HOUR = 3_600_000;

export async function lists(t, stack, browser) {
  const database = connect(t, stack);
  const { accountId } = await newClient(stack);
  const now = Math.floor(Date.now() / HOUR) * HOUR;
  let number = 0;
  const past = (name, status, queued, finished, more) => {
    const record = pastConversion(++number, { end: now, gapMs: 0 });
    const [queuedAt, finishedAt] = [queued, finished].map((hours) => new Date(now - hours * HOUR));
    const error = status === 'failed' ? { code: 'timeout', message: 'It ran too long.' } : undefined;
    const own = { accountId, workerType: 'video', input: { ...record.input, name }, bulkId: undefined };
    return { ...record, ...own, status, error, queuedAt, startedAt: queuedAt, finishedAt, ...more };
  };
  const times = { startedAt: new Date(now - 4 * HOUR), finishedAt: new Date(now - 3 * HOUR) };
  const lost = { number: 1, jobName: 'job', pod: { name: 'pod' }, ...times, outcome: 'lost', reason: 'Evicted.' };
  const records = [
    past('slow', 'completed', 60, 2.8),
    past('timed out', 'failed', 50, 2.9, { requestId: 'Edge-7', attempts: [lost] }),
    past('cancelled', 'cancelled', 3, 2.7),
    past('finished later', 'completed', 2.9, 1),
    past('finished earlier', 'failed', 6, 5),
    past('too old', 'failed', 61, 60),
    ...Array.from({ length: 120 }, (_, at) => past(`song ${at}`, 'completed', 100, 99, { workerType: 'audio' })),
  ];
  await database.conversions.insertMany(records);
  const { page, link, heading, card, visit, listed } = await openTab(t, stack, browser, '#/accounts');
  await page.clock.setFixedTime(now + 60_000);
  await visit('#/?workerType=VIDEO');
  const lists = (...names) => until(async () => String(await listed()) === String(names), { what: names });

  await t.test('a tile, a bar and a code lead to the very conversions that they counted', async (t) => {
    const follow = async (locator) => {
      await locator.click();
      const names = await listed();
      await page.goBack();
      return names;
    };
    t.same(await follow(page.getByRole('link', { name: /^Completed 2/ })), ['finished later', 'slow']);
    t.same(await follow(page.getByRole('link', { name: /^Failed 2/ })), ['timed out', 'finished earlier']);
    t.same(await follow(link('Timeout')), ['timed out', 'finished earlier']);
    // Of 48 half hours, the one that began three hours before the last.
    const bar = (chart) => card(chart).locator('.column').nth(41);
    t.same(await follow(bar('Throughput')), ['slow', 'timed out']);
    t.same(await follow(bar('Failures')), ['timed out']);
  });

  await t.test("an account's chart counts its days, and a bar leads to that day", async (t) => {
    await visit(`#/accounts/${accountId}`);
    const chart = card('Conversions by UTC day');
    const dayOf = (time) => Math.floor(time / (24 * HOUR));
    const bar = chart.locator('.column').nth(29 - dayOf(Date.now()) + dayOf(now - 99 * HOUR));
    await bar.hover();
    await chart.getByText('Completed 120').waitFor();
    await bar.click();
    t.equal((await listed()).filter((name) => name.startsWith('song')).length, 50);
  });

  await t.test('each later page has a way back', async (t) => {
    const songs = (from, to) => Array.from({ length: to - from }, (_, at) => `song ${from + at}`);
    for (const [label, from, to] of [
      ['Older', 50, 100],
      ['Older', 100, 120],
      ['Newer', 50, 100],
      ['Newer', 0, 50],
    ]) {
      await link(label).first().click();
      await lists(...songs(from, to));
    }
    t.equal(await link('Newer').count(), 0);
  });

  await t.test('after a link or Back, the fields show the filter in force', async (t) => {
    const shows = (field, value) => until(async () => (await field.inputValue()) === value, { what: `"${value}"` });
    const from = page.getByLabel('from');
    await link('Conversions').click();
    for (const time of ['2020-01-02T03:04', '2021-01-02T03:04']) {
      await from.fill(time);
      await page.waitForURL(new RegExp(time.slice(0, 10)));
    }
    await page.goBack();
    await shows(from, '2020-01-02T03:04');
    await page.getByRole('searchbox').fill('never sent');
    await link('Conversions').click();
    await shows(from, '');
    await shows(page.getByRole('searchbox'), '');

    await link('Accounts').click();
    const search = page.getByLabel('Name or id');
    await search.fill('nobody');
    await search.press('Enter');
    await page.getByText('No account matches').waitFor();
    await page.goBack();
    await page.getByRole('table').waitFor();
    t.equal(await search.inputValue(), '');
  });

  await t.test('an id is found in capitals and between spaces, and so is a request id', async (t) => {
    const search = async (section, text) => {
      await visit(`#/${section}`);
      await page.getByRole('searchbox').fill(text);
      await page.keyboard.press('Enter');
    };
    await search('conversions?status=QUEUED', ' Edge-7 ');
    await lists('timed out');
    await search('conversions', records[0].requestId.toUpperCase());
    await lists('slow');
    await search('conversions', `  ${records[1]._id.toUpperCase()} `);
    await heading('timed out').waitFor();
    t.match(await card('Timeline').textContent(), 'No log. Its worker went away', 'an attempt without a log says why');
    await search('accounts', ` ${accountId.toUpperCase()} `);
    await until(async () => (await page.locator('tbody tr').count()) === 1);
    t.equal(await page.locator('tbody a').getAttribute('href'), `#/accounts/${accountId}`);
  });
}
