import { open } from 'node:fs/promises';

/** The first and the last `length` bytes of a file, a character each. */
export async function readEnds(path: string, length: number): Promise<{ head: string; tail: string }> {
  await using file = await open(path);
  const { size } = await file.stat();
  const buffer = Buffer.alloc(Math.min(size, length));
  const readAt = async (position: number): Promise<string> =>
    (await file.read({ buffer, position })).buffer.toString('latin1');
  return { head: await readAt(0), tail: await readAt(size - buffer.length) };
}
