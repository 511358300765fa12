/**
 * The two OpenAPI documents. `openapi.yaml` is that of /v1, and /v2's is the same with every file of `openapi-v2/` laid
 * over it: maps merge, lists grow, and a key that ends in `!` replaces what was there.
 */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Document } from 'openapi-backend';
import { parse } from 'yaml';

export const VERSIONS = ['v1', 'v2'] as const;
export type Version = (typeof VERSIONS)[number];

/** Where the API serves it. */
export function contractPath(version: Version): string {
  return version === 'v1' ? '/openapi.json' : `/${version}/openapi.json`;
}

export function readContract(version: Version): Document {
  const read = (...path: string[]): unknown => parse(readFileSync(join(import.meta.dirname, ...path), 'utf8'));
  const additions = version === 'v1' ? [] : readdirSync(join(import.meta.dirname, 'openapi-v2')).sort();
  return additions.map((name) => read('openapi-v2', name)).reduce(overlay, read('openapi.yaml')) as Document;
}

function overlay(base: unknown, addition: unknown): unknown {
  if (Array.isArray(base) && Array.isArray(addition)) return [...base, ...addition];
  if (!isMap(base) || !isMap(addition)) return addition;
  const merged = { ...base };
  for (const [key, value] of Object.entries(addition)) {
    if (key.endsWith('!')) merged[key.slice(0, -1)] = value;
    else merged[key] = overlay(base[key], value);
  }
  return merged;
}

function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
