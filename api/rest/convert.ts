/** `POST /convert`: the five steps in one call. This file goes as far as the create. */
import type { ReadyFile } from '../../core/records/types.ts';
import { deliver, headersNaming, type Made } from './convert-answer.ts';
import { type ConvertForm, inFormTerms, readConvertForm } from './convert-form.ts';
import { planPipeline } from './create-pipeline.ts';
import { type Creating, createFrom, type Wanted } from './create.ts';
import { ApiError, invalidField, quote, toApiError } from './errors.ts';
import type { Remember } from './idempotency.ts';
import { importInto } from './import.ts';
import { Inputs } from './inputs.ts';
import { mergeSteps } from './merge-steps.ts';
import type { Call, Reply, Schemas } from './operation.ts';
import type { Reading } from './reader.ts';

/** What a repeat of the call needs to know of the first. */
type Created = Made & { answer: Schemas['Conversion'] | Schemas['Pipeline'] };

interface Received {
  files: ReadyFile[];
  assets: [path: string, file: ReadyFile][];
}

export async function convert(services: Creating & Reading, call: Call): Promise<Reply<unknown>> {
  // A repeat costs no conversion.
  if (!(await services.idempotency.isKnown(call))) await services.rates.checkConversions(call.caller);
  const isAsync = /(^|,)\s*respond-async\s*($|[,;])/i.test(String(call.upload.headers.prefer));
  const inputs = new Inputs(services, call.caller);
  let form: ConvertForm, deadline: number, created: Created;
  try {
    form = await readConvertForm(call, inputs);
    deadline = Date.now() + services.settings.convertWaitSeconds * 1000;
    if (isAsync && !form.keep) {
      throw invalidField('keep', 'cannot be false with "Prefer: respond-async": the conversion needs its input');
    }
    created = await createOnce(services, call, form, inputs);
  } catch (error) {
    await inputs.discard(error);
    const refusal = toApiError(error);
    throw refusal.status < 500 ? inFormTerms(refusal) : error;
  }
  if (!isAsync) return deliver(services, call, created, { keep: form.keep, deadline });
  const headers = {
    Location: `/${call.version}/${created.pipelineId ? 'pipelines' : 'conversions'}/${created.answer.id}`,
    'Preference-Applied': 'respond-async',
    ...headersNaming(created),
  };
  return { status: 202, body: created.answer, headers };
}

/** An upload counts by its bytes. An import counts by its address, and a repeat does not fetch it again. */
async function createOnce(
  services: Creating,
  call: Call,
  { uploads, sources, ...asked }: ConvertForm,
  inputs: Inputs,
): Promise<Created> {
  const isOneOfMany = uploads.length + sources.length > 1;
  const about = (what: string) => (error: unknown) => Promise.reject(isOneOfMany ? naming(what, error) : error);
  const received: Received = { files: [], assets: [] };
  const described = [];
  for (const { file: upload, assetPath } of uploads) {
    const file = await inputs.ingest(upload).catch(about(quote(assetPath ?? upload.name)));
    if (assetPath === undefined) received.files.push(file);
    else received.assets.push([assetPath, file]);
    described.push({ name: file.name, mime: file.mime, sha256: file.sha256, assetPath });
  }
  let own: Created | undefined;
  const body = { ...asked, sources, uploads: described };
  const created = await services.idempotency.once({ ...call, body }, async (remember) => {
    for (const [index, source] of sources.entries()) {
      received.files.push(await importInto(inputs, services, call, source).catch(about(`url ${index + 1}`)));
    }
    own = await create(services, call, received, asked.wanted, remember);
    return own;
  });
  if (created !== own) await inputs.discard();
  return created;
}

async function create(
  services: Creating,
  call: Call,
  received: Received,
  wanted: Wanted,
  remember: Remember,
): Promise<Created> {
  const files = [...received.files, ...received.assets.map(([, file]) => file)];
  const fileIds = files.map(({ _id }) => _id);
  const assets = Object.fromEntries(received.assets.map(([path, { _id }]) => [path, _id]));
  const steps = mergeSteps(received.files, assets, wanted, services.catalog.current);
  if (steps) {
    const { answer, lastId, accept } = await planPipeline(
      services,
      call,
      { reference: wanted.reference, steps },
      files,
    );
    const created = { answer, pipelineId: answer.id, conversionId: lastId, fileIds };
    await accept(remember(created));
    return created;
  }
  const item = { ...wanted, input_file_ids: received.files.map(({ _id }) => _id), assets };
  const createdAs = (answer: Schemas['Conversion']): Created => ({ answer, conversionId: answer.id, fileIds });
  return createdAs(await createFrom(services, call, item, files, (answer) => remember(createdAs(answer))));
}

/** Says which of several files was refused. */
function naming(what: string, error: unknown): unknown {
  if (!(error instanceof ApiError)) return error;
  return new ApiError(error.code, `${what}: ${error.message}`, error);
}
