import type { FormatName } from '../core/catalog/formats.ts';
import type { Program } from '../core/catalog/own-formats.ts';
import type { Params } from '../core/catalog/types.ts';
import type { ErrorCode, Facts, Limits, WarningCode } from '../core/worker-protocol.ts';

/** One of several inputs, or an asset. */
export interface TaskFile {
  /** Inside the task's `directory`, under a name of the worker's choosing. */
  path: string;
  /** What its owner called it, which may be any text. */
  name: string;
  mime: string;
  /** Absent if Remold does not know the type. */
  format?: FormatName;
}

/** What a link of a page leads to, on the worker's disk. */
export interface LinkedFile extends Pick<TaskFile, 'path' | 'mime'> {
  /** The address that answered, if it is another. */
  movedTo?: string;
}

export interface Missing {
  /** A sentence for the page's owner. */
  reason: string;
}

/** One conversion, as an engine sees it. */
export interface Task {
  source: FormatName;
  target: FormatName;
  /** The preset's parameters under the options, typed as the catalog declares them. May hold passwords. */
  params: Params;
  /** What to run, in a class of the operator's own. */
  program?: Program;
  preserveMetadata: boolean;
  /** The path of the input, `input.<source>`, inside `directory`. */
  input: string;
  /** All the inputs in order, if there are several. No file lies at `input` then. */
  inputs?: TaskFile[];
  /** The files that a page links to, by their paths from its folder as `assetPath` spells them. */
  assets?: ReadonlyMap<string, TaskFile>;
  /** Only with `fetch_links`. The link is a whole address, or relative to the page. */
  fetchLink?: (link: string) => Promise<LinkedFile | Missing>;
  /** The path to write, `output.<target>`, inside `directory`. */
  output: string;
  /** A private directory for everything the engine writes. It is removed afterwards. */
  directory: string;
  limits: Limits;
  /** How many threads or processes the pod's CPU limit can feed. */
  threads: number;
  /** Aborts on cancel and at the attempt's deadline. */
  signal: AbortSignal;
  /** Reports 0 to 1. The first call says that the input passed inspection, and turns `scanning` into `processing`. */
  progress(fraction: number): void;
  /** Says what the output lacks or what was guessed, in a sentence for the file's owner. A repeat is dropped. */
  warn(code: WarningCode, message: string): void;
  /** Adds to what is known of the input. */
  describeInput(facts: Facts): void;
  /** Adds to what is known of the output. */
  describeOutput(facts: Facts): void;
  /** Adds to the log that operators see. */
  log(text: string): void;
}

export interface Engine {
  /** Writes `task.output` and confirms its type and content, or throws. Calls never overlap. */
  convert(task: Task): Promise<void>;
  /** Ends whatever the engine keeps running. */
  close?(): Promise<void>;
}

export interface EngineSetup {
  /** A directory that lasts as long as the worker. No conversion may leave anything in it. */
  home: string;
  threads: number;
  /** True in a standby, which has time to get everything loaded before its work arrives. */
  warm: boolean;
}

/** What `index.ts` of an engine family exports as `startEngine`. */
export type StartEngine = (setup: EngineSetup) => Promise<Engine>;

/** The conversion cannot succeed, so there is no other attempt. The message is a sentence for the file's owner. */
export class ConversionFailure extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Something other than the input is at fault (a killed engine, a store that is away): another attempt may succeed. */
export class Interruption extends Error {}
