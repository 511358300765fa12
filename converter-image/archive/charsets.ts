/**
 * Older archivers write names in their system's code page, and do not say which. Each candidate is scored by how
 * surprising its reading of all the names would be, in natural logarithms, and the least surprising wins.
 * General detectors need far more text than a few names, and do not know the DOS code pages.
 */
import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';

const SAMPLE_NAMES = 300;
const RARE = 12;
/** A reading that is this much more surprising than the best is still a seventh as likely. */
const CLOSE = 2;
const IMPOSSIBLE = 25;
const PUNCTUATION = '\u00a0°§£€«»–—‘’“”´·№©®™…½²³×¡¿ºª•';

/** The surprise of one character that is not ASCII. */
type Cost = (character: string, encoding: string) => number;

interface Script {
  cost: Cost;
  /** The surprise of standing next to an ASCII letter, and next to one of its own. */
  beside: [ascii: number, own: number];
}

/** Letters from the most common to the least. */
function alphabet(letters: string, beside: Script['beside']): Script {
  const cost: Cost = (character) => {
    const rank = letters.indexOf(character.toLowerCase());
    if (rank >= 0) return 2 + (3.5 * rank) / letters.length + (character === letters[rank] ? 0 : 0.7);
    return PUNCTUATION.includes(character) ? 5.5 : RARE;
  };
  return { cost, beside };
}

/** The East Asian standards put their everyday characters first, between these two codes. */
function ideographs(frequent: RegExp, first: number, last: number, minTrail: number, everyday = 8): Script {
  const cost: Cost = (character, encoding) => {
    if (frequent.test(character)) return 5.2;
    if (/[\u3000-\u3011・！-～]/.test(character)) return 7;
    if (/[\uff61-\uff9f]/.test(character)) return 5;
    const code = Number.parseInt(iconv.encode(character, encoding).toString('hex'), 16);
    return code >= first && code <= last && (code & 0xff) >= minTrail ? everyday : RARE;
  };
  return { cost, beside: [2, 0] };
}

const WESTERN = alphabet('éüäöáóíñçèàãåßêúøæôõâîëìòùûïœÿ', [0, 2]);
const CENTRAL = alphabet('áíéěłřóčšžýęążśůőćöüńúăţşľňďťűźâîôäđ', [0, 1.5]);
const TURKISH = alphabet('ıüşçğöİâîû', [0, 1.5]);
const CYRILLIC = alphabet('оеаинтсрвлкмдпуяыфьгзбчйхжшюцщэіёъїєў', [5, 0]);
const GREEK = alphabet('αοιετσνηυρπκμλςίάέόωδγχήύθφώβξζψϊ', [5, 0]);
const JAPANESE = ideographs(
  /[ぁ-ヶー日本語年月書資料表示写真画像新会社文定見積請求報告名一覧用説明]/,
  0x889f,
  0x9872,
  0,
);
const SIMPLIFIED = ideographs(
  /[的一是不了在人有我中大文件新建夹图片资料测试数据报告表目录说明书工作计划项设程序本档年月日学生公司会议合同照视频音乐下载安装使用方案管理系统第章国你好世界]/,
  0xb0a1,
  0xd7f9,
  0xa1,
);
const TRADITIONAL = ideographs(
  /[的一是不了在人有我中大文件新增夾圖片資料測試數據報告表目錄說明書工作計畫設程式本檔年月日學生公司會議合照影音樂下載安裝使用方案管理系統第章國你好繁體台灣]/,
  0xa440,
  0xc67e,
  0,
);
const KOREAN = ideographs(
  /[이다의는에가을하고지기사서리한자로대도시수정보인일어스아전부문국제상주성원과장회계구소화동트업용학발표료진파폴더새글테년월안녕세요영신청결내명록]/,
  0xb0a1,
  0xc8fe,
  0xa1,
  8.5,
);

/** With the surprise of meeting each at all. Zip uses the DOS code pages, and the other formats those of Windows. */
const CANDIDATES: [encoding: string, script: Script, inZip: number, elsewhere: number][] = [
  ['cp437', WESTERN, 0, 1.5],
  ['cp850', WESTERN, 0.5, 2],
  ['windows-1252', WESTERN, 1.5, 0],
  ['cp866', CYRILLIC, 1, 2],
  ['windows-1251', CYRILLIC, 2.5, 1],
  ['koi8-r', CYRILLIC, 5, 3],
  ['cp932', JAPANESE, 1, 1],
  ['euc-jp', JAPANESE, 5, 3],
  ['gbk', SIMPLIFIED, 1, 1],
  ['cp950', TRADITIONAL, 2, 2],
  ['cp949', KOREAN, 2, 2],
  ['cp852', CENTRAL, 3, 4],
  ['windows-1250', CENTRAL, 4.5, 3],
  ['cp857', TURKISH, 4, 5],
  ['cp737', GREEK, 5, 6],
];

/** Hears of the first name that another code page, nearly as likely, reads differently. */
type OnDoubt = (chosen: string, other: string) => void;

/** Gives the decoder for one archive's names, which come as raw bytes held as Latin-1. */
export function decoderFor(names: string[], isZip: boolean, onDoubt?: OnDoubt): (name: string) => string {
  const bytesOf = (name: string): Buffer => Buffer.from(name, 'latin1');
  const legacy = names.filter((name) => !isUtf8(bytesOf(name)));
  const parts = new Set(legacy.flatMap((name) => name.split('/').filter((part) => /[\x80-\xff]/.test(part))));
  const sample = bytesOf([...parts].slice(0, SAMPLE_NAMES).join('/'));
  const encoding = parts.size > 0 ? guess(sample, isZip, onDoubt) : 'cp437';
  return (name) => {
    const bytes = bytesOf(name);
    // A short name may be valid UTF-8 by chance, and must still be the folder that the others are in.
    if (isUtf8(bytes) && !name.split('/').some((part) => parts.has(part))) return bytes.toString();
    const decoded = iconv.decode(bytes, encoding);
    // Code page 437 has a character for every byte, so names that differ stay different.
    return decoded.includes('\ufffd') ? iconv.decode(bytes, 'cp437') : decoded;
  };
}

function guess(sample: Buffer, isZip: boolean, onDoubt?: OnDoubt): string {
  const scores = CANDIDATES.map(([encoding, script, inZip, elsewhere]) => {
    const text = iconv.decode(sample.subarray(0, 8000), encoding);
    return { encoding, text, surprise: (isZip ? inZip : elsewhere) + surpriseOf(text, encoding, script) };
  });
  const best = scores.reduce((least, score) => (score.surprise < least.surprise ? score : least));
  const rival = scores.find(({ text, surprise }) => text !== best.text && surprise < best.surprise + CLOSE);
  if (rival) {
    const [chosen, other] = [best.text.split('/'), rival.text.split('/')];
    const at = chosen.findIndex((name, index) => name !== other[index]);
    onDoubt?.(chosen[at] ?? '', other[at] ?? '');
  }
  return best.encoding;
}

function surpriseOf(text: string, encoding: string, { cost, beside }: Script): number {
  let [total, previous] = [0, '/'];
  for (const character of text) {
    const foreign = [previous, character].filter((each) => each > '\x7f').length;
    // An ASCII letter is not free: a double-byte reading may have taken it for the second half of a character.
    if (character <= '\x7f') total += /[\w ./\\-]/.test(character) ? 2.5 : 5;
    else total += character === '\ufffd' ? IMPOSSIBLE : cost(character, encoding);
    if (foreign > 0 && /^\p{L}{2}$/u.test(previous + character)) {
      total += foreign === 1 ? beside[0] : beside[1];
      if (/\p{Ll}\p{Lu}/u.test(previous + character)) total += 4;
    }
    previous = character;
  }
  return total;
}
