import { ConversionFailure } from '../../../engine.ts';
import type { Parts } from '../parts.ts';
import { elementsNamed, pagesOf, resolvePart } from './package.ts';

const ENCRYPTION = 'META-INF/encryption.xml';

/** The pages of a book with DRM would come out as noise. Many open books encrypt only their fonts. */
export async function refuseLockedBook(parts: Parts): Promise<void> {
  if ((await parts.read(ENCRYPTION)).length === 0) return;
  const references = elementsNamed(await parts.readXml(ENCRYPTION), 'CipherReference');
  const encrypted = new Set(references.map((entry) => resolvePart(entry.getAttribute('URI') ?? '', '')));
  if (!(await pagesOf(parts)).some((page) => encrypted.has(page))) return;
  throw new ConversionFailure('invalid_input', 'The book is locked with DRM. Upload a copy without it.');
}
