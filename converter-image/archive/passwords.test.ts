import { mkdtempSync } from 'node:fs';
import t from 'tap';
import { planConversion } from '../../core/catalog/plan.ts';
import { contentsOf, folderWith, pack, snapshot, tool } from '../../test/support/archive-tools.ts';
import { useEngine } from '../../test/support/engine.ts';
import { startEngine } from './index.ts';
import { SEVEN_ZIP } from './seven-zip.ts';

const { convert } = await useEngine(t, startEngine);
const files = { 'plans/secret.txt': 'the plans', empty: '' };
const folder = await folderWith(t, files);

function open(archive, password) {
  const target = mkdtempSync(`${archive}-`);
  if (archive.endsWith('zip')) tool('bsdtar', ['-x', '--passphrase', password, '-f', archive, '-C', target]);
  else tool(SEVEN_ZIP, ['x', `-p${password}`, `-o${target}`, archive]);
  return snapshot(target);
}

t.test('password encrypts a zip with AES-256', async (t) => {
  for (const password of [' -p "quoted" $x\\ ', 'x'.repeat(99)]) {
    const output = await convert(pack(folder, 'tar'), 'tar', 'zip', { options: { password } });
    t.match(tool(SEVEN_ZIP, ['l', '-slt', output]).toString(), 'AES-256');
    t.strictSame(open(output, password), files);
    t.throws(() => open(output, password.slice(0, -1)));
  }
});

t.test('password encrypts a 7z, names included', async (t) => {
  const password = '-пароль 🔑 ';
  const output = await convert(pack(folder, 'tar'), 'tar', '7z', { options: { password } });
  t.match(tool(SEVEN_ZIP, ['l', '-slt', `-p${password}`, output]).toString(), '7zAES');
  t.strictSame(open(output, password), files);
  t.throws(() => tool(SEVEN_ZIP, ['l', '-pwrong', output]));
});

t.test('a password that zip cannot hold is refused at create', async (t) => {
  for (const password of ['pässword', 'x'.repeat(100)]) {
    const wish = { sourceMime: 'application/zip', options: { password } };
    t.throws(() => planConversion({ ...wish, target: 'zip' }), { code: 'invalid_value' });
    t.equal(planConversion({ ...wish, target: '7z' }).secrets.password, password);
  }
});

t.test('an encrypted input opens with its password only, which is never logged', async (t) => {
  const kinds = [
    ['zip', '-mem=ZipCrypto'],
    ['zip', '-mem=AES256'],
    ['7z', '-mhe=off'],
    ['7z', '-mhe=on'],
  ];
  const logged = [];
  const using = (input_password) => ({ options: { input_password }, log: (text) => logged.push(text) });
  for (const [source, method] of kinds) {
    const input = pack(folder, source, '-p-sesame right', method);
    await t.rejects(convert(input, source, 'tar'), { code: 'password_required', message: /Give its password/ });
    await t.rejects(convert(input, source, 'tar', using('sesame wrong')), {
      code: 'password_required',
      message: /does not open/,
    });
    t.strictSame(contentsOf(await convert(input, source, 'tar', using('-sesame right'))), files, `${source} ${method}`);
  }
  t.match(logged.join(), 'Wrong password');
  t.notMatch(logged.join(), 'sesame');
});

t.test('one conversion changes the password', async (t) => {
  const options = { input_password: 'старый', password: 'new' };
  t.strictSame(open(await convert(pack(folder, '7z', '-pстарый'), '7z', 'zip', { options }), 'new'), files);
});

t.test('a password for an input that needs none does no harm', async (t) => {
  const output = await convert(pack(folder, 'zip'), 'zip', 'zip', { options: { input_password: 'spare' } });
  t.strictSame(contentsOf(output), files);
});
