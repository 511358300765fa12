/** A program: converts one file with the default limits, and prints how that ended. Its caller caps its memory. */
import { useEngine } from './engine.ts';

const [family, path, source, target] = process.argv.slice(2);
const teardowns = [];
const { startEngine } = await import(`../../converter-image/${family}/index.ts`);
const { convert } = await useEngine({ teardown: (step) => teardowns.push(step) }, startEngine);
console.log(
  await convert(path, source, target).then(
    () => 'converted',
    (error) => error.code ?? error.message,
  ),
);
for (const step of teardowns) await step();
