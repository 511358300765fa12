import { hash, timingSafeEqual } from 'node:crypto';
import type { RequestHandler } from 'express';
import type { ApiSettings } from '../../core/settings.ts';
import { bearerToken } from '../api-keys.ts';
import { refusal } from './errors.ts';

export function accessOf(
  authorization: string | null | undefined,
  { adminToken, adminReadToken }: ApiSettings,
): 'write' | 'read' | undefined {
  const sent = digest(bearerToken(authorization) ?? '');
  const [writes, reads] = [adminToken, adminReadToken].map((token) => token && timingSafeEqual(sent, digest(token)));
  if (writes) return 'write';
  return reads ? 'read' : undefined;
}

/** Stands before GraphQL, so that nothing is read or parsed for a stranger. */
export function requireToken(settings: ApiSettings): RequestHandler {
  return (request, response, next) => {
    response.set('Cache-Control', 'no-store');
    if (accessOf(request.headers.authorization, settings)) return next();
    const errors = [refusal('UNAUTHENTICATED', 'Send an admin token as "Authorization: Bearer TOKEN".')];
    response.status(401).set('WWW-Authenticate', 'Bearer').json({ errors });
  };
}

/** Digests have one length, so comparing them tells nothing of the token's. */
function digest(token: string): Buffer {
  return hash('sha256', token, 'buffer');
}
