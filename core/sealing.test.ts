import { randomBytes } from 'node:crypto';
import t from 'tap';
import { Keyring } from './sealing.ts';

const [first, second] = ['one', 'two'].map((id) => `${id}:${randomBytes(32).toString('base64')}`);
const secrets = { password: 'pässword 🙂' };

t.test('what is sealed opens only for its owner, and unchanged', async (t) => {
  const keyring = new Keyring(first);
  const sealed = keyring.seal(secrets, 'cnv-1');
  t.same(keyring.open(sealed, 'cnv-1'), secrets);
  t.notMatch(Buffer.from(sealed.value, 'base64').toString(), 'ssword');
  t.not(keyring.seal(secrets, 'cnv-1').value, sealed.value);
  t.equal(keyring.open(sealed, 'cnv-2'), undefined);
  t.equal(keyring.open({ ...sealed, value: `AAAA${sealed.value.slice(4)}` }, 'cnv-1'), undefined);
});

t.test('an old key opens and matches for as long as it is listed', async (t) => {
  const [before, during, after] = [first, `${second},${first}`, second].map((keys) => new Keyring(keys));
  const [sealed, fingerprint] = [before.seal(secrets, 'cnv-1'), before.fingerprint('request')];
  t.same(during.open(sealed, 'cnv-1'), secrets);
  t.same([during.matches('request', fingerprint), during.matches('other', fingerprint)], [true, false]);
  t.same(after.open(during.seal(secrets, 'cnv-1'), 'cnv-1'), secrets);
  t.strictSame([after.open(sealed, 'cnv-1'), after.matches('request', fingerprint)], [undefined, false]);
});
