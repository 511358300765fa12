/**
 * Some exporters write `xl\SharedStrings.xml` for `xl/sharedStrings.xml`. Microsoft Office does not mind.
 * LibreOffice refuses the file, or leaves out all that the part holds.
 */
import { posix } from 'node:path';
import type { Parts } from './parts.ts';

const CONTENT_TYPES = '[Content_Types].xml';

/** Names the parts as the file's relationships spell them. */
export async function respellParts(parts: Parts): Promise<void> {
  for (const name of parts.names(/\\/)) parts.rename(name, name.replaceAll('\\', '/'));
  const spellings = await readSpellings(parts);
  for (const name of parts.names()) parts.rename(name, spellings.get(name.toLowerCase()) ?? name);
}

/** By the name in lower case. */
async function readSpellings(parts: Parts): Promise<Map<string, string>> {
  const names = [CONTENT_TYPES];
  for (const relationships of parts.names(/\.rels$/)) {
    for (const [, target = ''] of String(await parts.read(relationships)).matchAll(/\bTarget=["']([^"']+)/g)) {
      const name = posix.resolve('/', relationships, '../..', target).slice(1);
      names.push(name, posix.join(posix.dirname(name), '_rels', `${posix.basename(name)}.rels`));
    }
  }
  return new Map(names.map((name) => [name.toLowerCase(), name]));
}
