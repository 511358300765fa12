import type { Tier } from './records/types.ts';

export const TIERS: Record<Tier, { maxFileBytes: number; bulkMax: number; conversionsPerDay: number }> = {
  free: { maxFileBytes: 10e6, bulkMax: 0, conversionsPerDay: 5 },
  pro: { maxFileBytes: 500e6, bulkMax: 20, conversionsPerDay: Infinity },
  max: { maxFileBytes: 2e9, bulkMax: 100, conversionsPerDay: Infinity },
};
