/** Makes scans: pages of known words, drawn as pixels. */
import sharp from 'sharp';

export const PROSE = [
  'The harbour office opens at seven in the morning, and the first',
  'ferry leaves a quarter of an hour later. Tickets for the islands',
  'are sold on board, but those who bring a car should book their',
  'place a week ahead. In winter the timetable depends on the ice.',
];

/** A page of 6 by 3 inches at 300 dpi. A row is a line of text, or the cells of a table. */
export function scanOf(rows = PROSE, { font = 'Liberation Serif', skew = 0 } = {}) {
  const texts = rows.flatMap((row, line) =>
    [row].flat().map((text, cell) => `<text x="${120 + 550 * cell}" y="${200 + 70 * line}">${text}</text>`),
  );
  const page = `<svg xmlns="http://www.w3.org/2000/svg" width="1800" height="900" font-family="${font}" font-size="50">
<g transform="rotate(${skew} 900 450)">${texts.join('')}</g></svg>`;
  return sharp(Buffer.from(page)).flatten({ background: 'white' }).withDensity(300);
}

/** A PDF of one page that shows a JPEG over its whole crop box. `page` and `drawing` are added to it. */
export async function scannedPdf(jpeg, { page = '', drawing = '' } = {}) {
  const { width, height, channels } = await sharp(jpeg).metadata();
  const [across, up] = [width, height].map((side) => (side * 72) / 300);
  const content = `q ${across} 0 0 ${up} 50 20 cm /Scan Do Q ${drawing}`;
  const file = `%PDF-1.4
1 0 obj << /Type /Catalog /Pages 2 0 R >> endobj
2 0 obj << /Type /Pages /Count 1 /Kids [3 0 R] >> endobj
3 0 obj << /Type /Page /Parent 2 0 R /MediaBox [0 0 700 700] /CropBox [50 20 ${50 + across} ${20 + up}] ${page} /Contents 4 0 R
/Resources << /XObject << /Scan 5 0 R >> /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >> >> endobj
4 0 obj << /Length ${content.length} >> stream\n${content}\nendstream endobj
5 0 obj << /Subtype /Image /Width ${width} /Height ${height} /ColorSpace /Device${channels === 1 ? 'Gray' : 'RGB'}
/BitsPerComponent 8 /Filter /DCTDecode /Length ${jpeg.length} >> stream\n${jpeg.toString('latin1')}\nendstream endobj
trailer << /Size 6 /Root 1 0 R >>\n%%EOF\n`;
  // Poppler and qpdf build the table of objects that is missing here.
  return Buffer.from(file, 'latin1');
}
