import { readFile } from 'node:fs/promises';

export async function metrics(t, stack) {
  await t.test('every metric that an alert or the dashboard names is served, without a token', async (t) => {
    const pages = [new URL('/metrics', stack.adminUrl), stack.metricsUrl].map(async (url) => (await fetch(url)).text());
    const served = (await Promise.all(pages)).join('\n');
    for (const file of ['alerts.yaml', 'dashboard.json']) {
      const text = await readFile(new URL(`../../../charts/remold/files/${file}`, import.meta.url), 'utf8');
      const names = [...new Set(text.match(/\bremold_\w+/g))];
      t.ok(names.length > 5);
      t.same(
        names.filter((name) => !new RegExp(`^${name}[{ ]`, 'm').test(served)),
        [],
        file,
      );
    }
  });
}
