/** The files of the chart, and the page about it, that follow from other files. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buildReference } from './reference.ts';
import { buildSchema, converterFields } from './schema.ts';
import { withSettings } from './settings.ts';
import { readValues } from './values.ts';

export async function chartFiles(root: string): Promise<Map<string, string>> {
  const read = (path: string): Promise<string> => readFile(join(root, path), 'utf8');
  const text = withSettings(await read('charts/remold/values.yaml'));
  const values = readValues(text);
  const converterCrd = await read('crds/converterclasses.yaml');
  return new Map([
    ['charts/remold/crds/conversions.yaml', await read('crds/conversions.yaml')],
    ['charts/remold/crds/converterclasses.yaml', converterCrd],
    ['charts/remold/values.yaml', text],
    ['charts/remold/values.schema.json', JSON.stringify(buildSchema(values, converterCrd))],
    ['docs/chart-values.md', buildReference(values, converterFields(converterCrd))],
  ]);
}
