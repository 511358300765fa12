import type { IncomingHttpHeaders } from 'node:http';
import type { Account, ApiKey } from '../../core/records/types.ts';
import { bearerToken, hashSecret } from '../api-keys.ts';
import type { Services } from '../services.ts';
import { batched } from './batch.ts';
import { ApiError } from './errors.ts';

export interface Caller {
  key: ApiKey;
  account: Account;
}

/** Reads key and account anew for every request, so that a revocation or a downgrade holds at once. */
export function createAuthenticator({
  database,
  settings,
}: Services): (headers: IncomingHttpHeaders) => Promise<Caller> {
  const findKey = batched(
    (hashes) =>
      database.apiKeys
        .aggregate<ApiKey & { accounts: Account[] }>([
          { $match: { hash: { $in: hashes } } },
          { $lookup: { from: 'accounts', localField: 'accountId', foreignField: '_id', as: 'accounts' } },
        ])
        .toArray(),
    (key) => key.hash,
  );

  return async (headers) => {
    const secret = bearerToken(headers.authorization) ?? headers['x-api-key']?.toString();
    if (!secret) throw unauthorized('Send an API key as "Authorization: Bearer KEY" or as "X-API-Key: KEY".');
    const key = await findKey(hashSecret(secret));
    const account = key?.accounts[0];
    if (!key || !account || key.revokedAt) throw unauthorized('The API key is unknown or revoked.');
    if (account.tier === 'free' && !settings.allowFreeTier) {
      throw new ApiError('forbidden', 'This account is on the free tier, and the API needs Pro or Max.');
    }
    return { key, account };
  };
}

function unauthorized(message: string): ApiError {
  return new ApiError('unauthorized', message, { headers: { 'WWW-Authenticate': 'Bearer' } });
}
