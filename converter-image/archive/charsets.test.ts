import iconv from 'iconv-lite';
import t from 'tap';
import { decoderFor } from './charsets.ts';

const raw = (name, encoding) => iconv.encode(name, encoding).toString('latin1');

const IN_ZIP = {
  cp437: [
    'café.txt',
    'Größe.txt',
    'Übersicht.xls',
    'año 2020',
    'résumé.doc',
    'naïve',
    'März',
    'élève',
    'smörgås',
    'Ärger',
  ],
  cp850: ['Relatório São João.pdf', 'Ærø og København', 'Índice', 'configurações'],
  cp852: ['Příliš žluťoučký kůň', 'zdjęcia z Łodzi'],
  cp857: ['çalışma kitabı'],
  cp737: ['Έγγραφα εργασίας'],
  cp866: [
    'привет.txt',
    'Привет',
    'файл.txt',
    'тест',
    'Отчёт.doc',
    'Новая папка',
    'ДОГОВОР',
    'фото 1.jpg',
    'мир',
    'Счет №5',
  ],
  cp932: [
    '日本語.txt',
    'テスト.txt',
    '表.txt',
    '新しいフォルダー',
    '見積書.xls',
    '漢字.txt',
    'こんにちは',
    '議事録',
    '東京',
    'ﾃｽﾄﾃﾞｰﾀ',
  ],
  gbk: ['中文.txt', '新建文件夹', '测试.doc', '简历.pdf', '北京旅游攻略', '毕业论文'],
  cp950: ['新增資料夾', '測試.txt', '會議記錄', '台灣'],
  cp949: ['한글.txt', '새 폴더', '보고서.hwp', '사진', '이력서'],
};

const IN_TAR = {
  'windows-1252': ['café.txt', 'Größe', 'señor', 'Übung', 'français'],
  'windows-1251': ['привет.txt', 'Документы'],
  'koi8-r': ['документация'],
  'euc-jp': ['日本語のファイル'],
};

for (const [format, table] of Object.entries({ zip: IN_ZIP, tar: IN_TAR })) {
  t.test(`a single name in a ${format} is enough to find its code page`, async (t) => {
    for (const [encoding, names] of Object.entries(table)) {
      const read = (name) => decoderFor([raw(name, encoding)], format === 'zip')(raw(name, encoding));
      t.same(names.map(read), names, encoding);
    }
  });
}

t.test('the other names decide for one that says too little', async (t) => {
  const names = ['я', 'Новая папка'].map((name) => raw(name, 'cp866'));
  t.equal(decoderFor(names, true)(names[0]), 'я');
});

t.test('UTF-8 names stay right among legacy ones', async (t) => {
  const names = [raw('日本語', 'utf8'), raw('привет', 'cp866')];
  t.same(names.map(decoderFor(names, true)), ['日本語', 'привет']);
});

t.test('a short name that happens to be valid UTF-8 follows the others', async (t) => {
  const names = ['目录', '目录/说明文件.txt', '目录/1.txt'];
  const stored = names.map((name) => raw(name, 'gbk'));
  t.same(stored.map(decoderFor(stored, true)), names);
});
