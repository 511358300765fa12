import type { StepRequest } from '../../client/index.ts';

/** Steps whose inputs are still on this machine. Its paths start from the working folder. */
export interface Job {
  reference?: string;
  steps: JobStep[];
}

export interface JobStep extends Omit<StepRequest, 'inputs' | 'assets'> {
  /** What the results call it. */
  title: string;
  /** A `file` is the path of a file or a folder, or an address. */
  inputs: ({ file: string } | { step: string })[];
  /** Local files for its page, beside those that the search for links finds. */
  assets?: Record<string, string>;
  output?: string;
  /** It is to hold its inputs, however few. */
  isMerge?: boolean;
}
