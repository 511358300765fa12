/** The fields of `POST /convert`, and the create request that they stand for. */
import { z } from 'zod';
import type { Destination } from '../../core/outbound.ts';
import type { FileRecord } from '../../core/records/types.ts';
import type { Wanted } from './create.ts';
import { ApiError, invalidField } from './errors.ts';
import { type Inputs, nameFrom, tooLarge } from './inputs.ts';
import { type FilePart, readForm } from './multipart.ts';
import type { Call } from './operation.ts';
import { TIERS } from '../../core/tiers.ts';

/** What a body may hold beside its file. */
const FORM_BYTES = 1e6;

const flag = z.stringbool({ truthy: ['true', '1'], falsy: ['false', '0'], error: 'must be true or false' });
const HEADERS = 'must be a JSON object of strings';
const headers = z
  .string()
  .transform(parseJson)
  .pipe(z.record(z.string(), z.string(HEADERS), HEADERS));

const Fields = z.object({
  file: z.never('must be a part with a filename, as `curl -F file=@NAME` sends it').optional(),
  url: z.string().optional(),
  url_headers: headers.optional(),
  to: z.string('is required: it names the target format'),
  preset: z.string().optional(),
  preserve_metadata: flag.optional(),
  reference: z
    .string()
    .regex(/^.{0,255}$/su, 'must have at most 255 characters')
    .optional(),
  export_url: z.string().optional(),
  export_headers: headers.optional(),
  keep: flag.default(true),
});

/** The names that create gives to what the form calls otherwise. */
const CREATE_NAMES = /^(?:target_format|preset\.id|export|options\.(.*))$/s;
const FORM_NAMES: Record<string, string> = { target_format: 'to', 'preset.id': 'preset', export: 'export_url' };

export interface ConvertForm {
  /** Stored, and not scanned yet. */
  uploads: FileRecord[];
  source?: Destination;
  wanted: Wanted;
  keep: boolean;
}

export async function readConvertForm({ caller, upload }: Call, inputs: Inputs): Promise<ConvertForm> {
  const maxBytes = TIERS[caller.account.tier].maxFileBytes + FORM_BYTES;
  if (Number(upload.headers['content-length']) > maxBytes) throw tooLarge(caller);
  async function* read(): AsyncIterable<Buffer> {
    let bytes = 0;
    for await (const chunk of upload.read()) {
      if ((bytes += chunk.length) > maxBytes) throw tooLarge(caller);
      yield chunk;
    }
  }

  let count = 0;
  const { fields, files } = await readForm({ ...upload, read }, async ({ field, filename, mime, body }: FilePart) => {
    if (field !== 'file') throw invalidField(field, 'came as a file, and only the field "file" may be one');
    if (++count > 1) throw invalidField(field, 'came twice');
    const file = await inputs.receive(() => ({ name: nameFrom(filename), mime, body }));
    if (file.size === 0) throw invalidField(field, 'is empty');
    return file;
  });
  return interpret(fields, files);
}

function interpret(sent: Map<string, string>, uploads: FileRecord[]): ConvertForm {
  // A web form sends its blank fields too.
  const { data, error } = Fields.safeParse(Object.fromEntries(sent.entries().filter(([, value]) => value !== '')));
  if (!data) throw invalidField(String(error.issues[0]?.path[0]), error.issues[0]?.message ?? 'is invalid');
  const { url, url_headers, export_url, export_headers, to, preset, preserve_metadata, reference, keep } = data;
  if (url && uploads.length > 0) throw invalidField('url', 'cannot come with a file: send one of the two');
  if (!url && uploads.length === 0) throw invalidField('file', 'is required, or else url');
  if (url_headers && !url) throw invalidField('url_headers', 'needs url');
  if (export_headers && !export_url) throw invalidField('export_headers', 'needs export_url');
  const wanted: Wanted = {
    target_format: to,
    preset: preset ? { id: preset } : undefined,
    preserve_metadata,
    reference,
    export: export_url ? { url: export_url, headers: export_headers } : undefined,
    options: Object.fromEntries(sent.entries().filter(([name]) => !Object.hasOwn(Fields.shape, name))),
  };
  return { uploads, source: url ? { url, headers: url_headers } : undefined, wanted, keep };
}

/** A refusal of create, under the name that the field has in the form. */
export function inFormTerms(error: ApiError): ApiError {
  const [name, option] = CREATE_NAMES.exec(String(error.details?.field)) ?? [];
  if (!name) return error;
  const field = option ?? FORM_NAMES[name] ?? name;
  const message = error.message.startsWith(name) ? field + error.message.slice(name.length) : error.message;
  return new ApiError(error.code, message, { details: { ...error.details, field } });
}

/** The parser's own message would quote a secret. */
function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
