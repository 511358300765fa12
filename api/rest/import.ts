import { unescape } from 'node:querystring';
import { parse as parseDisposition } from 'content-disposition';
import { mayLink } from '../../core/catalog/assets.ts';
import { formatOfMime } from '../../core/catalog/formats.ts';
import { type Destination, type Download, OutboundError } from '../../core/outbound.ts';
import type { ReadyFile } from '../../core/records/types.ts';
import type { Services } from '../services.ts';
import { checkDestination } from './destinations.ts';
import { ApiError } from './errors.ts';
import { presentFile } from './files.ts';
import { type Incoming, Inputs, nameFrom, tooLarge } from './inputs.ts';
import type { Call, Reply, Schemas } from './operation.ts';
import { paced, PACE_RULE } from './pace.ts';
import { TIERS } from '../../core/tiers.ts';

type Source = Destination & { filename?: string };

export async function importFile(services: Services, call: Call<Source>): Promise<Reply<Schemas['File']>> {
  const inputs = new Inputs(services, call.caller);
  try {
    return { status: 201, body: presentFile(await importInto(inputs, services, call, call.body)) };
  } catch (error) {
    await inputs.discard(error);
    throw error;
  }
}

/** It stops when the client leaves, unless a repeat of the call could ask for its result. */
export async function importInto(inputs: Inputs, services: Services, call: Call, source: Source): Promise<ReadyFile> {
  const { outbound, settings } = services;
  checkDestination(outbound, 'import', source, 'url');
  const stop = new AbortController();
  if (call.idempotencyKey === undefined) call.onClose(() => stop.abort());
  const { maxFileBytes: maxBytes } = TIERS[call.caller.account.tier];
  const limits = { maxBytes, seconds: settings.importSeconds, signal: stop.signal };
  let { url } = source;
  const file = await inputs
    .receive(async () => {
      const download = await outbound.get('import', source, limits);
      url = download.url.href;
      return incoming(download, source);
    })
    .catch((error: unknown) => Promise.reject(error instanceof OutboundError ? refusalOf(call, error) : error))
    .finally(() => stop.abort());
  if (file.size === 0) throw failed('The server sent an empty file.');
  const ready = await inputs.ingest(file);
  if (mayLink(formatOfMime(ready.mime))) await noteAddress(services, ready, url);
  return ready;
}

async function noteAddress({ database, keyring }: Services, { _id }: ReadyFile, url: string): Promise<void> {
  await database.files.updateOne({ _id, state: 'ready' }, { $set: { importedFrom: keyring.seal({ url }, _id) } });
}

function incoming(download: Download, { filename }: Source): Incoming {
  const { status, headers, body } = download;
  // Any other success has no body, or only a part of the file.
  if (status !== 200 && status !== 203) throw failed(`The server answered ${status}.`, { status });
  return {
    name: filename ?? nameOf(download),
    mime: String(headers['content-type'] ?? '').slice(0, 255),
    body: paced(body, () => failed(`The server ${PACE_RULE}.`)),
  };
}

function nameOf({ headers, url }: Download): string {
  const { filename } = parseDisposition(String(headers['content-disposition'] ?? '')).parameters;
  return nameFrom(filename || unescape(url.pathname));
}

function refusalOf({ caller }: Call, { kind, message }: OutboundError): ApiError {
  if (kind === 'too_large') return tooLarge(caller);
  return kind === 'refused' ? new ApiError('address_refused', message, { details: { field: 'url' } }) : failed(message);
}

function failed(cause: string, details?: { status: number }): ApiError {
  return new ApiError('import_failed', `The import failed. ${cause}`, { details });
}
