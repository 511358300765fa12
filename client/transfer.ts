/** Moves bytes to and from the object store's presigned addresses. */
import type { IncomingMessage } from 'node:http';
import { RemoldError } from './errors.ts';
import { chunksOf, retryAfterOf, send, textOf } from './http.ts';
import { Retries, type RetryPolicy } from './retries.ts';
import type { Source } from './source.ts';
import type { ProgressOptions } from './types.ts';

export async function putBytes(
  address: string,
  source: Source,
  policy: RetryPolicy,
  { mime, signal, shouldRetry, onProgress }: ProgressOptions & { mime: string },
): Promise<void> {
  const url = new URL(address);
  const headers = { 'content-type': mime, 'content-length': source.size };
  async function* counted(): AsyncIterable<Uint8Array> {
    let bytes = 0;
    for await (const chunk of source.read()) {
      bytes += chunk.length;
      onProgress?.({ step: 'upload', bytes, totalBytes: source.size });
      yield chunk;
    }
  }
  await new Retries(policy, { signal, shouldRetry: source.canRepeat ? shouldRetry : () => false }).run(async () => {
    const response = await send(url, { method: 'PUT', headers, body: counted(), signal });
    const text = await textOf(url, response, signal);
    if (response.statusCode !== 200) throw storeRefusal(url, response, text);
  });
}

/** Goes on from where a broken download stopped. `renew` gives a fresh address when the store refuses the last one. */
export async function* getBytes(
  addresses: { first?: string; renew(): Promise<string> },
  policy: RetryPolicy,
  options: ProgressOptions,
): AsyncIterable<Buffer> {
  const retries = new Retries(policy, options);
  let address = addresses.first;
  let bytes = 0;
  for (;;) {
    const isFresh = address === undefined;
    address ??= await addresses.renew();
    try {
      for await (const { chunk, totalBytes } of readFrom(new URL(address), bytes, options.signal)) {
        bytes += chunk.length;
        retries.reset();
        options.onProgress?.({ step: 'download', bytes, totalBytes });
        yield chunk;
      }
      return;
    } catch (error) {
      if (!isFresh && mayHaveExpired(error)) address = undefined;
      else await retries.waitOrThrow(error);
    }
  }
}

/** Stores answer a dead address with 400 or 403. On a 404, the API can say whether the file has expired. */
export function mayHaveExpired(error: unknown): boolean {
  return (
    error instanceof RemoldError && error.code === 'transfer_failed' && [400, 403, 404].includes(error.status ?? 0)
  );
}

async function* readFrom(
  url: URL,
  start: number,
  signal?: AbortSignal,
): AsyncIterable<{ chunk: Buffer; totalBytes: number }> {
  const response = await send(url, { headers: start > 0 ? { range: `bytes=${start}-` } : {}, signal });
  const { statusCode, headers } = response;
  if (statusCode !== 200 && statusCode !== 206) throw storeRefusal(url, response, await textOf(url, response, signal));
  // A proxy may ignore the range and send everything.
  let position = statusCode === 206 ? start : 0;
  const totalBytes = position + Number(headers['content-length'] ?? 0);
  for await (const whole of chunksOf(url, response, signal)) {
    const chunk = whole.subarray(Math.max(0, start - position));
    position += whole.length;
    if (chunk.length > 0) yield { chunk, totalBytes: Math.max(totalBytes, position) };
  }
}

function storeRefusal({ origin }: URL, response: IncomingMessage, text: string): RemoldError {
  const { statusCode: status } = response;
  const reason = /<Code>(\w{1,60})</.exec(text)?.[1];
  const message = `The object store at ${origin} answered ${status}${reason ? ` (${reason})` : ''}.`;
  return new RemoldError('transfer_failed', message, { status, retryAfterSeconds: retryAfterOf(response) });
}
