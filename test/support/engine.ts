/** Calls an engine the way a worker does, with no stack around it. */
import { copyFile, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { collectFindings } from '../../converter-image/findings.ts';
import { FORMATS, splitFilename } from '../../core/catalog/formats.ts';
import { ABILITIES, buildCatalog } from '../../core/catalog/index.ts';
import { planConversion } from '../../core/catalog/plan.ts';
import { planInputs } from '../../core/records/orders.ts';
import { DEFAULT_LIMITS } from '../../core/worker-protocol.ts';

/** A directory that goes when the test ends. */
export async function scratch(t) {
  const directory = await mkdtemp(join(tmpdir(), 'remold-test-'));
  t.teardown(() => rm(directory, { recursive: true, force: true }));
  return directory;
}

/** The path of a public sample file, and the `skip` option for a test that needs it. */
export function sample(name) {
  const folder = process.env.TEST_SAMPLES;
  return { path: folder && join(folder, name), skip: folder ? false : `TEST_SAMPLES names no folder with ${name}` };
}

const place = (file, path) => (Buffer.isBuffer(file) ? writeFile(path, file) : copyFile(file, path));

/**
 * Starts an engine for the length of a test. `convert` takes a path or a Buffer, and gives the output's path.
 * `examine` takes the same, and gives `path`, `warnings` with their `codes`, and the facts as `input` and `output`.
 * `examineAll` joins several inputs, each given as `[name, path or Buffer]`.
 * `classes` names the optional classes that are present, such as `browser`.
 */
export async function useEngine(t, startEngine, { warm = false, classes = [] } = {}) {
  const catalog = buildCatalog(
    classes.map((name) => ({ name })),
    ABILITIES,
  );
  const root = await mkdtemp(join(tmpdir(), 'remold-test-'));
  const home = await mkdtemp(join(root, 'home-'));
  const engine = await startEngine({ home, threads: 2, warm });
  t.teardown(async () => {
    await engine.close?.();
    await rm(root, { recursive: true, force: true });
  });

  async function examine(file, source, target, { preset, options, ...overrides } = {}) {
    const { params } = planConversion({ sourceMime: FORMATS[source].mime, target, preset, options }, catalog);
    const directory = await mkdtemp(join(root, 'task-'));
    await place(file, join(directory, `input.${source}`));
    return run({ source, target, params, directory, ...overrides });
  }

  async function examineAll(files, target, { preset, options, ...overrides } = {}) {
    const directory = await mkdtemp(join(root, 'task-'));
    const inputs = [];
    for (const [index, [name, file]] of files.entries()) {
      const { format } = splitFilename(name);
      inputs.push({ name, format, mime: FORMATS[format]?.mime, path: join(directory, `input-${index}.${format}`) });
      await place(file, inputs[index].path);
    }
    const { pair, params } = planInputs('max', { files: inputs }, { target, preset, options }, catalog);
    return run({ source: pair.source, target, params, directory, inputs, ...overrides });
  }

  async function run({ source, target, params, directory, limits, ...overrides }) {
    const [input, output] = [join(directory, `input.${source}`), join(directory, `output.${target}`)];
    const { findings, reporter } = collectFindings();
    await engine.convert({
      ...reporter,
      source,
      target,
      params,
      input,
      output,
      directory,
      preserveMetadata: false,
      limits: { ...DEFAULT_LIMITS, ...limits },
      threads: 2,
      signal: AbortSignal.timeout(300_000),
      progress() {},
      log: (text) => process.env.TEST_LOG && console.error(text),
      ...overrides,
    });
    return { path: output, codes: findings.warnings.map(({ code }) => code), ...findings };
  }

  const convert = async (...request) => (await examine(...request)).path;
  return { convert, examine, examineAll, home };
}
