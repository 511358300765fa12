/** `make chart`: writes the files of the chart, and the page about it, that follow from other files. */
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { buildReference } from './reference.ts';
import { buildSchema, converterFields } from './schema.ts';
import { withSettings } from './settings.ts';
import { readValues } from './values.ts';

const ROOT = join(import.meta.dirname, '../..');

/** What each file must hold, by its path in the project. */
export async function generatedFiles(): Promise<Map<string, string>> {
  const read = (path: string): Promise<string> => readFile(join(ROOT, path), 'utf8');
  const text = withSettings(await read('charts/remold/values.yaml'));
  const values = readValues(text);
  const converterCrd = await read('crds/converterclasses.yaml');
  const files = new Map([
    ['charts/remold/crds/conversions.yaml', await read('crds/conversions.yaml')],
    ['charts/remold/crds/converterclasses.yaml', converterCrd],
    ['charts/remold/values.yaml', text],
    ['charts/remold/values.schema.json', JSON.stringify(buildSchema(values, converterCrd))],
    ['docs/chart-values.md', buildReference(values, converterFields(converterCrd))],
  ]);
  const style = await resolveConfig(import.meta.filename);
  for (const [filepath, content] of files) files.set(filepath, await format(content, { ...style, filepath }));
  return files;
}

if (import.meta.main) {
  for (const [path, content] of await generatedFiles()) {
    await mkdir(dirname(join(ROOT, path)), { recursive: true });
    await writeFile(join(ROOT, path), content);
  }
}
