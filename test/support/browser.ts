/** Headless Chromium on a stack's console. */
import { chromium } from 'playwright-core';
import { findProgram, installCommand } from '../../cli/stack/packages.ts';

/** `faults` collects what no page may do: throw, break its policy, open an alert, or call another origin. */
export async function openBrowser(t, stack) {
  const executablePath = findProgram('chromium');
  if (!executablePath) throw new Error(`Chromium is missing: ${installCommand(['chromium'])}`);
  const browser = await chromium.launch({ executablePath, handleSIGINT: false, handleSIGTERM: false });
  t.teardown(() => browser.close());
  const { origin } = new URL(stack.adminUrl);
  const faults = [];

  /** A tab of its own, which is not signed in. */
  async function open(address = '', options = {}) {
    const page = await browser.newPage({ baseURL: origin, locale: 'en-GB', timezoneId: 'UTC', ...options });
    page.setDefaultTimeout(120_000);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()));
    page.on('request', (request) => new URL(request.url()).origin !== origin && faults.push(request.url()));
    page.on('dialog', (dialog) => {
      faults.push(`a dialog: ${dialog.message()}`);
      return dialog.dismiss();
    });
    await page.goto(`/${address}`);
    return page;
  }
  return { open, faults };
}

export async function signIn(page, token) {
  await page.getByLabel('Admin token').fill(token);
  await page.keyboard.press('Enter');
}
