/** What the pages say while a server is away. */
import { openTab } from './tab.ts';

export async function outages(t, stack, browser) {
  const { page, link, card } = await openTab(t, stack, browser, '#/conversions');
  const live = page.getByText('Live', { exact: true });

  await t.test('while the API hangs, a page is not live and says that it may be out of date', async (t) => {
    await link('Accounts').click();
    await page.clock.install();
    await link('Conversions').click();
    await live.waitFor();
    await page.getByRole('table').waitFor();
    process.kill(stack.pid('api'), 'SIGSTOP');
    try {
      while (!(await page.getByRole('alert').isVisible())) await page.clock.runFor(1000);
      t.match(await page.getByRole('alert').textContent(), 'The API does not answer. What you see may be out of date.');
      t.equal(await page.getByRole('status').textContent(), 'Not live');
    } finally {
      process.kill(stack.pid('api'), 'SIGCONT');
    }
    await live.waitFor();
  });

  await t.test('without a controller, the classes are marked as stale, and the overview says so', async (t) => {
    await link('Classes').click();
    await card('Image').getByText('Ready', { exact: true }).waitFor();
    // Frozen, it cannot give up its Lease, which has to run out.
    process.kill(stack.pid('controller'), 'SIGSTOP');
    try {
      await card('Image').getByText('Stale').waitFor();
    } finally {
      process.kill(stack.pid('controller'), 'SIGCONT');
    }
    await card('Image').getByText('Ready', { exact: true }).waitFor();
    await stack.stop('controller');
    t.match(await page.getByRole('alert').textContent(), /No controller is running.*stale/);
    t.equal(await page.getByText('Ready', { exact: true }).count(), 0);
    await link('Overview').click();
    await card('Throughput').waitFor();
    t.match(await page.getByRole('alert').textContent(), 'No controller is running');
  });

  await t.test('a page says which server is away', async (t) => {
    await stack.stop('kube-apiserver');
    await page.getByText('Whether work can start is unknown').waitFor();
    await link('Classes').click();
    t.match(await page.getByRole('alert').textContent(), 'Kubernetes is unavailable');
  });
}
