import { z } from 'zod';
import { plusSeconds } from '../../../core/time.ts';
import { checked, refusal } from '../errors.ts';
import { pageSize } from '../pages.ts';
import type { Period, Resolvers } from '../schema.generated.ts';
import { failuresOf, periodsOf, queueOf } from '../stats.ts';
import { storedWorkerTypes } from '../worker-types.ts';

const DAY_SECONDS = 24 * 3600;

export const stats: Resolvers = {
  Query: {
    stats(_, args, { catalog }) {
      const until = args.until ?? new Date();
      const since = args.since ?? plusSeconds(until, -DAY_SECONDS);
      if (since >= until) throw refusal('BAD_USER_INPUT', 'since must be before until.');
      return { since, until, workerTypes: storedWorkerTypes(catalog, args.workerType) };
    },
  },

  Stats: {
    total: async (window, _, { database }) => (await periodsOf(database, window, 1))[0] as Period,
    series: (window, args, { database }) =>
      periodsOf(database, window, checked(z.object({ points: pageSize }), args).points),
    failures: (window, _, { database }) => failuresOf(database, window),
    queue: (window, _, { database }) => queueOf(database, window),
  },
};
