/** `make generate`: writes every file that follows from others. A test checks that they are current. */
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import openapiTypes, { astToString } from 'openapi-typescript';
import { format, resolveConfig } from 'prettier';
import { readContract } from '../api/contract.ts';
import { chartFiles } from './chart/files.ts';
import { formatReference } from './format-reference.ts';
import { graphqlTypes } from './graphql-types.ts';
import { settingsReference } from './settings-reference.ts';

export const ROOT = join(import.meta.dirname, '..');
const HEADER = '// Written by `make generate`. Do not edit.\n';

/** What each file must hold, by its path in the project. */
export async function generatedFiles(): Promise<Map<string, string>> {
  const files = new Map([
    [
      'api/openapi.generated.ts',
      astToString(await openapiTypes(JSON.stringify(readContract('v2')), { defaultNonNullable: false })),
    ],
    ['docs/formats.md', formatReference()],
    ['docs/settings.md', settingsReference()],
    ...(await graphqlTypes(ROOT)),
    ...(await chartFiles(ROOT)),
  ]);
  const style = await resolveConfig(import.meta.filename);
  for (const [filepath, content] of files) {
    files.set(filepath, await format(filepath.endsWith('.ts') ? HEADER + content : content, { ...style, filepath }));
  }
  return files;
}

if (import.meta.main) {
  for (const [path, content] of await generatedFiles()) await writeFile(join(ROOT, path), content);
}
