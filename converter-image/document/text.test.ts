import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import t from 'tap';
import { scratch } from '../../test/support/engine.ts';
import { decodeText, readText } from './text.ts';

async function read(t, bytes, params = {}) {
  const [input, warnings] = [join(await scratch(t), 'input'), []];
  await writeFile(input, bytes);
  return { text: await readText({ input, params, warn: (...warning) => warnings.push(warning.join(': ')) }), warnings };
}

const survives = (t, text, encoding, options) =>
  t.equal(decodeText(iconv.encode(text, encoding, options)), text, `${encoding}: ${text.slice(0, 20)}`);

t.test('Unicode is read with or without a mark', async (t) => {
  for (const text of ['a,b\n1,2\n', 'Grüße 😀\n', 'Привет, мир\n', '日本語のテキスト、一つ。\n東京,1\n']) {
    for (const encoding of ['utf-8', 'utf-16le', 'utf-16be']) {
      for (const addBOM of [true, false]) survives(t, text, encoding, { addBOM });
    }
  }
});

t.test('short Western text is Windows-1252', async (t) => {
  const texts = [
    'é',
    '5 €',
    'Größe;Maß',
    '“It’s” – £5…',
    'ação, ¿qué?',
    'Ærø þú',
    'm² ±3 µm ½',
    'ÉTÉ à Noël',
    '———',
    'cœur Šárka',
    'Nº1 n°2 Acme™s',
    'kg/m³s',
  ];
  for (const text of texts) survives(t, text, 'windows-1252');
});

t.test('other code pages are recognised from a sentence', async (t) => {
  const sentences = {
    'windows-1250': 'Zażółć gęślą jaźń, proszę się nie spóźnić. Łódź i Wrocław.',
    'windows-1251': 'Имя;Город\nИван Петров;Москва\nЭто обычный текст на русском языке.',
    'windows-1253': 'Αυτό είναι ένα απλό κείμενο στα ελληνικά για την δοκιμή του προγράμματος.',
    shift_jis: '名前,住所\n山田太郎,東京都\nこれは日本語のテキストです。',
    gb18030: '姓名,城市\n这是一个中文的文本文件,我们在北京工作。',
    'euc-kr': '이름,도시\n이것은 한국어로 된 문서입니다. 서울에서 일하고 있습니다.',
  };
  for (const [encoding, text] of Object.entries(sentences)) survives(t, text, encoding);
});

t.test('a legacy encoding comes out right, or with a warning that names the option', async (t) => {
  const texts = {
    shift_jis: '色,値段\n赤,120\n',
    'euc-jp': '色,値段\n赤,120\n',
    'windows-1254': 'ad;şehir\nAyşe;İzmir\n',
    'windows-1257': 'vardas;miestas\nRūta;Klaipėda\n',
    macintosh: 'Café für Zürich, crème brûlée à côté',
  };
  for (const [encoding, text] of Object.entries(texts)) {
    const bytes = iconv.encode(text, encoding);
    const guessed = await read(t, bytes);
    t.ok(guessed.text === text || /encoding_guessed.*input_encoding/.test(guessed.warnings[0]), encoding);
    t.same(await read(t, bytes, { input_encoding: encoding }), { text, warnings: [] });
  }
});

t.test('text that leaves no doubt has no warning', async (t) => {
  const text = 'Name;Stadt\nMüller;Köln\nJosé;São Paulo\n';
  for (const encoding of ['utf-8', 'utf-16le', 'utf-16', 'utf-32', 'windows-1252']) {
    t.same(await read(t, iconv.encode(text, encoding)), { text, warnings: [] }, encoding);
  }
  const late = `${'plain\n'.repeat(100_000)}${text}`;
  t.ok((await read(t, iconv.encode(late, 'windows-1252'))).text === late, 'accents far from the start');
});

t.test('a few Western rows have no warning, and rows that only pass for Western have one', async (t) => {
  const western = ['Prénom;Ville\nHélène;Orléans\nFrançois;Nîmes', 'Nº;Año\nMuñoz;José', 'Größe;Preis\nÄpfel;5 €'];
  for (const text of western) t.same(await read(t, iconv.encode(text, 'cp1252')), { text, warnings: [] });
  for (const text of ['Imię;Kraków', 'Gdańsk;Kraków', 'Név;Győr', 'Količina;1', 'Łukasz;1']) {
    const guessed = await read(t, iconv.encode(text, 'cp1250'));
    t.ok(guessed.text === text || guessed.warnings.length === 1, text);
  }
});

t.test('a stray byte does not spoil a UTF-8 file, and is warned of', async (t) => {
  const { text, warnings } = await read(t, Buffer.concat([Buffer.from('Łódź\n'), iconv.encode('Café\n', 'cp1252')]));
  t.equal(text, 'Łódź\nCaf\ufffd\n');
  t.match(warnings, [/^encoding_guessed/]);
});

t.test('the bytes outrank a label that is wrong', async (t) => {
  t.equal(decodeText(Buffer.from('Café'), 'iso-8859-1'), 'Café');
  for (const label of ['utf-8', 'iso-8859-1', 'nonsense'])
    t.equal(decodeText(iconv.encode('5 €', 'cp1252'), label), '5 €');
});

t.test('a stray zero does not make text UTF-16', async (t) => {
  const text = 'name\tamount\nMüller\0\t1234.50\nJosé\t7.25\nAnn\t19.00\n';
  for (const encoding of ['utf-8', 'windows-1252']) survives(t, text, encoding);
});
