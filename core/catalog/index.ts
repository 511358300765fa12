import { ARCHIVE_PAIRS } from './archive.ts';
import { AUDIO_PAIRS } from './audio.ts';
import { DOCUMENT_PAIRS } from './document.ts';
import { FORMATS, type FormatName } from './formats.ts';
import { IMAGE_PAIRS } from './image.ts';
import type { Pair } from './types.ts';
import { VIDEO_PAIRS } from './video.ts';

export const PAIRS: readonly Pair[] = [
  ...IMAGE_PAIRS,
  ...AUDIO_PAIRS,
  ...VIDEO_PAIRS,
  ...DOCUMENT_PAIRS,
  ...ARCHIVE_PAIRS,
];

const FREE_TARGETS = new Set<FormatName>([
  ...(['png', 'jpg', 'webp', 'mp3', 'wav', 'ogg', 'mp4', 'webm'] as const),
  ...(['pdf', 'docx', 'odt', 'txt', 'html', 'md', 'zip', 'tar', 'tar.gz'] as const),
]);

// Not Map.groupBy: the command's help loads the catalog under Node 20.
const bySource = new Map(
  Object.entries(FORMATS).map(([name, { mime }]) => [mime, PAIRS.filter((pair) => pair.source === name)]),
);

export function pairsFrom(sourceMime: string): Pair[] {
  return bySource.get(sourceMime) ?? [];
}

export function isFreeAllowed(pair: Pair): boolean {
  return FREE_TARGETS.has(pair.target);
}
