import { getSystemErrorMap } from 'node:util';
import { RemoldError } from '../client/errors.ts';

/** The command line is wrong, and nothing was done. */
export class UsageError extends Error {}

export interface Reason {
  code: string;
  message: string;
}

/** A reason that is put into words already. */
export class Failure extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

const HINTS: Partial<Record<string, string>> = {
  unreachable: 'Run `remold doctor`.',
  service_too_old: 'Ask its operator to upgrade it.',
  unauthorized: 'Check REMOLD_API_KEY.',
  password_required: 'Give it with --ask-input-password, --input-password-file or --input-password-env.',
};

export function reasonOf(error: unknown): Reason {
  if (error instanceof Failure) return { code: error.code, message: error.message };
  if (error instanceof RemoldError) {
    return { code: error.code, message: [error.message, HINTS[error.code]].filter(Boolean).join(' ') };
  }
  const { errno = 0, message = String(error) } = error as Partial<NodeJS.ErrnoException>;
  const [code, text] = getSystemErrorMap().get(errno) ?? [];
  if (!code || !text) return { code: 'internal_error', message };
  return { code, message: `${text.charAt(0).toUpperCase()}${text.slice(1)}.` };
}

/** A fault of our own keeps its stack trace, for the bug report. */
export function explain(error: unknown): string {
  if (error instanceof TypeError || error instanceof RangeError || error instanceof ReferenceError) {
    return error.stack ?? error.message;
  }
  return error instanceof Error && !(error instanceof RemoldError) ? error.message : reasonOf(error).message;
}
