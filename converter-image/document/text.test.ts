import iconv from 'iconv-lite';
import t from 'tap';
import { decodeText } from './text.ts';

const survives = (t, text, encoding, options) =>
  t.equal(decodeText(iconv.encode(text, encoding, options)), text, `${encoding}: ${text.slice(0, 20)}`);

t.test('Unicode is read with or without a mark', async (t) => {
  for (const text of ['a,b\n', 'Grüße 😀\n', 'Привет, мир\n', '日本語のテキスト、一つ。\n東京,1\n']) {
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
    macintosh: 'Café für Zürich, crème brûlée à côté',
    shift_jis: '名前,住所\n山田太郎,東京都\nこれは日本語のテキストです。',
    gb18030: '姓名,城市\n这是一个中文的文本文件,我们在北京工作。',
    'euc-kr': '이름,도시\n이것은 한국어로 된 문서입니다. 서울에서 일하고 있습니다.',
  };
  for (const [encoding, text] of Object.entries(sentences)) survives(t, text, encoding);
});

t.test('a line in Windows-1252 does not spoil a UTF-8 file', async (t) => {
  t.equal(decodeText(Buffer.concat([Buffer.from('Łódź\n'), iconv.encode('Café', 'windows-1252')])), 'Łódź\nCafé');
});

t.test('the bytes outrank a label that is wrong', async (t) => {
  t.equal(decodeText(Buffer.from('Café'), 'iso-8859-1'), 'Café');
  for (const label of ['utf-8', 'iso-8859-1', 'nonsense'])
    t.equal(decodeText(iconv.encode('5 €', 'cp1252'), label), '5 €');
});
