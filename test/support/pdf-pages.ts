/** PDFs written by hand, a page's content at a time. */
export const FONT = '/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >>';
export const stream = (text, entries = '') => `<< ${entries} /Length ${text.length} >>\nstream\n${text}\nendstream`;
export const lines = (x, y, ...texts) =>
  `BT /F 11 Tf 14 TL ${x} ${y} Td ${texts.map((text) => `(${text}) Tj T*`).join(' ')} ET `;

/** A PDF of these pages' contents. The `extra` objects are numbered from 3, and `page` may be a list. */
export function build(contents, { catalog = '', page = '', resources = '', extra = [] } = {}) {
  const at = (index) => 3 + extra.length + 2 * index;
  const objects = [
    `<< /Type /Catalog /Pages 2 0 R ${catalog} >>`,
    `<< /Type /Pages /Count ${contents.length} /Kids [${contents.map((_, index) => `${at(index)} 0 R`).join(' ')}] >>`,
    ...extra,
    ...contents.flatMap((content, index) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources << ${FONT} ${resources} >> /Contents ${at(index) + 1} 0 R ${Array.isArray(page) ? page[index] : page} >>`,
      stream(content),
    ]),
  ];
  let [file, table] = ['%PDF-1.7\n', `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`];
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return Buffer.from(
    `${file}${table}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`,
    'latin1',
  );
}

/** An image object of these bytes. */
export function image(width, height, data, entries = '/ColorSpace /DeviceRGB') {
  const shape = `/Subtype /Image /Width ${width} /Height ${height} /BitsPerComponent 8`;
  return stream(data.toString('latin1'), `${shape} ${entries}`);
}
