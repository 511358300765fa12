/** A font for a PDF that has every letter of a text, and draws none of them. */
import { readFile } from 'node:fs/promises';
import type { PdfUpdate } from './pdf-update.ts';

/** As a share of the font's size. */
export const GLYPH_WIDTH = 0.5;
const NAME = '/GlyphLessFont';

export class EmptyFont {
  /** Four hexadecimal digits for each letter. */
  readonly #codes: Map<string, string>;

  constructor(words: string[]) {
    const letters = [...new Set(` ${words.join('')}`)];
    this.#codes = new Map(letters.map((letter, index) => [letter, (index + 1).toString(16).padStart(4, '0')]));
  }

  encode(text: string): string {
    return `<${Array.from(text, (letter) => this.#codes.get(letter)).join('')}>`;
  }

  /** `path` is a TrueType file whose glyph 1 is empty. Gives the reference to the font. */
  async addTo(pdf: PdfUpdate, path: string): Promise<string> {
    const program = await readFile(path);
    const descriptor = pdf.add({
      '/Type': '/FontDescriptor',
      '/FontName': NAME,
      '/Flags': 4,
      '/ItalicAngle': 0,
      '/StemV': 80,
      '/FontBBox': [0, -200, 500, 800],
      '/Ascent': 800,
      '/Descent': -200,
      '/CapHeight': 800,
      '/FontFile2': pdf.addStream(program, { '/Length1': program.length }),
    });
    const glyphs = pdf.add({
      '/Type': '/Font',
      '/Subtype': '/CIDFontType2',
      '/BaseFont': NAME,
      '/DW': 1000 * GLYPH_WIDTH,
      '/FontDescriptor': descriptor,
      '/CIDSystemInfo': { '/Registry': 'u:Adobe', '/Ordering': 'u:Identity', '/Supplement': 0 },
      '/CIDToGIDMap': pdf.addStream(Buffer.alloc(2 * (this.#codes.size + 1), '0001', 'hex')),
    });
    return pdf.add({
      '/Type': '/Font',
      '/Subtype': '/Type0',
      '/BaseFont': NAME,
      '/Encoding': '/Identity-H',
      '/DescendantFonts': [glyphs],
      '/ToUnicode': pdf.addStream(this.#toUnicode()),
    });
  }

  #toUnicode(): string {
    const letters = [...this.#codes].map(
      ([letter, code]) =>
        `1 beginbfchar <${code}> <${Buffer.from(letter, 'utf16le').swap16().toString('hex')}> endbfchar`,
    );
    return `/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName /Letters def /CMapType 2 def
1 begincodespacerange <0000> <ffff> endcodespacerange
${letters.join('\n')}
endcmap CMapName currentdict /CMap defineresource pop end end`;
  }
}
