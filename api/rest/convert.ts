/** `POST /convert`: the five steps in one call. This file goes as far as the create. */
import type { ReadyFile } from '../../core/records/types.ts';
import { deliver } from './convert-answer.ts';
import { type ConvertForm, inFormTerms, readConvertForm } from './convert-form.ts';
import { type Creating, createFrom } from './create.ts';
import { invalidField, toApiError } from './errors.ts';
import { importInto } from './import.ts';
import { Inputs } from './inputs.ts';
import type { Call, Reply, Schemas } from './operation.ts';
import type { Reading } from './reader.ts';

export async function convert(services: Creating & Reading, call: Call): Promise<Reply<unknown>> {
  // A repeat costs no conversion.
  if (!(await services.idempotency.isKnown(call))) await services.rates.checkConversions(call.caller);
  const isAsync = /(^|,)\s*respond-async\s*($|[,;])/i.test(String(call.upload.headers.prefer));
  const inputs = new Inputs(services, call.caller);
  let form: ConvertForm, deadline: number, conversion: Schemas['Conversion'];
  try {
    form = await readConvertForm(call, inputs);
    deadline = Date.now() + services.settings.convertWaitSeconds * 1000;
    if (isAsync && !form.keep) {
      throw invalidField('keep', 'cannot be false with "Prefer: respond-async": the conversion needs its input');
    }
    conversion = await createOnce(services, call, form, inputs);
  } catch (error) {
    await inputs.discard(error);
    const refusal = toApiError(error);
    throw refusal.status < 500 ? inFormTerms(refusal) : error;
  }
  if (!isAsync) return deliver(services, { ...call, id: conversion.id }, { keep: form.keep, deadline });
  const headers = {
    Location: `/${call.version}/conversions/${conversion.id}`,
    'Preference-Applied': 'respond-async',
    'Remold-Conversion-Id': conversion.id,
  };
  return { status: 202, body: conversion, headers };
}

/** An upload counts by its bytes. An import counts by its address, and a repeat does not fetch it again. */
async function createOnce(
  services: Creating,
  call: Call,
  { uploads, source, ...asked }: ConvertForm,
  inputs: Inputs,
): Promise<Schemas['Conversion']> {
  const files: ReadyFile[] = [];
  for (const upload of uploads) files.push(await inputs.ingest(upload));
  const body = { ...asked, source, uploads: files.map(({ name, mime, sha256 }) => ({ name, mime, sha256 })) };
  let createdId: string | undefined;
  const conversion = await services.idempotency.once({ ...call, body }, async (remember) => {
    if (source) files.push(await importInto(inputs, services, call, source));
    const created = await createFrom(
      services,
      call,
      { ...asked.wanted, input_file_id: files[0]?._id ?? '' },
      files,
      remember,
    );
    createdId = created.id;
    return created;
  });
  if (conversion.id !== createdId) await inputs.discard();
  return conversion;
}
