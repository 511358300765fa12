import express, { type Request, type Response } from 'express';
import { invite } from './arrival.ts';
import { ApiError } from './errors.ts';

const MAX_BODY_BYTES = 1e6;
/** Deeper than any request, and shallow enough for every recursive reader. */
const MAX_DEPTH = 16;

// Every body is JSON, whatever Content-Type `curl -d` gave it.
const parse = express.json({ limit: MAX_BODY_BYTES, type: () => true, strict: false });

export async function readBody(request: Request, response: Response): Promise<unknown> {
  invite(request, response);
  const error = await new Promise<unknown>((resolve) => parse(request, response, resolve));
  if (error) {
    // The parser's own message quotes the body, which may hold a password.
    throw (error as { type?: string }).type === 'entity.too.large'
      ? new ApiError('request_too_large', `The body is over ${MAX_BODY_BYTES} bytes. Files go to upload_url.`)
      : new ApiError('invalid_request', 'The body is not valid JSON in UTF-8.');
  }
  if (typeof request.body === 'string')
    throw new ApiError('invalid_request', 'The body must be an object, not a string.');
  if (isDeeper(request.body, MAX_DEPTH)) throw new ApiError('invalid_request', 'The body is nested too deeply.');
  return request.body;
}

function isDeeper(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((child) => isDeeper(child, depth - 1));
}
