/** Most office files and every EPUB are zip archives of parts. This reads them on demand, and writes a changed copy. */
import { createWriteStream, openAsBlob } from 'node:fs';
import { Writable } from 'node:stream';
import { DOMParser, type Document, XMLSerializer } from '@xmldom/xmldom';
import { BlobReader, type FileEntry, Uint8ArrayReader, Uint8ArrayWriter, ZipReader, ZipWriter } from '@zip.js/zip.js';
import { ConversionFailure, type Task } from '../../engine.ts';
import { damaged } from '../failures.ts';

/** Mends one kind of fault in a file before an engine sees it, or warns of it. Most files pass through untouched. */
export type Rewrite = (parts: Parts, task: Task) => Promise<void>;

export class Parts {
  readonly #task: Task;
  /** In the order of the archive. A part is its entry until it is written. */
  readonly #parts = new Map<string, FileEntry | Buffer>();
  /** Several rewrites look at the same few parts. */
  readonly #unpacked = new WeakMap<FileEntry, Buffer>();
  isChanged = false;

  private constructor(task: Task) {
    this.#task = task;
  }

  /** The limits of archives hold for these files too. */
  static async open(task: Task): Promise<Parts> {
    const parts = new Parts(task);
    const { archiveEntries, unpackedBytes } = task.limits;
    const reader = new ZipReader(new BlobReader(await openAsBlob(task.input)), { useWebWorkers: false });
    let [count, bytes] = [0, 0];
    await parts.#blamingInput(async () => {
      for await (const entry of reader.getEntriesGenerator()) {
        bytes += entry.uncompressedSize;
        if (++count > archiveEntries || bytes > unpackedBytes) break;
        if (!entry.directory) parts.#parts.set(entry.filename, entry);
      }
    });
    if (count <= archiveEntries && bytes <= unpackedBytes) return parts;
    const message = `The file unpacks to more than ${archiveEntries} parts or ${unpackedBytes} bytes.`;
    throw new ConversionFailure('limit_exceeded', message);
  }

  names(pattern = /./): string[] {
    return [...this.#parts.keys()].filter((name) => pattern.test(name));
  }

  /** A part that is not there is empty. */
  async read(name: string): Promise<Buffer> {
    const part = this.#parts.get(name) ?? Buffer.alloc(0);
    if (Buffer.isBuffer(part)) return part;
    const bytes = this.#unpacked.get(part) ?? (await this.#unpack(part));
    this.#unpacked.set(part, bytes);
    return bytes;
  }

  /** Parsing is slow on a large part, so look for what matters in `read`'s bytes first. */
  async readXml(name: string): Promise<Document> {
    const text = new TextDecoder().decode(await this.read(name));
    return this.#blamingInput(async () => new DOMParser({ onError() {} }).parseFromString(text, 'text/xml'));
  }

  write(name: string, content: Buffer | string): void {
    this.#parts.set(name, Buffer.from(content));
    this.isChanged = true;
  }

  writeXml(name: string, document: Document): void {
    this.write(name, new XMLSerializer().serializeToString(document));
  }

  remove(name: string): void {
    this.isChanged = this.#parts.delete(name) || this.isChanged;
  }

  rename(name: string, newName: string): void {
    const part = this.#parts.get(name);
    if (!part || name === newName) return;
    this.remove(name);
    this.#parts.set(newName, part);
  }

  async save(path: string): Promise<void> {
    const file = createWriteStream(path);
    const zip = new ZipWriter(Writable.toWeb(file), { dataDescriptor: false, useWebWorkers: false });
    try {
      for (const [name, part] of this.#parts) {
        const bytes = Buffer.isBuffer(part) ? part : (this.#unpacked.get(part) ?? (await this.#unpack(part)));
        // OpenDocument and EPUB are known by a `mimetype` that is stored as it is, right after its name.
        const options = name === 'mimetype' ? { level: 0, extendedTimestamp: false } : { level: 1 };
        await zip.add(name, new Uint8ArrayReader(bytes), options);
      }
      await zip.close();
    } finally {
      file.destroy();
    }
  }

  async #unpack(entry: FileEntry): Promise<Buffer> {
    const bytes = await this.#blamingInput(() => entry.getData(new Uint8ArrayWriter(), { signal: this.#task.signal }));
    return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  async #blamingInput<Result>(step: () => Promise<Result>): Promise<Result> {
    try {
      return await step();
    } catch (error) {
      this.#task.signal.throwIfAborted();
      this.#task.log(String(error));
      throw damaged(this.#task);
    }
  }
}
