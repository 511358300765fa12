/** Several inputs to one output: PDFs or images to one PDF, and any files to one archive. */
import { ARCHIVE_PAIRS } from './archive.ts';
import type { Catalog } from './index.ts';
import { type Plan, Refusal } from './plan.ts';
import type { Offer } from './types.ts';

/** The source of an archive that is made of files, whatever their types. */
const ANY_FILES = 'files';
const ARCHIVES: string[] = [...new Set(ARCHIVE_PAIRS.map(({ target }) => target))];

/** The pair whose presets and options apply, if one conversion can join inputs of these types. */
export function joiningPair(sourceMimes: string[], target: string, { pairs }: Catalog): Offer | undefined {
  const offered = pairs.filter((pair) => pair.target === target && !pair.program);
  if (ARCHIVES.includes(target)) {
    // A tar has no password to open it with, and neither has a loose file.
    const packing = offered.find(({ source }) => source === 'tar');
    return packing && { ...packing, source: ANY_FILES };
  }
  if (target !== 'pdf') return undefined;
  const each = sourceMimes.map((mime) => offered.find(({ sourceMime }) => sourceMime === mime));
  const isJoined = each.every((pair) => pair?.source === 'pdf') || each.every((pair) => pair?.worker === 'image');
  return isJoined ? each[0] : undefined;
}

/** Among several images, a preset's quality is for those that are no JPEG yet. Only the option encodes one again. */
export function withJpegsKept(plan: Plan): Plan {
  const isKept = plan.pair.worker === 'image' && !('quality' in plan.options);
  return isKept ? { ...plan, params: { ...plan.params, keep_jpegs: true } } : plan;
}

export function cannotJoin(sourceMimes: string[], target: string): Refusal {
  const types = [...new Set(sourceMimes)].slice(0, 5).join(', ');
  const message =
    target === 'pdf'
      ? `One conversion merges only PDFs, or only images, and these inputs are ${types}. Convert them to pdf first, as a pipeline or POST /v2/convert does.`
      : `Several inputs can become only one of these: pdf, ${ARCHIVES.join(', ')}.`;
  return new Refusal('unsupported_pair', 'target_format', message);
}
