/** How much smaller PDFs get, and whether their text stays the same. */
import { statSync } from 'node:fs';
import { convertEach, median, percent, poppler } from './corpus.ts';

export async function compress(figures) {
  const { tried, converted } = await convertEach(figures, 'compress');
  const sizes = converted.map(({ name, input, output }) => ({
    name,
    before: statSync(input).size,
    after: statSync(output).size,
  }));
  const total = (key) => sizes.reduce((sum, size) => sum + size[key], 0);
  const typical = median(sizes.map(({ before, after }) => after / before));
  figures.report('Compress, converted', `${converted.length} of ${tried}`);
  figures.report(
    'Compress, size left',
    `${percent(total('after') / total('before'))} in all, ${percent(typical)} at the median`,
  );

  const none = (figure, files) =>
    figures.report(figure, files.map(({ name }) => name).join(', ') || 'none', files.length === 0);
  const textOf = (path) => poppler('pdftotext', path, '-');
  none(
    'Compress, larger than the input',
    sizes.filter(({ before, after }) => after > before),
  );
  none(
    'Compress, with other text',
    converted.filter(({ input, output }) => !textOf(input).equals(textOf(output))),
  );
}
