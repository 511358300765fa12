import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import t from 'tap';
import { outputName } from '../catalog/formats.ts';
import { uploadKey } from './files.ts';

const keyOf = (name) => uploadKey({ _id: 'fil-1', accountId: 'acc-1', name }, new Date('2027-03-04T23:59:59Z'));

t.equal(keyOf('Résumé (2).pdf'), 'acc-1/2027/03/04/fil-1-Résumé (2).pdf', 'an ordinary name stays readable in the key');
t.equal(keyOf('../a\\b\n.png'), 'acc-1/2027/03/04/fil-1-.._a_b_.png', 'slashes and control characters are replaced');

t.test('any name gives a key that a store can hold, in the folder of its day', async () => {
  const anyUnit = fc.nat(0xffff).map((code) => String.fromCharCode(code));
  const names = fc.oneof(
    ...['binary', 'grapheme', anyUnit].map((unit) => fc.string({ unit, maxLength: 255, size: 'max' })),
  );
  const property = fc.property(names, (name) => {
    const parts = keyOf(name).split('/');
    assert.equal(parts.length, 5);
    assert.ok(parts[4].isWellFormed() && Buffer.byteLength(parts[4]) < 220);
    assert.doesNotMatch(parts[4], /[\p{Cc}\\]/u);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

for (const [original, target, expected] of [
  ['photo.JPEG', 'webp', 'photo.webp'],
  ['site.tar.gz', 'zip', 'site.zip'],
  ['report v1.2', 'pdf', 'report v1.2.pdf'],
  ['.png', 'jpg', 'output.jpg'],
]) {
  t.equal(outputName(original, target), expected, `the output of ${original} is named ${expected}`);
}
