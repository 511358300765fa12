/** Runs the examples of the manual as they are printed, in a home whose stack is the test's. */
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import sharp from 'sharp';
import { png } from '../../support/client.ts';
import { scratch } from '../../support/engine.ts';
import { identify } from '../../support/image-judges.ts';

const ROOT = join(import.meta.dirname, '../../..');
const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const shellBlocksOf = (page) => [...read(page).matchAll(/^```sh\n([^]*?)^```/gm)].map((match) => match[1]);

export async function manual(t, stack) {
  async function run(t, blocks, input) {
    const home = await scratch(t);
    mkdirSync(join(home, '.local/share'), { recursive: true });
    symlinkSync(stack.home, join(home, '.local/share/remold'));
    await sharp(await png()).toFile(join(home, input));
    const env = { HOME: home, PATH: process.env.PATH };
    const { stdout } = await execa('bash', ['-e'], { input: blocks.join('\n'), cwd: home, env, extendEnv: false });
    return { stdout, describe: (name) => identify(join(home, name), '%m %wx%h')[0] };
  }

  await t.test("the README's examples convert a photo", async (t) => {
    const [setUp, ...examples] = shellBlocksOf('README.md');
    t.equal(setUp, 'make up\n', 'only the block that starts the stack is left to stack.test.ts');
    const { stdout, describe } = await run(t, examples, 'photo.jpg');
    t.same([describe('photo.png'), describe('photo.webp')], ['PNG 64x48', 'WEBP 64x48']);
    t.match(stdout, /jpg +png +image/);
  });

  await t.test("the API guide's curl lines convert a photo", async (t) => {
    const blocks = ['. ~/.local/share/remold/env', ...shellBlocksOf('docs/api.md').slice(0, 2)];
    const { describe } = await run(t, blocks, 'photo.png');
    t.equal(describe('photo.jpg'), 'JPEG 32x24');
    t.match(describe('photo.webp'), /^WEBP/);
  });
}
