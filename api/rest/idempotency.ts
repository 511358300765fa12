import { hash } from 'node:crypto';
import type { ClientSession, FindOneOptions } from 'mongodb';
import { isDuplicate, WRITE_TIMEOUT_MS } from '../../core/records/database.ts';
import { SCHEMA_VERSION } from '../../core/records/types.ts';
import { plusSeconds } from '../../core/time.ts';
import type { Services } from '../services.ts';
import { ApiError } from './errors.ts';
import type { Call } from './operation.ts';
import { Turns } from './turns.ts';

const LIFETIME_SECONDS = 24 * 3600;
/** A row refuses its duplicate before a majority read can see it. This read waits until it is safe. */
const LATEST: FindOneOptions = { readConcern: 'linearizable', maxTimeMS: WRITE_TIMEOUT_MS };

/** Gives the write that stores an answer, to go in the transaction that creates the records. */
export type Remember = (answer: unknown) => ((session: ClientSession) => Promise<unknown>) | undefined;

export class Idempotency {
  readonly #services: Services;
  readonly #turns = new Turns();

  constructor(services: Services) {
    this.#services = services;
  }

  /** Whether the call's key has an answer already, to this request or another. */
  async isKnown({ caller, idempotencyKey }: Call): Promise<boolean> {
    if (idempotencyKey === undefined) return false;
    const _id = rowIdOf(caller.account._id, idempotencyKey);
    return (await this.#services.database.idempotency.findOne({ _id })) !== null;
  }

  /** Runs `create`, unless the call's key has an answer already. */
  once<Answer>(call: Call, create: (remember: Remember) => Promise<Answer>): Promise<Answer> {
    if (call.idempotencyKey === undefined) return create(() => undefined);
    const { database, keyring } = this.#services;
    const accountId = call.caller.account._id;
    const _id = rowIdOf(accountId, call.idempotencyKey);
    // Fingerprints of /v1 are shared with the replicas of older releases, and name no route.
    const route = call.version === 'v1' ? '' : `${call.version} ${call.operation} `;
    const request = route + JSON.stringify(call.body, sortKeys);
    const remember: Remember = (answer) => (session) => {
      const row = { fingerprint: keyring.fingerprint(request), answer: JSON.stringify(answer) };
      const expiresAt = plusSeconds(new Date(), LIFETIME_SECONDS);
      return database.idempotency.insertOne({ _id, schema: SCHEMA_VERSION, accountId, ...row, expiresAt }, { session });
    };

    return this.#turns.take(_id, async () => {
      try {
        return (await this.#recall<Answer>(_id, request)) ?? (await create(remember));
      } catch (error) {
        // Another replica got the same call at the same moment.
        const first = isDuplicate(error) ? await this.#recall<Answer>(_id, request, LATEST) : undefined;
        if (first) return first;
        throw error;
      }
    });
  }

  async #recall<Answer>(_id: string, request: string, options?: FindOneOptions): Promise<Answer | undefined> {
    const row = await this.#services.database.idempotency.findOne({ _id }, options);
    if (!row) return undefined;
    if (this.#services.keyring.matches(request, row.fingerprint)) return JSON.parse(row.answer) as Answer;
    throw new ApiError('idempotency_conflict', 'This Idempotency-Key came with another body in the last 24 hours.');
  }
}

function rowIdOf(accountId: string, key: string): string {
  return `${accountId}:${hash('sha256', key)}`;
}

/** The order of an object's keys makes no other request. */
function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
