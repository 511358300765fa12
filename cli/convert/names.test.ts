import { join } from 'node:path';
import * as fc from 'fast-check';
import t from 'tap';
import { chooseNames, fold } from './names.ts';

const part = fc.constantFrom('a', 'A', 'é', 'e\u0301', 'png', 'PNG', 'webp', '2', 'converted');
const name = fc.array(part, { minLength: 1, maxLength: 4 }).map((parts) => parts.join('.'));
const folder = fc.constantFrom('/x', '/X', '/y');
const claims = fc.array(fc.record({ id: fc.tuple(folder, name).map((parts) => join(...parts)), folder }), {
  maxLength: 30,
});

t.test('every input gets a name that no other output and no input has', async (t) => {
  const property = fc.property(claims, (inputs) => {
    const ids = new Set(inputs.map(({ id }) => fold(id)));
    const names = chooseNames(inputs, 'webp', (path) => ids.has(fold(path)));
    const paths = new Set([...names].map(([claim, chosen]) => fold(join(claim.folder, chosen))));
    return paths.size === inputs.length && paths.isDisjointFrom(ids);
  });
  await t.resolves(fc.assert(property, { seed: 1, numRuns: 300 }));
});
