import type { FormatName } from './formats.ts';
import type { Program } from './own-formats.ts';

export const WORKER_TYPES = ['image', 'audio', 'video', 'document', 'archive'] as const;
export type WorkerType = (typeof WORKER_TYPES)[number];

/** `browser` and `ocr` serve conversions of the worker types, and an installation may do without them. */
export const BUILT_IN_CLASSES = [...WORKER_TYPES, 'browser', 'ocr'] as const;
export type BuiltInClass = (typeof BUILT_IN_CLASSES)[number];

export function isWorkerType(name: string): name is WorkerType {
  return WORKER_TYPES.some((type) => type === name);
}

export function isBuiltInClass(name: string): name is BuiltInClass {
  return BUILT_IN_CLASSES.some((builtIn) => builtIn === name);
}

export type ParamValue = string | number | boolean;

/** What an engine is told: a preset's parameters, overridden by the parsed options. */
export type Params = Record<string, ParamValue>;

export interface Preset {
  id: string;
  label: string;
  params: Params;
  /** Where this preset runs, if not where its pair does. It is not offered without that class. */
  className?: BuiltInClass;
  /** Taken beside the pair's, with this preset alone. */
  options?: Option[];
}

interface OptionBase {
  key: string;
  label: string;
  group: string;
  help: string;
  /** Shown to clients. The engine applies it, so it never overrides a preset. */
  default?: ParamValue;
  proOnly?: boolean;
  /** Sealed in the record, and never echoed or logged. */
  secret?: boolean;
}

export type Option = OptionBase &
  (
    | { type: 'integer' | 'number'; min: number; max: number; step?: number }
    | { type: 'enum'; values: string[] }
    | { type: 'boolean' }
    | {
        type: 'string';
        /** Says what is allowed, for the error message. */ expects: string;
        accepts(value: string): boolean;
      }
  );

/** One source and one target that really convert. */
export interface Pair {
  source: FormatName;
  target: FormatName;
  /** What clients see as `worker_type`. */
  worker: WorkerType;
  /** Where the pair runs, if not in the class of its worker type. It is not offered without that class. */
  className?: BuiltInClass;
  /** The first is what the command and the client choose when none is named. */
  presets: Preset[];
  options: Option[];
  /** Says what is wrong with a combination of values that are each valid, or nothing. */
  conflict?(params: Params): string | undefined;
}

/** A pair in a catalog. An operator's class brings formats and a worker type of its own, so the names are open. */
export interface Offer extends Omit<Pair, 'source' | 'target' | 'worker'> {
  source: string;
  sourceMime: string;
  target: string;
  targetMime: string;
  worker: string;
  /** Only the pairs of an operator's class have one. */
  program?: Program;
}
