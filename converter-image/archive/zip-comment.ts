import { open } from 'node:fs/promises';
import { tailOf } from '../bytes.ts';
import type { Task } from '../engine.ts';

const END_RECORD_BYTES = 22;

/** 7-Zip writes no comment, so its zip ends in the comment's length, which is 0. */
export async function copyZipComment({ input, output }: Task): Promise<void> {
  const tail = tailOf(input, END_RECORD_BYTES + 0xffff);
  const end = tail.lastIndexOf('PK\x05\x06', -END_RECORD_BYTES, 'latin1');
  if (end < 0) return;
  const start = end + END_RECORD_BYTES - 2;
  const field = Buffer.alloc(2 + tail.readUInt16LE(start));
  tail.copy(field, 0, start);
  await using target = await open(output, 'r+');
  await target.write(field, 0, field.length, (await target.stat()).size - 2);
}
