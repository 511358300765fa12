/**
 * A PDF's objects, to read and change in place, in qpdf's JSON: a name is `/Name`, a text `u:Text`, other bytes `b:hex`
 * and a reference `4 0 R`. The data of streams stays on disk.
 */
import { mkdtempSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ConversionFailure, type Task } from '../engine.ts';
import { type QpdfJob, runQpdf } from '../qpdf.ts';

export type Value = undefined | null | boolean | number | string | Value[] | Dictionary;
export type Dictionary = { [key: string]: Value };

interface Entry {
  value?: Value;
  stream?: { dict: Dictionary; datafile?: string };
}

interface Dump {
  pages: { object: string }[];
  qpdf: [header: { maxobjectid: number; pdfversion: string }, objects: Record<string, Entry>];
}

/** Another PDF, whose objects an editor has taken in. */
export interface Included {
  pages: Value[];
  trailer: Dictionary;
  version: string;
}

type Runner = (job: QpdfJob) => Promise<void>;

const REFERENCE = /^\d+ \d+ R$/;
/** About a million objects. */
const MAX_DUMP_BYTES = 300e6;

export class Editor {
  readonly path: string;
  readonly pages: Dictionary[];
  readonly #task: Task;
  readonly #folder: string;
  readonly #header: object;
  readonly #objects: Record<string, Entry>;
  /** Each object as it was read, by which a change is known. */
  readonly #original: Map<string, string>;
  #lastNumber: number;
  #includedBytes = 0;

  private constructor(task: Task, path: string, { pages, qpdf: [header, objects] }: Dump) {
    this.path = path;
    this.#task = task;
    this.#folder = mkdtempSync(join(task.directory, 'edits-'));
    this.#header = header;
    this.#objects = objects;
    this.#original = new Map(Object.entries(objects).map(([key, entry]) => [key, JSON.stringify(entry)]));
    this.#lastNumber = header.maxobjectid;
    this.pages = pages.map(({ object }) => this.dictionary(object));
  }

  /** Takes a file that is sound and not encrypted, as one is that qpdf wrote. */
  static async open(task: Task, path: string): Promise<Editor> {
    return new Editor(task, path, JSON.parse(await dump(task, (job) => qpdf(task, job), { inputFile: path })) as Dump);
  }

  get trailer(): Dictionary {
    return this.dictionary(this.#objects.trailer?.value);
  }

  get catalog(): Dictionary {
    return this.dictionary(this.trailer['/Root']);
  }

  /** Follows a reference. A stream gives its dictionary. */
  get(value: Value): Value {
    if (!isReference(value)) return value;
    const entry = this.#objects[`obj:${value}`];
    return entry?.stream?.dict ?? entry?.value;
  }

  /** Empty if the value is of another kind. */
  dictionary(value: Value): Dictionary {
    const found = this.get(value);
    return isDictionary(found) ? found : {};
  }

  /** Empty if the value is of another kind. */
  list(value: Value): Value[] {
    const found = this.get(value);
    return Array.isArray(found) ? found : [];
  }

  /** An entry of a page, or of the nearest node above it that has one. */
  inherited(page: Dictionary, key: string): Value {
    // A set visits what is added on the way, and nothing twice.
    const nodes = new Set([page]);
    for (const node of nodes) {
      if (key in node) return node[key];
      if ('/Parent' in node) nodes.add(this.dictionary(node['/Parent']));
    }
    return undefined;
  }

  /** All that can be reached from a value, each thing once. */
  reach(start: Value): Set<Value> {
    const found = new Set([start]);
    for (const value of found) {
      if (isReference(value)) found.add(this.get(value));
      else if (typeof value === 'object' && value) for (const inner of Object.values(value)) found.add(inner);
    }
    return found;
  }

  add(value: Value): string {
    const reference = `${++this.#lastNumber} 0 R`;
    this.#objects[`obj:${reference}`] = { value };
    return reference;
  }

  addStream(dict: Dictionary, data: Buffer | string): string {
    const reference = this.add(null);
    this.setStream(reference, dict, data);
    return reference;
  }

  /** The data is coded as the dictionary's filter says. */
  setStream(reference: string, dict: Dictionary, data: Buffer | string): void {
    const datafile = join(this.#folder, String(Number.parseInt(reference)));
    writeFileSync(datafile, data);
    this.#objects[`obj:${reference}`] = { stream: { dict, datafile } };
  }

  /** The data of a stream that was added or adopted, still coded. */
  dataOf(reference: Value): Buffer | undefined {
    const datafile = isReference(reference) && this.#objects[`obj:${reference}`]?.stream?.datafile;
    return datafile ? readFileSync(datafile) : undefined;
  }

  /** Takes in the objects of another PDF, and gives its pages. Only what gets referred to is saved. */
  async adopt(path: string): Promise<Dictionary[]> {
    const { pages } = await this.include(path, (job) => qpdf(this.#task, job));
    return pages.map((page) => this.dictionary(page));
  }

  /** The same for a user's file, which may be locked or damaged: `run` has qpdf read it, and says what went wrong. */
  async include(inputFile: string, run: Runner): Promise<Included> {
    const offset = this.#lastNumber;
    const renumber = (text: string): string => text.replace(/\d+/, (number) => String(Number(number) + offset));
    const job = { inputFile, jsonStreamData: 'file', jsonStreamPrefix: join(this.#folder, `after-${offset}`) };
    const text = await dump(this.#task, run, job, MAX_DUMP_BYTES - this.#includedBytes);
    const { pages, qpdf } = JSON.parse(text, (_, value: Value) =>
      isReference(value) ? renumber(value) : value,
    ) as Dump;
    const [header, { trailer, ...objects }] = qpdf;
    for (const [key, entry] of Object.entries(objects)) this.#objects[renumber(key)] = entry;
    this.#lastNumber += header.maxobjectid;
    this.#includedBytes += text.length;
    return {
      pages: pages.map(({ object }) => object),
      trailer: this.dictionary(trailer?.value),
      version: header.pdfversion,
    };
  }

  async save(outputFile: string, job: QpdfJob = {}): Promise<void> {
    const changed = Object.entries(this.#objects).filter(
      ([key, entry]) => JSON.stringify(entry) !== this.#original.get(key),
    );
    const updateFromJson = join(this.#folder, 'changes.json');
    writeFileSync(updateFromJson, JSON.stringify({ qpdf: [this.#header, Object.fromEntries(changed)] }));
    await qpdf(this.#task, { inputFile: this.path, updateFromJson, outputFile, ...job });
  }
}

export function isDictionary(value: Value): value is Dictionary {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isReference(value: Value): value is `${number} ${number} R` {
  return typeof value === 'string' && REFERENCE.test(value);
}

async function dump(task: Task, run: Runner, job: QpdfJob, maxBytes = MAX_DUMP_BYTES): Promise<string> {
  const outputFile = join(task.directory, 'objects.json');
  await run({ json: '2', jsonKey: ['pages', 'qpdf'], decodeLevel: 'none', outputFile, ...job });
  if (statSync(outputFile).size > maxBytes) {
    throw new ConversionFailure(
      'limit_exceeded',
      'The PDF is too complex to edit. Choose fewer pages with page_range.',
    );
  }
  return readFileSync(outputFile, 'utf8');
}

async function qpdf(task: Task, job: QpdfJob): Promise<void> {
  if ((await runQpdf(task, job)) === 'done') return;
  throw new ConversionFailure('internal_error', 'The converter could not finish the pdf.');
}
