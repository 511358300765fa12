/** Headless Chromium on a stack's console and its /docs. */
import { chromium } from 'playwright-core';
import { findProgram, installCommand } from '../../cli/stack/packages.ts';

/** `faults` collects what no page may do: throw, break its policy, open an alert, or call another origin. */
export async function openBrowser(t, stack) {
  const executablePath = findProgram('chromium');
  if (!executablePath) throw new Error(`Chromium is missing: ${installCommand(['chromium'])}`);
  const browser = await chromium.launch({ executablePath, handleSIGINT: false, handleSIGTERM: false });
  t.teardown(() => browser.close());
  const faults = [];

  async function newTab(url, origins, options) {
    const page = await browser.newPage({ locale: 'en-GB', timezoneId: 'UTC', ...options });
    page.setDefaultTimeout(120_000);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()));
    page.on('request', (request) => !origins.includes(new URL(request.url()).origin) && faults.push(request.url()));
    page.on('dialog', (dialog) => {
      faults.push(`a dialog: ${dialog.message()}`);
      return dialog.dismiss();
    });
    await page.goto(url);
    return page;
  }
  const [admin, api] = [stack.adminUrl, stack.url].map((url) => new URL(url).origin);
  return {
    faults,
    /** A tab of its own, which is not signed in. */
    open: (address = '', options = {}) => newTab(`${admin}/${address}`, [admin], options),
    openDocs: () => newTab(`${api}/docs`, [api, stack.s3.endpoint]),
  };
}

export async function signIn(page, token) {
  await page.getByLabel('Admin token').fill(token);
  await page.keyboard.press('Enter');
}
