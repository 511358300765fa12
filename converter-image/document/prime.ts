import { mkdtempDisposable, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Office } from './office.ts';

const PAGE = '<h1>Heading</h1><p>Some <b>bold</b> <i>text</i><ul><li>item</ul><table border="1"><tr><td>cell</table>';
const STEPS = [
  ['html', 'HTML (StarWriter)', 'docx', 'MS Word 2007 XML'],
  ['docx', 'MS Word 2007 XML', 'pdf', 'writer_pdf_Export'],
] as const;
const PATIENCE_MS = 300_000;

/** Starts LibreOffice and converts a page, as it loads its filters and fonts only at their first use. */
export async function prime(office: Office, home: string): Promise<void> {
  await using scratch = await mkdtempDisposable(join(home, 'primer-'));
  const directory = scratch.path;
  const context = { directory, signal: AbortSignal.timeout(PATIENCE_MS), log(): void {} };
  await writeFile(join(directory, 'primer.html'), PAGE);
  for (const [source, reader, target, writer] of STEPS) {
    const { refusal } = await office.convert(context, {
      input: join(directory, `primer.${source}`),
      importFilters: [{ FilterName: reader }],
      output: join(directory, `primer.${target}`),
      exportFilter: { FilterName: writer },
      preserveMetadata: false,
    });
    if (refusal)
      throw new Error(`LibreOffice cannot convert ${source} to ${target} (${refusal}). Is Writer installed?`);
  }
}
