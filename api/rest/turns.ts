import { absentServer } from '../../core/unavailable.ts';

/** Runs the work for one key in turn, so that a repeated call finds the result of the first. */
export class Turns {
  readonly #last = new Map<string, Promise<unknown>>();

  async take<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const turn = (this.#last.get(key) ?? Promise.resolve()).then(work, sameFailureOr(work));
    this.#last.set(key, turn);
    try {
      return await turn;
    } finally {
      if (this.#last.get(key) === turn) this.#last.delete(key);
    }
  }
}

/** An outage that the call before has just waited out is not waited out again. */
function sameFailureOr<Result>(work: () => Promise<Result>): (error: unknown) => Promise<Result> {
  return (error) => (absentServer(error) ? Promise.reject(error as Error) : work());
}
