import iconv from 'iconv-lite';
import t from 'tap';
import { MAILS } from '../../test/support/mail-files.ts';
import { detect } from '../../test/support/archive-detection.ts';

const TEXTS = ['txt', 'md', 'csv', 'tsv', 'html'];
const SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>';

t.test('text is of the declared text type, even where it starts like a signature', async (t) => {
  const starts = [
    'name',
    'MZ,',
    'GIF ',
    'GIF89a',
    'BM',
    'ID3',
    'BZh9',
    '%PDF-1.4',
    'OggS',
    'fLaC',
    '#!AMR',
    'Our free',
    'G'.repeat(400),
  ];
  for (const start of starts) {
    for (const format of TEXTS) t.equal(await detect(`${start},b\n1,2\n`, format), format, start.slice(0, 9));
    t.equal(await detect(`${start},b\n1,2\n`), 'txt');
  }
});

t.test('text is text in every ordinary encoding, with or without a mark', async (t) => {
  const cases = [
    ['name;größe\r\ncafé;1\r\n', ['utf-8', 'utf-16le', 'utf-16be', 'windows-1252', 'macintosh']],
    ['имя,город\nЁж,Тверь\n', ['utf-16le', 'utf-16be', 'windows-1251', 'cp866']],
    ['名前と住所の一覧です。\n東京都\n', ['utf-16le', 'utf-16be', 'cp932', 'euc-jp', 'gbk']],
    ['word', ['utf-16le', 'utf-16be']],
  ];
  for (const [text, encodings] of cases) {
    for (const encoding of encodings) t.equal(await detect(iconv.encode(text, encoding), 'csv'), 'csv', encoding);
    for (const encoding of ['utf-8', 'utf-16le', 'utf-16be', 'utf-32le', 'utf-32be']) {
      t.equal(await detect(iconv.encode(text, encoding, { addBOM: true }), 'txt'), 'txt', `${encoding} with a mark`);
    }
  }
});

t.test('a few control characters, colour codes and padding leave text text', async (t) => {
  const line = 'An ordinary line of an ordinary log.\n';
  for (const text of [
    `${line}\x1a`,
    `\x1b[31m${line}\f`,
    `a\0${line.repeat(3)}`,
    line + '\0'.repeat(400),
    'a\x1fb\x1ec\x1fd',
  ]) {
    t.equal(await detect(text, 'txt'), 'txt', JSON.stringify(text.slice(0, 12)));
  }
});

t.test('with no declared type, markup decides, and otherwise the name', async (t) => {
  t.equal(await detect('\n<!DOCTYPE html><title>x</title>'), 'html');
  t.equal(await detect(`<?xml version="1.0"?>\n<!-- a > b -->\n<!DOCTYPE svg [<!ENTITY a "b">]>\n${SVG}`), 'svg');
  t.equal(await detect(iconv.encode(SVG, 'utf-16')), 'svg');
  t.equal(await detect('{\\rtf1 hello}'), 'rtf');
  t.equal(await detect('<?xml version="1.0"?><feed/>'), 'application/xml');
  for (const format of TEXTS) t.equal(await detect('a,b', undefined, `File.${format.toUpperCase()}`), format);
  t.equal(await detect('<p align="center">Logo</p>\n# Title', undefined, 'README.md'), 'md');
  t.equal(await detect('a,b', undefined, 'photo.png'), 'txt');
});

t.test('a drawing must have a drawing in it', async (t) => {
  t.equal(await detect(SVG, 'svg'), 'svg');
  t.equal(await detect(`<!-- ${'licence '.repeat(12_000)} -->${SVG}`, 'svg'), 'svg');
  t.equal(await detect(SVG, 'text/xml'), 'svg');
  t.equal(await detect(SVG, 'txt'), 'txt');
  t.equal(await detect('hello', 'svg'), 'mismatch: txt');
});

t.test("Windows's types for CSV and RTF, and web pages saved as office files, are no mismatch", async (t) => {
  t.equal(await detect('a;b\r\n1;2\r\n', 'xls', 'data.csv'), 'csv');
  t.equal(await detect('a\tb\r\n', 'xls', 'data.tsv'), 'tsv');
  t.equal(await detect('a\tb\r\n', 'xls', 'export.xls'), 'csv');
  t.equal(await detect('<table><tr><td>1', 'xls', 'export.xls'), 'html');
  t.equal(await detect('{\\rtf1 hello}', 'doc', 'letter.rtf'), 'rtf');
  t.equal(await detect('{\\rtf1 hello}\0', 'text/rtf'), 'rtf');
});

t.test('text is no binary format, but may be a text type that nothing converts', async (t) => {
  for (const format of ['png', 'gif', 'pdf', 'doc', 'docx', 'zip', 'mp3', 'rtf']) {
    t.equal(await detect('GIF and other words', format, `a.${format}`), 'mismatch: txt');
  }
  t.equal(await detect('{"a": 1}', 'application/json'), 'application/json');
  t.equal(await detect('print(1)', 'Text/X-Python; charset=utf-8'), 'text/x-python');
  t.equal(await detect('a b', 'application/x-unheard-of'), 'application/x-unheard-of');
});

t.test('a web archive is a web page under any of its names, and an e-mail is not', async (t) => {
  const body = 'MIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\tboundary=b\r\n\r\n--b\r\n\r\n<p>Hi\r\n--b--';
  const archive = `From: <Saved by Blink>\r\nSubject: Page\r\n${body}`;
  const types = [undefined, 'doc', 'xls', 'html', 'message/rfc822', 'multipart/related', 'application/x-mimearchive'];
  for (const name of ['a.doc', 'a.xls', 'a.mht', 'upload']) {
    for (const declared of types) t.equal(await detect(archive, declared, name), 'html', `${name} as ${declared}`);
  }
  for (const [mail, name] of [
    [`To: ann@example.com\r\n${body}`, 'upload'],
    [archive, 'draft.eml'],
  ]) {
    for (const declared of [undefined, 'eml', 'msg']) t.equal(await detect(mail, declared, name), 'eml');
    t.equal(await detect(mail, 'txt', name), 'txt');
  }
});

t.test('a memo is an e-mail only if it is named or declared as one, and an Outlook message always', async (t) => {
  const memo = 'From: Ann\nTo: Bo\nSubject: Lunch\n\nAt noon.';
  t.same(
    [await detect(memo), await detect(memo, 'eml'), await detect(memo, undefined, 'A.EML')],
    ['txt', 'eml', 'eml'],
  );
  for (const declared of [undefined, 'msg', 'application/x-ole-storage'])
    t.equal(await detect(MAILS.msg, declared), 'msg');
});

t.test('markup that Excel opens is a workbook or a web page', async (t) => {
  const workbook = '<?xml version="1.0"?>\n<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"/>';
  for (const declared of [undefined, 'xls', 'text/xml']) t.equal(await detect(workbook, declared, 'a.xml'), 'xls');
  t.equal(await detect(iconv.encode(workbook, 'utf-16'), 'xls'), 'xls');
  t.equal(await detect(workbook, 'txt'), 'txt');
  t.equal(await detect('<?xml version="1.0"?><Workbook/>'), 'application/xml');
  t.equal(await detect('<b>Orders</b><table><tr><td>1', 'xls', 'export.xls'), 'html');
});
