/** Turns a schema's complaint into a message that names the field, what came and what is allowed. */
import type { Context } from 'openapi-backend';
import { contractPath, type Version } from '../contract.ts';
import { ApiError, quote } from './errors.ts';

type Complaint = NonNullable<Context['validation']['errors']>[number];

export function invalidRequest({ validation, request }: Context, version: Version): ApiError {
  const complaint = validation.errors?.[0];
  if (!complaint) return new ApiError('invalid_request', 'The request does not fit the schema.');
  const [place = '', ...path] = complaint.instancePath.split('/').slice(1).map(unescapePointer);
  const roots: Record<string, unknown> = { requestBody: request.body, query: request.query, headers: request.headers };
  const value = path.reduce((parent, key) => (parent as Record<string, unknown> | undefined)?.[key], roots[place]);
  const { missingProperty, additionalProperty } = complaint.params as Record<string, string | undefined>;
  const extra = missingProperty ?? additionalProperty;
  const field = nameOf(extra && extra !== 'requestBody' ? [...path, extra] : path);
  const fault =
    additionalProperty === undefined
      ? faultOf(complaint, value, path)
      : `is not a field of this request; ${contractPath(version)} lists the fields`;
  const message = `${field || 'The body'} ${fault}.`;
  return new ApiError('invalid_request', message, {
    details: { field: field || undefined, ...itemAt(path, request.body) },
  });
}

/** The item of a bulk, or the step of a pipeline, that a path leads into. */
function itemAt([list, place]: string[], body: unknown): { index?: number; step?: string } {
  if (!place || (list !== 'items' && list !== 'steps')) return {};
  const index = Number(place);
  const name = (body as { steps?: ({ name?: unknown } | null)[] }).steps?.[index]?.name;
  return { index, step: list === 'steps' && typeof name === 'string' ? name.slice(0, 63) : undefined };
}

function faultOf({ keyword, message, params, instancePath }: Complaint, value: unknown, path: string[]): string {
  if (path.at(-2) === 'options' || path.at(-2) === 'params')
    return `must be a string, a number or a boolean, not ${kindOf(value)}`;
  if (keyword === 'required') return instancePath ? 'is required' : 'must be a JSON object';
  // Addresses and their headers are secrets.
  if (path.includes('url') || path.includes('headers')) return message ?? 'is invalid';
  if (keyword === 'enum') return `must be one of ${(params.allowedValues as string[]).join(', ')}, not ${show(value)}`;
  if (keyword === 'pattern') return `must be a MIME type such as "image/png", not ${quote(String(value))}`;
  // Text in the place of an object may be a whole request, with its password.
  const expectsStructure = keyword === 'type' && ['object', 'array'].includes(String(params.type));
  return `${message ?? 'is invalid'}, not ${expectsStructure ? kindOf(value) : show(value)}`;
}

function show(value: unknown): string {
  if (typeof value === 'string') return quote(value);
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : kindOf(value);
}

function kindOf(value: unknown): string {
  if (value === null) return 'null';
  if (Array.isArray(value)) return `an array of ${value.length}`;
  return typeof value === 'object' ? 'an object' : `a ${typeof value}`;
}

function nameOf(path: string[]): string {
  const parts = path.map((key) => (/^\d+$/.test(key) ? `[${key}]` : `.${key.slice(0, 60)}`));
  return parts.join('').replace(/^\./, '');
}

function unescapePointer(key: string): string {
  return key.replaceAll('~1', '/').replaceAll('~0', '~');
}
