/** Records of finished conversions, as a busy installation would have them. The same arguments give the same ones. */
import { WORKER_TYPES } from '../../core/catalog/types.ts';
import { SCHEMA_VERSION } from '../../core/records/types.ts';
import { ERROR_CODES } from '../../core/worker-protocol.ts';

const BULK_SIZE = 60;

/** The conversion that was queued `number` steps of `gapMs` before `end`. Those of a bulk share their time. */
export function pastConversion(number, { end, gapMs }) {
  const group = Math.floor(number / BULK_SIZE);
  const inBulk = group % 4 === 1;
  const queuedAt = new Date(end - (inBulk ? group * BULK_SIZE : number) * gapMs);
  const startedAt = new Date(+queuedAt + (number % 100) * 10);
  const status = number % 7 === 0 ? 'failed' : number % 31 === 0 ? 'cancelled' : 'completed';
  const code = ERROR_CODES[Math.floor(number / 35) % ERROR_CODES.length];
  return {
    _id: `cnv-${String(1e9 - number).padStart(26, '0')}`,
    schema: SCHEMA_VERSION,
    rev: 1,
    accountId: `acc-${(inBulk ? group : number) % 3}`,
    tier: 'pro',
    requestId: `request-${number}`,
    bulkId: inBulk ? `blk-${group}` : undefined,
    workerType: WORKER_TYPES[number % WORKER_TYPES.length],
    input: { fileId: `fil-${number}`, key: 'k', name: `${number}.png`, mime: 'image/png', size: 1, sha256: '0' },
    target: 'webp',
    preset: 'web',
    options: {},
    preserveMetadata: false,
    hasPassword: false,
    status,
    active: false,
    progress: 0,
    backlog: false,
    falseStarts: 0,
    attempts: [],
    queuedAt,
    startedAt,
    finishedAt: new Date(+startedAt + 2000),
    error: status === 'failed' ? { code, message: 'It failed.' } : undefined,
  };
}

/** Stores those numbered from `from` up to `to`. */
export async function storeHistory(database, from, to, timing) {
  for (let start = from; start < to; start += 2000) {
    const records = Array.from({ length: Math.min(2000, to - start) }, (_, at) => pastConversion(start + at, timing));
    await database.conversions.insertMany(records);
  }
}
