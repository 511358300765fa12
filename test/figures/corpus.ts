/** What the parts that convert every PDF share. */
import { execFileSync } from 'node:child_process';
import { relative } from 'node:path';
import { startEngine } from '../../converter-image/document/index.ts';
import { ConversionFailure } from '../../converter-image/engine.ts';

/** Converts each PDF under a preset, and names those that are refused. One that needs a password is not counted. */
export async function convertEach(figures, preset) {
  const { convert } = await figures.useEngine(startEngine);
  const results = [];
  for (const input of figures.pdfs) {
    const name = relative(figures.folder, input);
    try {
      results.push({ name, input, output: await convert(input, 'pdf', 'pdf', { preset }) });
    } catch (error) {
      if (!(error instanceof ConversionFailure)) throw error;
      if (error.code === 'password_required') continue;
      console.log(`  ${name}: ${error.message}`);
      results.push({ name, input });
    }
  }
  return { tried: results.length, converted: results.filter(({ output }) => output) };
}

export function poppler(program, ...args) {
  return execFileSync(program, args, { maxBuffer: 1e9, stdio: 'pipe' });
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const percent = (share) => `${(100 * share).toFixed(1)}%`;
