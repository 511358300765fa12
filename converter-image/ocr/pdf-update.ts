/**
 * Adds to the pages of a PDF through qpdf's JSON, so that no scan is loaded or coded again. qpdf's own overlay would
 * cut a page to its trim box, and move it to the middle of its media box.
 */
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { damaged } from '../document/failures.ts';
import type { Dictionary } from '../document/pdf/objects.ts';
import { qpdf } from '../document/pdf/qpdf.ts';
import type { Task } from '../engine.ts';

/** By keys like `obj:4 0 R`. */
type Objects = Partial<Record<string, { value?: unknown; stream?: unknown }>>;

interface Dump {
  pages: { object: string; contents: string[] }[];
  qpdf: [header: { maxobjectid: number }, objects: Objects];
}

export class PdfUpdate {
  readonly #task: Task;
  readonly #path: string;
  readonly #dump: Dump;
  readonly #changed: Objects = {};
  #lastId: number;

  static async open(task: Task, inputFile: string): Promise<PdfUpdate> {
    const outputFile = join(task.directory, 'objects.json');
    await qpdf(task, { inputFile, json: '2', jsonKey: ['pages', 'qpdf'], outputFile });
    return new PdfUpdate(task, inputFile, JSON.parse(await readFile(outputFile, 'utf8')) as Dump);
  }

  private constructor(task: Task, path: string, dump: Dump) {
    this.#task = task;
    this.#path = path;
    this.#dump = dump;
    this.#lastId = dump.qpdf[0].maxobjectid;
  }

  /** Gives the reference to the new object. */
  add(value: Dictionary): string {
    return this.#put(`${++this.#lastId} 0 R`, { value });
  }

  addStream(data: Buffer | string, dict: Dictionary = {}): string {
    return this.#put(`${++this.#lastId} 0 R`, { stream: { dict, data: Buffer.from(data).toString('base64') } });
  }

  /** Draws before all else on a page, counted from 1, which also gets these fonts and entries. */
  drawUnder(number: number, drawing: string, fonts: Dictionary, entries: Dictionary): void {
    const listed = this.#dump.pages[number - 1];
    if (!listed) throw damaged(this.#task);
    const page = this.#resolve(listed.object);
    const resources = this.#resourcesOf(page);
    const value = {
      ...page,
      ...entries,
      '/Contents': [this.addStream(drawing), ...listed.contents],
      '/Resources': { ...resources, '/Font': { ...this.#resolve(resources['/Font']), ...fonts } },
    };
    this.#put(listed.object, { value });
  }

  /** Gives the path of the changed copy. */
  async save(): Promise<string> {
    const { directory } = this.#task;
    const [updateFromJson, outputFile] = [join(directory, 'update.json'), join(directory, 'updated.pdf')];
    await writeFile(updateFromJson, JSON.stringify({ qpdf: [this.#dump.qpdf[0], this.#changed] }));
    await qpdf(this.#task, { inputFile: this.#path, updateFromJson, decrypt: '', outputFile });
    return outputFile;
  }

  #put(reference: string, object: Objects[string]): string {
    this.#changed[`obj:${reference}`] = object;
    return reference;
  }

  #resolve(value: unknown): Dictionary {
    return ((typeof value === 'string' ? this.#dump.qpdf[1][`obj:${value}`]?.value : value) ?? {}) as Dictionary;
  }

  /** A page may inherit them from any node above it. */
  #resourcesOf(page: Dictionary): Dictionary {
    const nodes = new Set([page]);
    for (const node of nodes) {
      if (node['/Resources']) return this.#resolve(node['/Resources']);
      if (node['/Parent']) nodes.add(this.#resolve(node['/Parent']));
    }
    return {};
  }
}
