import { listCostsAt } from '../../support/list-costs.ts';

/** `make bench` does the same with 100,000 records. */
export async function listCosts(t, stack) {
  const [few, many] = await listCostsAt(stack, [1000, 10_000]);
  t.same(many, few, 'each list reads as much among ten times the records');
  for (const [name, { keys, items }] of Object.entries(many)) {
    t.equal(items, name.endsWith('none has') ? 0 : 40, `${name} gives two pages`);
    t.ok(keys <= 100, `${name} reads ${keys} keys`);
  }
}
