import type { Task } from '../../engine.ts';
import { warnOfOtherImages } from '../failures.ts';
import { headOf } from '../../bytes.ts';
import { admit } from '../limits.ts';
import { describe, type Source } from '../picture.ts';
import { inSrgb } from './in-srgb.ts';
import { coloursOfNclx, type Nclx } from './nclx.ts';

export async function read(task: Task): Promise<Source> {
  const head = headOf(task.input, 65_536);
  const brands = head.subarray(0, head.readUInt32BE(0));
  if (brands.includes('ftyp') && brands.includes('avis')) return (await import('./avif-sequence.ts')).read(task);
  const picture = await describe(task.input);
  admit(task, picture.width * picture.height);
  warnOfOtherImages(task, picture.header.pages ?? 1);
  const nclx = picture.profile ? undefined : firstNclx(head);
  const colours = nclx && coloursOfNclx(nclx);
  return { pages: [colours ? await inSrgb(task, picture, colours) : picture] };
}

/** Encoders write the primary image's properties before those of its thumbnail or gain map. */
function firstNclx(head: Buffer): Nclx | undefined {
  const at = head.indexOf('colrnclx');
  return at < 0 ? undefined : { primaries: head.readUInt16BE(at + 8), transfer: head.readUInt16BE(at + 10) };
}
