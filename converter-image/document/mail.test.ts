import { readFile } from 'node:fs/promises';
import iconv from 'iconv-lite';
import t from 'tap';
import { MAIL_PAIRS } from '../../core/catalog/mail.ts';
import { picturesIn, textOf } from '../../test/support/document-judges.ts';
import { useEngine } from '../../test/support/engine.ts';
import { MAILS, msgOf, SHOWN } from '../../test/support/mail-files.ts';
import { startEngine } from './index.ts';

const { convert, examine } = await useEngine(t, startEngine);
const asText = async (bytes, source = 'eml') => readFile(await convert(Buffer.from(bytes), source, 'txt'), 'utf8');

t.test('a message shows its people, its body and its pictures, and names its attachments', async (t) => {
  for (const { source, target } of MAIL_PAIRS) {
    const { path, codes, warnings } = await examine(MAILS[source], source, target);
    t.match(textOf(path), SHOWN, `${source} to ${target}`);
    t.notMatch(textOf(path), /Preview|Fallback|alert/);
    if (target !== 'txt') t.equal(picturesIn(path), 1);
    t.same(codes, target === 'pdf' ? ['content_omitted', 'appearance_changed'] : ['content_omitted']);
    t.match(warnings[0].message, /: menü\.pdf\.$/);
  }
});

t.test('a plain message keeps its lines, however it was saved', async (t) => {
  const mail = 'From: Jörg <j@example.com>\nSubject: <b>Grüße</b>\n\nSchöne Grüße,\n  a < b\n';
  const expected = '<b>Grüße</b>\n\nFrom: Jörg <j@example.com>\n\nSchöne Grüße,\n  a < b\n';
  const saved = {
    'UTF-8': mail,
    'a mark and CRLF': `\ufeff${mail.replaceAll('\n', '\r\n')}`,
    CR: mail.replaceAll('\n', '\r'),
    'UTF-16': iconv.encode(mail, 'utf-16'),
    'no named encoding': iconv.encode(mail, 'windows-1252'),
    'a named one': iconv.encode(`Content-Type: text/plain; charset=iso-8859-1\n${mail}`, 'latin1'),
    mbox: `From j@example.com Tue Mar  5 09:00:00 2024\n${mail}`,
  };
  for (const [way, bytes] of Object.entries(saved)) t.equal(await asText(bytes), expected, way);
  t.match(await readFile(await convert(Buffer.from(mail), 'eml', 'html'), 'utf8'), /&lt;b&gt;Grüße.*\n {2}a &lt; b/s);
  const { path, codes } = await examine(Buffer.from(mail), 'eml', 'pdf');
  t.same([textOf(path), codes], [expected.replaceAll(/\s+/g, ' ').trim(), []]);
});

t.test("Outlook's HTML is found inside its RTF, and its older format is read in its code page", async (t) => {
  const rtf = String.raw`{\rtf1\ansi\ansicpg1252\fromhtml1{\*\htmltag <ul><li>}caf\'e9{\*\htmltag </li></ul>}}`;
  t.match(await asText(msgOf({ subject: 'List', rtf }), 'msg'), /- +café/);
  t.match(await asText(msgOf({ subject: 'Привет', text: 'Мир', codePage: 1251 }), 'msg'), /^Привет\n.*\nМир\n$/s);
  const rich = msgOf({ subject: 'Rich', text: 'Bold', rtf: String.raw`{\rtf1\ansi\b Bold}` });
  t.same((await examine(rich, 'msg', 'html')).codes, ['appearance_changed']);
});

t.test('what cannot be read is said', async (t) => {
  const sealed = 'From: a@example.com\nContent-Type: application/pkcs7-mime\n\nMIAGCSqG';
  await t.rejects(asText(sealed), { code: 'invalid_input', message: /encrypted/ });
  await t.rejects(asText('Just a note.'), { code: 'invalid_input', message: /not really eml/ });
  for (const length of [100, 1500])
    await t.rejects(asText(MAILS.msg.subarray(0, length), 'msg'), { code: 'invalid_input' });
  t.match((await examine(MAILS.eml.subarray(0, -60), 'eml', 'txt')).warnings[0].message, /end may be missing/);
});
