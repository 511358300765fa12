/** Proves a stack from end to end, by converting a small PNG to WebP as a client would. */
import { join } from 'node:path';
import sharp from 'sharp';
import { StackError } from './home.ts';
import type { Access } from './shell.ts';

const WAIT_SECONDS = 60;

interface Snapshot {
  status: string;
  error_message: string | null;
  output: { file_id: string; download_url: string } | null;
}

export async function convertSample(home: string, access: Access): Promise<void> {
  try {
    const input = await upload(access);
    await convert(access, input).finally(() => call(access, 'DELETE', `/files/${input}`));
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error);
    const logs = join(home, 'logs');
    throw new StackError(`The sample did not convert: ${reason}\nSee api.log, controller.log and pods/ in ${logs}`);
  }
}

async function upload(access: Access): Promise<string> {
  const mime = 'image/png';
  const png = await sharp({ create: { width: 64, height: 48, channels: 3, background: 'teal' } })
    .png()
    .toBuffer();
  const { file_id, storage_key, upload_url } = await call<Record<'file_id' | 'storage_key' | 'upload_url', string>>(
    access,
    'POST',
    '/files/presign-upload',
    { filename: 'sample.png', size: png.length, mime },
  );
  await send(upload_url, { method: 'PUT', headers: { 'content-type': mime }, body: png });
  await call(access, 'POST', `/files/${file_id}/finalize`, { storage_key, declared_mime: mime });
  return file_id;
}

async function convert(access: Access, input: string): Promise<void> {
  const request = { input_file_id: input, target_format: 'webp', preset: { id: 'web' } };
  const { id } = await call<{ id: string }>(access, 'POST', '/conversions', request);
  const { status, error_message, output } = await call<Snapshot>(
    access,
    'GET',
    `/conversions/${id}?wait=${WAIT_SECONDS}`,
  );
  if (!output) throw new Error(error_message ?? `${id} is ${status} after ${WAIT_SECONDS} s`);
  const { format } = await sharp(await send(output.download_url)).metadata();
  await call(access, 'DELETE', `/files/${output.file_id}`);
  if (format !== 'webp') throw new Error(`the output of ${id} is ${format}, not WebP`);
}

async function call<Answer>({ url, apiKey }: Access, method: string, path: string, body?: object): Promise<Answer> {
  const headers = { authorization: `Bearer ${apiKey}`, ...(body && { 'content-type': 'application/json' }) };
  const answer = await send(url + path, { method, headers, body: JSON.stringify(body) });
  return JSON.parse(answer.toString() || 'null') as Answer;
}

async function send(url: string, init: RequestInit = {}): Promise<Buffer> {
  const response = await fetch(url, { ...init, signal: AbortSignal.timeout(2 * WAIT_SECONDS * 1000) });
  const body = Buffer.from(await response.arrayBuffer());
  if (!response.ok) throw new Error(`${new URL(url).pathname} answered ${response.status} ${body.toString()}`);
  return body;
}
