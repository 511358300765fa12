import { basename } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Api, keyed, route } from './api.ts';
import { RemoldError } from './errors.ts';
import { mergeSteps, type Part } from './merge-steps.ts';
import { Pipelines } from './pipelines.ts';
import { poll, polling } from './polling.ts';
import { isAddress, nameOf, pathOf, type Source, withSource } from './source.ts';
import { getBytes, mayHaveExpired, putBytes } from './transfer.ts';
import type * as T from './types.ts';
import { Webhooks } from './webhooks.ts';
import { refuseIfPresent, writeWhole } from './whole-file.ts';

const DETECT = 'application/octet-stream';
const CANCEL_MS = 5000;
const V1_FIELDS = new Set(['input_file_id', 'target_format', 'preset', 'options', 'preserve_metadata']);

/** A client of one Remold service, under one API key. */
export class Remold {
  readonly pipelines: Pipelines;
  readonly webhooks: Webhooks;
  readonly #api: Api;
  #formats?: T.Formats;

  constructor(options: T.ClientOptions = {}) {
    this.#api = new Api(options);
    this.pipelines = new Pipelines(this.#api);
    this.webhooks = new Webhooks(this.#api);
  }

  /** Takes all five steps. An abort also cancels the conversion. */
  async convert(input: T.Input, options: T.ConvertOptions): Promise<T.Snapshot> {
    await checkOutput(options);
    const file = await this.upload(input, options);
    const preset = options.preset ?? (await this.#firstPreset(file.mime_type, options));
    const assets = await this.#uploadAssets(options.assets, options);
    const request = { ...wantedBy({ ...options, preset }), input_file_id: file.id, assets };
    const { id } = await this.createConversion(request, options);
    const conversion = await cancelOnAbort(this.waitFor(id, options), (call) => this.cancel(id, call), options);
    return this.#deliver(conversion, options);
  }

  /** Makes one PDF or one archive of several inputs, by a pipeline. Gives its last step, with the warnings of all. */
  async merge(inputs: (T.Input | T.Described)[], options: T.MergeOptions): Promise<T.Snapshot> {
    if (inputs.length < 2) throw new RemoldError('invalid_request', 'A merge needs two inputs or more.');
    await checkOutput(options);
    const parts: Part[] = [];
    for (const item of inputs) {
      const described: T.Described = typeof item === 'object' && 'input' in item ? item : { input: item };
      const { input, assets, ...facts } = described;
      const { id, original_name: title, mime_type: mime } = await this.upload(input, { ...options, ...facts });
      parts.push({ input: { file: id }, title, mime, assets: await this.#uploadAssets(assets, options) });
    }
    const steps = mergeSteps({ ...wantedBy(options), name: 'merge' }, parts, await this.formats(options));
    const { id } = await this.pipelines.create({ steps, reference: options.reference }, options);
    const { onProgress } = options;
    const tell = ({ steps }: T.Pipeline): void =>
      steps.forEach(({ conversion }) => conversion && onProgress?.({ step: 'convert', conversion }));
    const waiting = this.pipelines.waitFor(id, { ...options, onProgress: onProgress && tell });
    const done = await cancelOnAbort(waiting, (call) => this.pipelines.cancel(id, call), options);
    return this.#deliver({ ...(done.steps.at(-1)?.conversion as T.Snapshot), warnings: done.warnings }, options);
  }

  /** The targets, presets and options of the key's tier, by the MIME type of the source. */
  async formats(options: T.CallOptions = {}): Promise<T.Formats> {
    return (await this.#api.callNewest<{ formats: T.Formats }>('GET', '/formats', options)).formats;
  }

  /** The newest version of the API that the service has. */
  async apiVersion(options: T.CallOptions = {}): Promise<T.Version> {
    if (!this.#api.newest) await this.formats(options);
    return this.#api.newest ?? 'v1';
  }

  /** Presigns, puts and finalizes. An address is imported instead. */
  async upload(input: T.Input, options: T.UploadOptions = {}): Promise<T.FileRecord> {
    if (isAddress(input)) {
      return this.importFile(
        { url: (input as string | URL).toString(), filename: options.filename, headers: options.headers },
        options,
      );
    }
    const { filename = nameOf(input), mime = DETECT } = options;
    const reserveAndPut = async (source: Source, mayRenew: boolean): Promise<T.Reservation> => {
      if (source.size === 0) throw new RemoldError('invalid_input', 'The file is empty.');
      const reservation = await this.presignUpload({ filename, size: source.size, mime }, options);
      try {
        await putBytes(reservation.upload_url, source, this.#api.policy, { ...options, mime });
        return reservation;
      } catch (error) {
        // The retry of a long upload finds its address dead.
        if (mayRenew && mayHaveExpired(error)) return reserveAndPut(source, false);
        throw error;
      }
    };
    const reservation = await withSource(input, options, (source) => reserveAndPut(source, source.canRepeat));
    options.onProgress?.({ step: 'finalize' });
    return this.finalize(reservation.file_id, { storage_key: reservation.storage_key, declared_mime: mime }, options);
  }

  presignUpload(body: T.PresignRequest, options: T.CallOptions = {}): Promise<T.Reservation> {
    return this.#api.call('POST', '/files/presign-upload', { ...options, body });
  }

  /** `mime` must be the presigned one. */
  put(reservation: T.Reservation, input: T.Input, options: T.UploadOptions & { mime: string }): Promise<void> {
    return withSource(input, options, (source) => putBytes(reservation.upload_url, source, this.#api.policy, options));
  }

  finalize(fileId: string, body: T.FinalizeRequest, options: T.CallOptions = {}): Promise<T.FileRecord> {
    return this.#api.callNewest('POST', route`/files/${fileId}/finalize`, { ...options, body, slow: true });
  }

  /** Has the service fetch a file. */
  importFile(body: T.ImportRequest, options: T.CallOptions = {}): Promise<T.FileRecord> {
    return this.#api.call('POST', '/files/import', { ...options, version: 'v2', body, slow: true });
  }

  getFile(fileId: string, options: T.CallOptions = {}): Promise<T.FileRecord> {
    return this.#api.call('GET', route`/files/${fileId}`, { ...options, version: 'v2' });
  }

  /** The inputs and outputs that can still be used, newest first. */
  listFiles(options: T.ListOptions = {}): AsyncIterable<T.FileRecord> {
    return this.#api.list('/files', options);
  }

  deleteFile(fileId: string, options: T.CallOptions = {}): Promise<void> {
    return this.#api.delete(route`/files/${fileId}`, options);
  }

  createConversion(body: T.CreateRequest, options: T.CreateOptions = {}): Promise<T.Conversion> {
    return this.#api.call('POST', '/conversions', { ...keyed(options), version: versionFor([body]), body });
  }

  createBulk(items: T.CreateRequest[], options: T.BulkOptions = {}): Promise<T.Bulk> {
    const alone = { ...keyed(options), version: versionFor(items), body: { items } };
    if (!options.shareJobs) return this.#api.call('POST', '/conversions/bulk', alone);
    const shared = { ...alone, body: { items, share_jobs: true } };
    return this.#api.callNewest('POST', '/conversions/bulk', shared, alone.version === 'v1' ? alone : shared);
  }

  getBulk(id: string, options: T.PollOptions = {}): Promise<T.BulkSnapshot> {
    return this.#api.call('GET', route`/bulks/${id}`, { ...polling(options), version: 'v2' });
  }

  cancelBulk(id: string, options: T.CallOptions = {}): Promise<T.BulkSnapshot> {
    return this.#api.call('POST', route`/bulks/${id}/cancel`, { ...options, version: 'v2' });
  }

  getConversion(id: string, options: T.PollOptions = {}): Promise<T.Snapshot> {
    return this.#api.callNewest('GET', route`/conversions/${id}`, polling(options));
  }

  /** Newest first. */
  listConversions(filter: T.ConversionFilter = {}): AsyncIterable<T.Snapshot> {
    const { status, reference, bulkId: bulk_id, createdAfter: created_after, createdBefore: created_before } = filter;
    return this.#api.list('/conversions', filter, { status, reference, bulk_id, created_after, created_before });
  }

  /** The account's limits, and what it converted on each day. */
  usage(options: T.UsageOptions = {}): Promise<T.Usage> {
    return this.#api.call('GET', '/usage', {
      ...options,
      version: 'v2',
      query: { from: options.from, to: options.to },
    });
  }

  /** Gives the snapshot of the completed conversion, and throws if it fails or is cancelled. */
  async waitFor(id: string, options: T.WaitOptions = {}): Promise<T.Snapshot> {
    const { onProgress } = options;
    const conversion = await poll(
      (call) => this.getConversion(id, call),
      ({ status }) => ['completed', 'failed', 'cancelled'].includes(status),
      { ...options, onProgress: onProgress && ((conversion) => onProgress({ step: 'convert', conversion })) },
    );
    if (conversion.status === 'completed') return conversion;
    const message = conversion.error_message ?? 'The conversion was cancelled.';
    throw new RemoldError(conversion.error_code ?? 'cancelled', message, { conversion });
  }

  cancel(id: string, options: T.CallOptions = {}): Promise<T.Snapshot> {
    return this.#api.callNewest('POST', route`/conversions/${id}/cancel`, options);
  }

  /** The output of a completed conversion, named by its id or its snapshot. */
  download(conversion: string | T.Snapshot, options: T.ProgressOptions = {}): Readable {
    const { id, output } = typeof conversion === 'string' ? { id: conversion, output: null } : conversion;
    const addresses = { first: output?.download_url, renew: () => this.#downloadAddress(id, options) };
    return Readable.from(getBytes(addresses, this.#api.policy, options), { objectMode: false });
  }

  /** Downloads to a file, which appears whole or not at all. Missing folders are made. */
  async save(conversion: string | T.Snapshot, path: string | URL, options: T.SaveOptions = {}): Promise<void> {
    if (!options.overwrite) await refuseIfPresent(pathOf(path));
    await writeWhole(pathOf(path), this.download(conversion, options), options.overwrite);
  }

  async #uploadAssets(
    assets: T.ConvertOptions['assets'],
    { signal, shouldRetry, onProgress }: T.ProgressOptions,
  ): Promise<T.CreateRequest['assets']> {
    const ids = [];
    for (const [path, input] of Object.entries(assets ?? {})) {
      const file = await this.upload(input, { signal, shouldRetry, onProgress, filename: basename(path) });
      ids.push([path, file.id] as const);
    }
    return ids.length > 0 ? Object.fromEntries(ids) : undefined;
  }

  async #deliver(conversion: T.Snapshot, options: T.MergeOptions): Promise<T.Snapshot> {
    const { output, signal } = options;
    if (isPath(output)) await this.save(conversion, output, options);
    else if (output) await pipeline(this.download(conversion, options), output, { signal });
    return conversion;
  }

  async #firstPreset(mime: string, options: T.ConvertOptions): Promise<string> {
    if (!this.#formats?.[mime]?.[options.to]) this.#formats = await this.formats(options);
    // For a pair that is not offered any id will do: the API's refusal names the pairs that are.
    return this.#formats[mime]?.[options.to]?.presets[0]?.id ?? 'standard';
  }

  async #downloadAddress(id: string, options: T.CallOptions): Promise<string> {
    const conversion = await this.getConversion(id, options);
    if (conversion.output) return conversion.output.download_url;
    throw conversion.status === 'completed'
      ? new RemoldError('output_expired', 'The output has expired or was deleted.', { conversion })
      : new RemoldError('not_ready', `The conversion is ${conversion.status}, so it has no output.`, { conversion });
  }
}

function isPath(output: T.MergeOptions['output']): output is string | URL {
  return typeof output === 'string' || output instanceof URL;
}

/** A file in the way is found before any work is done. */
async function checkOutput({ output, overwrite }: T.MergeOptions): Promise<void> {
  if (isPath(output) && !overwrite) await refuseIfPresent(pathOf(output));
}

function wantedBy(options: T.MergeOptions): Omit<T.StepRequest, 'name' | 'inputs'> {
  return {
    target_format: options.to,
    preset: options.preset === undefined ? undefined : { id: options.preset },
    options: options.options,
    preserve_metadata: options.preserveMetadata,
    reference: options.reference,
    export: options.export,
  };
}

async function cancelOnAbort<Result>(
  waiting: Promise<Result>,
  cancel: (options: T.CallOptions) => Promise<unknown>,
  { signal }: T.CallOptions,
): Promise<Result> {
  try {
    return await waiting;
  } catch (error) {
    if (signal?.aborted) await cancel({ signal: AbortSignal.timeout(CANCEL_MS) }).catch(() => {});
    throw error;
  }
}

/** What /v1 can take goes there: every service has it, and an Idempotency-Key answers for one version alone. */
function versionFor(requests: T.CreateRequest[]): T.Version {
  const fitsV1 = (request: T.CreateRequest): boolean =>
    request.preset !== undefined &&
    Object.entries(request).every(([field, value]) => value === undefined || V1_FIELDS.has(field));
  return requests.every(fitsV1) ? 'v1' : 'v2';
}
