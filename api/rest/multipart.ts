/** Reads multipart/form-data as it arrives. */
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import busboy from 'busboy';
import type { Upload } from './arrival.ts';
import { ApiError, invalidField } from './errors.ts';

const LIMITS = { fields: 200, fieldSize: 65_536 };

export interface FilePart {
  field: string;
  /** As it was sent, with any folders. */
  filename: string;
  mime: string;
  body: AsyncIterable<Buffer>;
}

export interface Form<Kept> {
  /** In the order of the body. A name may come more than once. */
  fields: [name: string, value: string][];
  /** What `keep` gave for each file, in the order of the body. */
  files: Kept[];
}

/** `keep` must read a part to its end, or throw. All its calls have settled when this does. */
export async function readForm<Kept>(upload: Upload, keep: (part: FilePart) => Promise<Kept>): Promise<Form<Kept>> {
  const parser = parserFor(upload);
  const fields: Form<Kept>['fields'] = [];
  const streams: Readable[] = [];
  const files: Promise<Kept>[] = [];
  let refusal: unknown;
  const refuse = (error: Error): void => {
    if (parser.destroyed) return;
    refusal ??= error;
    // The parser may be in the middle of a chunk.
    process.nextTick(() => parser.destroy(error));
  };

  parser.on('fieldsLimit', () => refuse(malformed(`It has more than ${LIMITS.fields} fields`)));
  parser.on('field', (name, value, { valueTruncated }) => {
    if (!name) return refuse(malformed('A part has no name'));
    if (valueTruncated) refuse(invalidField(name, `must be a file, or text of less than ${LIMITS.fieldSize} bytes`));
    fields.push([name, value]);
  });
  parser.on('file', (field, body, { filename = '', mimeType: mime }) => {
    streams.push(body.on('error', () => {}));
    if (!field) return refuse(malformed('A part has no name'));
    const kept = keep({ field, filename: unescaped(filename), mime, body });
    kept.catch(refuse);
    files.push(kept);
  });

  try {
    await pipeline(upload.read(), parser);
    if (refusal) throw refusal;
    return { fields, files: await Promise.all(files) };
  } catch (error) {
    streams.forEach((stream) => stream.destroy());
    await Promise.allSettled(files);
    throw (
      refusal ?? (error instanceof ApiError || parser.writableFinished ? error : malformed((error as Error).message))
    );
  }
}

function parserFor({ headers }: Upload): busboy.Busboy {
  if (!/^multipart\/form-data\s*;.*boundary=/i.test(headers['content-type'] ?? '')) {
    throw malformed('Send it as `curl -F` does, with a Content-Type that names the boundary');
  }
  try {
    return busboy({ headers, limits: LIMITS, preservePath: true, defParamCharset: 'utf8' });
  } catch {
    throw malformed('Its Content-Type is malformed');
  }
}

function malformed(why: string): ApiError {
  return new ApiError('invalid_request', `The body is not valid multipart/form-data. ${why}.`);
}

/** Browsers and curl escape these three characters of a filename, and no others. */
function unescaped(filename: string): string {
  return filename.replaceAll(/%(22|0D|0A)/g, decodeURIComponent);
}
