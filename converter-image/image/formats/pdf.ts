/** Writes a PDF's objects as they come, so that a long scan is never in memory whole. */
import type { FileHandle } from 'node:fs/promises';

export const PAGE_TREE = '1 0 R';
const CATALOG = '2 0 R';

export class PdfWriter {
  readonly #file: FileHandle;
  /** By object number, less one. The page tree and the catalog are numbered first and written last. */
  readonly #offsets = [0, 0];
  #end = 0;

  constructor(file: FileHandle) {
    this.#file = file;
  }

  async start(): Promise<void> {
    await this.#append('%PDF-1.5\n%\xe2\xe3\xcf\xd3\n');
  }

  /** Adds a dictionary, or a stream with these entries, and gives the reference to it. */
  async add(entries: string, stream?: Buffer): Promise<string> {
    const number = this.#offsets.push(0);
    await this.#write(number, entries, stream);
    return `${number} 0 R`;
  }

  async finish(pages: string[]): Promise<void> {
    await this.#write(1, `/Type /Pages /Count ${pages.length} /Kids [${pages.join(' ')}]`);
    await this.#write(2, `/Type /Catalog /Pages ${PAGE_TREE}`);
    const size = this.#offsets.length + 1;
    const rows = this.#offsets.map((offset) => `${String(offset).padStart(10, '0')} 00000 n \n`).join('');
    const trailer = `trailer\n<< /Size ${size} /Root ${CATALOG} >>\nstartxref\n${this.#end}\n%%EOF\n`;
    await this.#append(`xref\n0 ${size}\n0000000000 65535 f \n${rows}${trailer}`);
  }

  async #write(number: number, entries: string, stream?: Buffer): Promise<void> {
    this.#offsets[number - 1] = this.#end;
    if (!stream) return this.#append(`${number} 0 obj\n<< ${entries} >>\nendobj\n`);
    await this.#append(`${number} 0 obj\n<< ${entries} /Length ${stream.length} >>\nstream\n`);
    await this.#append(stream);
    await this.#append('\nendstream\nendobj\n');
  }

  async #append(part: string | Buffer): Promise<void> {
    await this.#file.writeFile(part, 'latin1');
    this.#end += part.length;
  }
}
