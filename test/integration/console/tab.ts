import { signIn } from '../../support/browser.ts';

export function partsOf(page) {
  return {
    button: (name, scope = page) => scope.getByRole('button', { name, exact: true }),
    link: (name) => page.getByRole('link', { name, exact: true }),
    heading: (name) => page.getByRole('heading', { name }),
    card: (name) => page.getByRole('region', { name, exact: true }),
    row: (hasText) => page.getByRole('row').filter({ hasText }),
    dialog: page.getByRole('dialog'),
  };
}

/** A tab that is signed in, and closes with the test. */
export async function openTab(t, stack, browser, address) {
  const page = await browser.open(address);
  t.teardown(() => page.close());
  await signIn(page, stack.adminToken);
  await page.getByRole('navigation', { name: 'Sections' }).waitFor();
  return {
    page,
    ...partsOf(page),
    visit: (hash) => page.evaluate((to) => void (location.hash = to), hash),
    /** The names in the list of conversions, once it is there. */
    listed: async () => {
      await page.getByRole('columnheader', { name: 'Waited' }).waitFor();
      return page.locator('tbody td:first-child').allTextContents();
    },
  };
}
