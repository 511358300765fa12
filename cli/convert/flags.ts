import type { Params } from '../../core/catalog/types.ts';

/** What the command line of `remold convert` or `remold run` says. */
export interface Flags {
  to?: string;
  output?: string;
  recursive?: boolean;
  preset?: string;
  set?: Params;
  preserveMetadata?: boolean;
  reference?: string;
  isolate?: boolean;
  merge?: boolean;
  /** False after --no-assets. */
  assets?: boolean;
  overwrite?: boolean;
  update?: boolean;
  skipExisting?: boolean;
  cleanUp?: boolean;
  strict?: boolean;
  json?: boolean;
}

/** Where one password comes from. */
export interface SecretSource {
  key: string;
  label: string;
  ask?: boolean;
  file?: string;
  variable?: string;
}
