import { constants } from 'node:os';

/** One Ctrl-C arrives twice when a parent, such as npm or our own launcher, passes it on as well. */
const ECHO_MS = 500;

export class Interrupt extends Error {
  readonly exitCode: number;

  constructor(signal: NodeJS.Signals) {
    super('Interrupted.');
    this.exitCode = 128 + constants.signals[signal];
  }
}

/** The first signal calls `windDown`, and the next ends the process. */
export function onInterrupt(windDown: (interrupt: Interrupt) => void): void {
  let firstAt: number | undefined;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      const interrupt = new Interrupt(signal);
      if (firstAt === undefined) windDown(interrupt);
      firstAt ??= performance.now();
      if (performance.now() - firstAt > ECHO_MS) process.exit(interrupt.exitCode);
    });
  }
}
