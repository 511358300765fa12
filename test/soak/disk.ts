/** A 4 MB sheet to csv while the workers' disk is nearly full. It mounts that disk, so it needs root. */
import { execFileSync } from 'node:child_process';
import { statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newClient } from '../support/client.ts';
import { startStack } from '../support/stack.ts';
import { onStack } from './stage.ts';

const FREE_MB = [0.3, 3, 18];
const CSV = Buffer.from(
  Array.from({ length: 4000 }, (_, row) => `${row}${`,${'word '.repeat(9)}end`.repeat(20)}\n`).join(''),
);
const to = (target_format) => ({ target_format, preset: { id: 'standard' } });

export async function disk() {
  return onStack(await startStack(undefined, { settings: { retryBackoffSeconds: 0.5 } }), async (stack) => {
    const folder = join(stack.home, 'pods');
    execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=200m', 'tmpfs', folder]);
    try {
      return await convertOn(folder, await newClient(stack));
    } finally {
      execFileSync('umount', ['--lazy', folder]);
    }
  });
}

async function convertOn(folder, client) {
  const made = await client.settled(await client.convert(await client.upload(CSV, 'text/csv', 'a.csv'), to('xlsx')));
  const workbook = { id: made.output.file_id };
  const ballast = join(folder, 'ballast');
  const problems = [];
  for (const megabytes of FREE_MB) {
    writeFileSync(ballast, '');
    const { bavail, bsize } = statfsSync(folder);
    writeFileSync(ballast, Buffer.alloc(bavail * bsize - megabytes * 1e6));
    const id = await client.convert(workbook, to('csv'));
    const { status, error_code, attempt_count } = await client.settled(id);
    console.log(`  ${megabytes} MB free: ${error_code ?? status} after ${attempt_count} attempts`);
    const isRight = error_code ? error_code === 'converter_unavailable' : CSV.equals(await client.download(id));
    if (!isRight) problems.push(`With ${megabytes} MB free, the conversion is ${error_code ?? 'cut short'}`);
  }
  writeFileSync(ballast, '');
  const isWhole = CSV.equals(await client.download(await client.convert(workbook, to('csv'))));
  return isWhole ? problems : [...problems, 'With room on the disk, the CSV is wrong'];
}
