/** A resident LibreOffice, behind the script in `bridge/`. */
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { FormatName } from '../../core/catalog/formats.ts';
import { type Facts, LOG_TAIL_LENGTH, type WarningCode } from '../../core/worker-protocol.ts';
import { Interruption } from '../engine.ts';
import { type Context, killGroup, launch } from '../run.ts';

/** Only the system's Python can import `uno`. */
const PYTHON = '/usr/bin/python3';
const BRIDGE = join(import.meta.dirname, 'bridge', 'main.py');
const START_TIMEOUT_MS = 180_000;

export interface Filter {
  FilterName: string;
  FilterOptions?: string;
  FilterData?: Record<string, boolean | number | string>;
}

/** A file whose content takes the place of a word in a text document. */
export interface Insert {
  marker: string;
  path: string;
  filter: Filter;
}

export interface OfficeRequest {
  /** Those of the whole conversion, of which this may be one step. */
  source?: FormatName;
  target?: FormatName;
  input: string;
  /** Tried in turn. */
  importFilters: Filter[];
  password?: string;
  output: string;
  exportFilter: Filter;
  preserveMetadata: boolean;
  /** Brings all that a text document shows into its body, where Pandoc finds it. Its properties go to `properties.json` beside the output. */
  flatten?: boolean;
  inserts?: Insert[];
  sheet?: string;
  landscape?: boolean;
  fitToWidth?: boolean;
}

export interface OfficeAnswer {
  refusal?: 'protected' | 'unreadable' | 'no_such_sheet' | 'fixed_sheets' | 'crashed' | 'killed';
  /** With `no_such_sheet`: those that there are. */
  sheets?: string[];
  warnings?: { code: WarningCode; message: string }[];
  input?: Facts;
  output?: Facts;
}

/** Hears how much of a request is done, from 0 to 1. */
type OnProgress = (fraction: number) => void;

interface Bridge {
  child: ChildProcessWithoutNullStreams;
  directory: string;
  answers: AsyncIterator<string>;
  closed: Promise<unknown>;
  log: string;
}

export class Office {
  readonly #home: string;
  #bridge?: Bridge;

  constructor(home: string) {
    this.#home = home;
  }

  /** Starts LibreOffice if it does not run. After anything but a clean answer, the next call gets a new one. */
  async convert(context: Context, request: OfficeRequest, onProgress?: OnProgress): Promise<OfficeAnswer> {
    const resident = this.#bridge !== undefined;
    const answer = await this.#ask(context, request, onProgress);
    if (answer.refusal !== 'crashed' && answer.refusal !== 'killed') return answer;
    await this.stop();
    // One that has waited or worked before may have died of something other than this file.
    if (resident) return this.convert(context, request, onProgress);
    if (answer.refusal === 'killed') throw new Interruption('LibreOffice was killed');
    return answer;
  }

  async stop(): Promise<void> {
    const bridge = this.#bridge;
    this.#bridge = undefined;
    if (!bridge) return;
    killGroup(bridge.child);
    await bridge.closed;
    await rm(bridge.directory, { recursive: true, force: true, maxRetries: 3 });
  }

  async #ask({ signal, log }: Context, request: OfficeRequest, onProgress?: OnProgress): Promise<OfficeAnswer> {
    const starting = this.#bridge === undefined;
    const bridge = (this.#bridge ??= await startBridge(this.#home));
    const kill = (): void => killGroup(bridge.child);
    signal.addEventListener('abort', kill);
    try {
      signal.throwIfAborted();
      if (starting) await awaitStart(bridge);
      bridge.child.stdin.write(`${JSON.stringify(request)}\n`);
      const answer = await nextAnswer(bridge, onProgress);
      signal.throwIfAborted();
      return answer ?? { refusal: 'killed' };
    } catch (error) {
      await this.stop();
      throw signal.aborted ? signal.reason : error;
    } finally {
      signal.removeEventListener('abort', kill);
      if (bridge.log.trim()) log(`soffice: ${bridge.log.trim()}`);
      bridge.log = '';
    }
  }
}

async function startBridge(home: string): Promise<Bridge> {
  const directory = await mkdtemp(join(home, 'office-'));
  // The pipe goes to OSL_SOCKET_PATH where /tmp is read-only.
  const child = launch(PYTHON, ['-B', BRIDGE], directory, { env: { OSL_SOCKET_PATH: directory } });
  const bridge: Bridge = {
    child,
    directory,
    answers: createInterface({ input: child.stdout })[Symbol.asyncIterator](),
    closed: new Promise((resolve) => child.once('close', resolve)),
    log: '',
  };
  const note = (text: unknown): string => (bridge.log = (bridge.log + String(text)).slice(-LOG_TAIL_LENGTH));
  child.stderr.setEncoding('utf8').on('data', note);
  child.stdin.on('error', note);
  child.on('error', note).on('exit', () => killGroup(child));
  return bridge;
}

async function awaitStart(bridge: Bridge): Promise<void> {
  const timer = setTimeout(() => killGroup(bridge.child), START_TIMEOUT_MS);
  const answer = await nextAnswer(bridge);
  clearTimeout(timer);
  if (!answer) throw new Interruption(`LibreOffice did not start. ${bridge.log.slice(-500)}`);
}

async function nextAnswer({ answers }: Bridge, onProgress?: OnProgress): Promise<OfficeAnswer | undefined> {
  for (let line = await answers.next(); !line.done; line = await answers.next()) {
    const message = JSON.parse(line.value) as OfficeAnswer | { progress: number };
    if (!('progress' in message)) return message;
    onProgress?.(message.progress);
  }
  return undefined;
}
