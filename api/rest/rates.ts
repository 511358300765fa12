import { Redis } from 'ioredis';
import { RateLimiterMemory, RateLimiterRedis } from 'rate-limiter-flexible';
import type { Services } from '../services.ts';
import type { Caller } from './auth.ts';
import { type ApiError, tooMany } from './errors.ts';
import { TIERS } from '../../core/tiers.ts';

const DAY_MS = 86_400_000;

interface Bucket {
  code: 'rate_limited' | 'conversion_rate_limited' | 'daily_limit_reached';
  unit: string;
  key: string;
  limit: number;
  seconds: number;
}

type Refund = () => Promise<void>;

/** The three buckets, shared through Redis, and counted in memory while Redis is away. */
export class Rates {
  readonly #settings: Services['settings'];
  readonly #counter: RateLimiterRedis;

  constructor({ settings, log }: Services) {
    const redis = new Redis(settings.redisUrl, {
      enableOfflineQueue: false,
      enableAutoPipelining: true,
      commandTimeout: 1000,
      // Drops the connection to a frozen server, after which calls no longer wait for it.
      socketTimeout: 1000,
      autoResendUnfulfilledCommands: false,
      maxRetriesPerRequest: 0,
      retryStrategy: (times) => Math.min(times * 100, 1000),
    });
    const warn = (error: Error): void => log.warn({ err: error }, 'Redis is away, so rates are counted in memory');
    redis.on('error', () => {}).once('error', warn);
    redis.on('ready', () => redis.off('error', warn).once('error', warn));
    // Each key has its own limit, so the library only counts.
    const window = { points: Number.MAX_SAFE_INTEGER, duration: 60, keyPrefix: 'remold' };
    const insuranceLimiter = new RateLimiterMemory(window);
    this.#counter = new RateLimiterRedis({
      ...window,
      storeClient: redis,
      rejectIfRedisNotReady: true,
      insuranceLimiter,
    });
    this.#settings = settings;
  }

  async chargeRequest({ key }: Caller): Promise<void> {
    const limit = key.requestsPerMinute ?? this.#settings.requestsPerMinute;
    await this.#charge({ code: 'rate_limited', unit: 'requests a minute', key: `r:${key._id}`, limit, seconds: 60 }, 1);
  }

  /** Charges `count` conversions, and gives them back unless `create` succeeds. */
  async chargeConversions(caller: Caller, count: number, create: () => Promise<void>): Promise<void> {
    const charges = await Promise.allSettled(
      this.#conversionBuckets(caller).map((bucket) => this.#charge(bucket, count)),
    );
    try {
      for (const charge of charges) if (charge.status === 'rejected') throw charge.reason;
      await create();
    } catch (error) {
      for (const charge of charges) if (charge.status === 'fulfilled') await charge.value();
      throw error;
    }
  }

  /** Refuses now what a create would be refused for, and charges nothing. */
  async checkConversions(caller: Caller): Promise<void> {
    for (const bucket of this.#conversionBuckets(caller).filter(({ limit }) => limit < Infinity)) {
      const used = await this.#counter.get(bucket.key);
      if (used && used.consumedPoints >= bucket.limit) throw exhausted(bucket, used.msBeforeNext);
    }
  }

  #conversionBuckets({ key, account }: Caller): Bucket[] {
    const now = Date.now();
    const daily: Bucket = {
      code: 'daily_limit_reached',
      unit: 'conversions a day',
      key: `d:${account._id}:${Math.floor(now / DAY_MS)}`,
      limit: TIERS[account.tier].conversionsPerDay,
      seconds: Math.ceil((DAY_MS - (now % DAY_MS)) / 1000),
    };
    const perMinute: Bucket = {
      code: 'conversion_rate_limited',
      unit: 'conversions a minute',
      key: `c:${key._id}`,
      limit: key.conversionsPerMinute ?? this.#settings.conversionsPerMinute,
      seconds: 60,
    };
    return [daily, perMinute];
  }

  /** Admits while one token is left, and then charges in full. */
  async #charge(bucket: Bucket, points: number): Promise<Refund> {
    const duration = { customDuration: bucket.seconds };
    const { consumedPoints, msBeforeNext } = await this.#counter.consume(bucket.key, points, duration);
    const resetAt = Date.now() + msBeforeNext;
    const refund: Refund = async () => {
      // A refund after the window's end would open the next one below zero.
      if (Date.now() < resetAt - 200) await this.#counter.reward(bucket.key, points, duration);
    };
    if (consumedPoints - points < bucket.limit) return refund;
    await refund();
    throw exhausted(bucket, msBeforeNext);
  }
}

function exhausted({ code, limit, unit }: Bucket, msLeft: number): ApiError {
  return tooMany(code, `The limit of ${limit} ${unit} is reached.`, limit, msLeft);
}
