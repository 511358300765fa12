import { createHash, randomBytes } from 'node:crypto';

export function newSecret(): string {
  return `rm_${randomBytes(24).toString('hex')}`;
}

/** A secret is random and long, so a fast hash is enough. */
export function hashSecret(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}

export function bearerToken(authorization: string | null | undefined): string | undefined {
  return /^bearer +(.*)$/i.exec(authorization ?? '')?.[1];
}
