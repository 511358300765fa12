import { join } from 'node:path';
import type { Task } from '../../engine.ts';
import { headOf } from '../formats/bytes.ts';
import { admit } from '../limits.ts';
import { describe, open, type Picture, type Source } from '../picture.ts';
import { saveDecoded } from './decoded.ts';
import { convertToSrgb, differsFromSrgb, type Nclx } from './nclx.ts';

export async function read(task: Task): Promise<Source> {
  const head = headOf(task.input, 65_536);
  const brands = head.subarray(0, head.readUInt32BE(0));
  if (brands.includes('ftyp') && brands.includes('avis')) return (await import('./avif-sequence.ts')).read(task);
  const picture = await describe(task.input);
  admit(task, picture.width * picture.height);
  const nclx = picture.profile ? undefined : firstNclx(head);
  return { pages: [nclx && differsFromSrgb(nclx) ? await inSrgb(task, picture, nclx) : picture] };
}

/** Encoders write the primary image's properties before those of its thumbnail or gain map. */
function firstNclx(head: Buffer): Nclx | undefined {
  const at = head.indexOf('colrnclx');
  return at < 0 ? undefined : { primaries: head.readUInt16BE(at + 8), transfer: head.readUInt16BE(at + 10) };
}

async function inSrgb(task: Task, picture: Picture, nclx: Nclx): Promise<Picture> {
  const deep = picture.bitsPerSample > 8;
  const image = open(picture).toColourspace(deep ? 'rgb16' : 'srgb');
  const { data, info } = await image.raw({ depth: deep ? 'ushort' : 'uchar' }).toBuffer({ resolveWithObject: true });
  const samples = deep ? new Uint16Array(data.buffer, data.byteOffset, data.length / 2) : data;
  convertToSrgb(samples, info.channels, nclx);
  const path = join(task.directory, 'decoded.tiff');
  const alpha = picture.hasAlpha ? 'straight' : undefined;
  await saveDecoded(path, { width: info.width, height: info.height, samples, model: 'rgb', alpha });
  return describe(path);
}
