import type { ConversionRequest, Snapshot, Warning } from '../../client/index.ts';
import type { Reason } from '../failure.ts';

export interface Source {
  /** As the user would write it. */
  path: string;
  /** The same with its folder's real path: one spelling for each file. */
  id: string;
  /** Device and inode, which its links share. */
  inode: string;
  /** Size and time of change. */
  stamp: string;
  /** The id of its file on the service, if it was an address. */
  importedAs?: string;
  /** Of a page: the files that it links to, by their paths from its folder. */
  assets?: Map<string, Source>;
}

export interface InputFile extends Source {
  mime: string;
  /** It was an argument, and not found in a folder. */
  isNamed: boolean;
  outputFolder: string;
}

export type Order = Omit<ConversionRequest, 'input_file_id'>;

export interface Task {
  input: Source;
  order: Order;
  output: string;
  overwrite: boolean;
}

export interface Outcome {
  input: string;
  status: 'converted' | 'skipped' | 'failed' | 'cancelled';
  output?: string;
  bytes?: number;
  conversionId?: string;
  reason?: Reason;
  /** Those of its output, also if an earlier run made it. */
  warnings?: Warning[];
  /** The snapshot of a conversion that completed. */
  conversion?: Snapshot;
}

export function failed(input: string, code: string, message: string): Outcome {
  return { input, status: 'failed', reason: { code, message } };
}

export function skipped(input: string, code: string, message: string, output?: string): Outcome {
  return { input, status: 'skipped', output, reason: { code, message } };
}
