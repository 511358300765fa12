/** The fields of `POST /convert`, and the create request that they stand for. */
import pLimit from 'p-limit';
import { z } from 'zod';
import { MAX_ASSETS } from '../../core/catalog/assets.ts';
import type { Destination } from '../../core/outbound.ts';
import { checkInputCount } from '../../core/records/orders.ts';
import type { FileRecord } from '../../core/records/types.ts';
import type { Wanted } from './create.ts';
import { ApiError, invalidField, quote } from './errors.ts';
import { type Inputs, nameFrom, tooLarge } from './inputs.ts';
import { type FilePart, type Form, readForm } from './multipart.ts';
import type { Call } from './operation.ts';
import { TIERS } from '../../core/tiers.ts';

/** What a body may hold beside its files. */
const FORM_BYTES = 1e6;
/** Hundreds of small parts may come in one breath, and must not fill the queue for the store. */
const PARTS_AT_ONCE = 4;

const flag = z.stringbool({ truthy: ['true', '1'], falsy: ['false', '0'], error: 'must be true or false' });
const HEADERS = 'must be a JSON object of strings';
const headers = z
  .string()
  .transform(parseJson)
  .pipe(z.record(z.string(), z.string(HEADERS), HEADERS));

const Fields = z.object({
  file: z.never('must be a part with a filename, as `curl -F file=@NAME` sends it').optional(),
  asset: z.never('must be a part with a filename, as `curl -F asset=@PATH` sends it').optional(),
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
const CREATE_NAMES = /^(?:target_format|preset\.id|export|input_file_ids|inputs|steps|assets|options\.(.*))$/s;
const FORM_NAMES: Record<string, string> = {
  target_format: 'to',
  'preset.id': 'preset',
  export: 'export_url',
  input_file_ids: 'file',
  inputs: 'file',
  steps: 'file',
  assets: 'asset',
};

/** An input or an asset that is stored, and not scanned yet. */
interface Uploaded {
  file: FileRecord;
  assetPath?: string;
}

export interface ConvertForm {
  uploads: Uploaded[];
  sources: Destination[];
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

  const { tier } = caller.account;
  const limit = pLimit(PARTS_AT_ONCE);
  const paths = new Set<string>();
  let count = 0;
  const form = await readForm({ ...upload, read }, async (part): Promise<Uploaded> => {
    const { field, filename, mime, body } = part;
    if (field === 'file') checkInputCount(tier, ++count);
    else notePath(part, paths);
    const file = await limit(() => inputs.receive(() => ({ name: nameFrom(filename), mime, body })));
    if (field === 'asset') return { file, assetPath: filename };
    if (file.size === 0) throw invalidField(field, `${quote(file.name)} is empty`);
    return { file };
  });
  const meant = interpret(form);
  checkInputCount(tier, meant.sources.length);
  return meant;
}

function notePath({ field, filename }: FilePart, paths: Set<string>): void {
  if (field !== 'asset')
    throw invalidField(field, 'came as a file, and only the fields "file" and "asset" may be files');
  if (paths.has(filename)) throw invalidField(field, `${quote(filename)} came twice`);
  if (paths.add(filename).size > MAX_ASSETS) throw invalidField(field, `came more than ${MAX_ASSETS} times`);
}

function interpret({ fields, files: uploads }: Form<Uploaded>): ConvertForm {
  const sent = new Map(fields);
  const [repeated] =
    fields.find(([name], index) => name !== 'url' && fields.findIndex(([other]) => other === name) < index) ?? [];
  if (repeated) throw invalidField(repeated, 'came twice');
  // A web form sends its blank fields too.
  const { data, error } = Fields.safeParse(Object.fromEntries(sent.entries().filter(([, value]) => value !== '')));
  if (!data) throw invalidField(String(error.issues[0]?.path[0]), error.issues[0]?.message ?? 'is invalid');
  const urls = fields.flatMap(([name, value]) => (name === 'url' && value ? [value] : []));
  const hasFile = uploads.some(({ assetPath }) => assetPath === undefined);
  const { url_headers, export_url, export_headers, to, preset, preserve_metadata, reference, keep } = data;
  if (urls.length > 0 && hasFile) throw invalidField('url', 'cannot come with a file: send one of the two');
  if (urls.length === 0 && !hasFile) throw invalidField('file', 'is required, or else url');
  if (url_headers && urls.length === 0) throw invalidField('url_headers', 'needs url');
  if (export_headers && !export_url) throw invalidField('export_headers', 'needs export_url');
  const wanted: Wanted = {
    target_format: to,
    preset: preset ? { id: preset } : undefined,
    preserve_metadata,
    reference,
    export: export_url ? { url: export_url, headers: export_headers } : undefined,
    options: Object.fromEntries(sent.entries().filter(([name]) => !Object.hasOwn(Fields.shape, name))),
  };
  return { uploads, sources: urls.map((url) => ({ url, headers: url_headers })), wanted, keep };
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
