/** `make figures`: how well the engines do on public files that the caller supplies. It fails if a figure is missed. */
import { globSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';
import { Argument, Command } from 'commander';
import { useEngine } from '../support/engine.ts';
import { compress } from './compress.ts';
import { ocr } from './ocr.ts';
import { pdfa } from './pdfa.ts';
import { tables } from './tables.ts';
import { thumbnail } from './thumbnail.ts';

const PARTS = { ocr, tables, pdfa, compress, thumbnail };

const command = new Command('figures')
  .argument('<folder>', 'holds the PDFs, at any depth')
  .addArgument(new Argument('[parts...]', 'what to measure').choices(Object.keys(PARTS)).default(Object.keys(PARTS)))
  .parse();
const [folder, parts] = command.processedArgs;
const pdfs = globSync('**/*.[pP][dD][fF]', { cwd: folder }).map((name) => resolve(folder, name));
if (pdfs.length === 0) command.error(`There is no PDF in ${folder}.`);

const [teardowns, misses] = [[], []];
/** What each part is given. It also stands in for the `t` of the tests' support code. */
const figures = {
  folder,
  pdfs: pdfs.toSorted(),
  teardown: (step) => teardowns.unshift(step),
  useEngine: (startEngine, options) => useEngine(figures, startEngine, options),
  /** Prints a figure. `isMet` is absent where there is no target. */
  report(name, value, isMet = true) {
    console.log(`${name}: ${value}${isMet ? '' : ' (missed)'}`);
    if (!isMet) misses.push(name);
  },
};

console.log(`${pdfs.length} PDFs, on ${availableParallelism()} cores of ${cpus()[0].model}.\n`);
try {
  for (const part of parts) await PARTS[part](figures);
} finally {
  for (const step of teardowns) await step();
}
console.log(misses.length > 0 ? `\nMissed: ${misses.join('; ')}` : '\nEvery target is met.');
process.exit(misses.length > 0 ? 1 : 0);
