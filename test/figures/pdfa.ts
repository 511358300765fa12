/** How many PDFs become PDF/A, whether veraPDF agrees, and how much of their text and look they keep. */
import sharp from 'sharp';
import { brokenRules } from '../support/verapdf.ts';
import { convertEach, percent, poppler } from './corpus.ts';

/** Of 255 shades. Another smoothing of the same letters stays below it. */
const NOTICEABLE = 48;

export async function pdfa(figures) {
  const { tried, converted } = await convertEach(figures, 'pdfa');
  figures.report('PDF/A, converted', `${converted.length} of ${tried}`, converted.length >= 0.9 * tried);

  const verdicts = brokenRules(converted.map(({ output }) => output));
  for (const [index, rules] of verdicts.entries())
    for (const rule of rules) console.log(`  ${converted[index].name}: ${rule}`);
  const valid = verdicts.filter((rules) => rules.length === 0).length;
  figures.report('PDF/A, passed by veraPDF', `${valid} of ${converted.length}`, valid === converted.length);

  let faithful = 0;
  for (const { name, input, output } of converted) {
    const [letters, pixels] = [lettersKept(input, output), await pixelsKept(input, output)];
    if (letters >= 0.99 && pixels >= 0.99) faithful++;
    else console.log(`  ${name}: ${percent(letters)} of the letters, ${percent(pixels)} of the first page`);
  }
  figures.report("PDF/A, with 99% of the letters and of the first page's pixels", `${faithful} of ${converted.length}`);
}

function lettersKept(...paths) {
  const [before, after] = paths.map((path) => {
    const text = poppler('pdftotext', '-cropbox', path, '-').toString().normalize('NFKD');
    return Map.groupBy(text.match(/[\p{L}\p{N}]/gu) ?? [], String);
  });
  const sum = (count) => before.entries().reduce((total, entry) => total + count(...entry), 0);
  const all = sum((_, found) => found.length);
  return all === 0 ? 1 : sum((letter, found) => Math.min(found.length, after.get(letter)?.length ?? 0)) / all;
}

async function pixelsKept(...paths) {
  const draw = (path) => poppler('pdftoppm', '-png', '-cropbox', '-scale-to', '1200', '-l', '1', path);
  const [before, after] = await Promise.all(
    paths.map((path) => sharp(draw(path)).resize(300, 300, { fit: 'fill' }).raw().toBuffer()),
  );
  return before.filter((shade, at) => Math.abs(shade - after[at]) < NOTICEABLE).length / before.length;
}
