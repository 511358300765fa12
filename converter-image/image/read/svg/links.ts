import { ElementType } from 'htmlparser2';
import type { Task } from '../../../engine.ts';
import { listed } from '../../../findings.ts';
import { addressOf, type Drawing, elementsIn, styleSheetsOf } from './tree.ts';

const IMPORT = /@import\s+(?:url\(\s*)?["']?([^"')\s]+)/g;
const SHEET_INSTRUCTION = /^\?xml-stylesheet\s.*\bhref\s*=\s*["']([^"']+)/gs;
const MAX_NAME_LENGTH = 50;

export function warnOfLinks(task: Task, drawing: Drawing): void {
  const instructions = drawing.children.flatMap((node) => (node.type === ElementType.Directive ? [node.data] : []));
  const addresses = [
    ...elementsIn(drawing, 'image', 'feImage', 'use').map(addressOf),
    ...styleSheetsOf(drawing).flatMap((sheet) => found(sheet, IMPORT)),
    ...instructions.flatMap((instruction) => found(instruction, SHEET_INSTRUCTION)),
  ].filter((address) => !/^(#|data:|$)/i.test(address));
  if (addresses.length === 0) return;
  const names = listed([...new Set(addresses.map(fileNameOf))]);
  task.warn(
    'links_not_fetched',
    `Files that the drawing links to are missing: ${names}. Embed them, and save it again.`,
  );
}

function found(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), ([, address = '']) => address);
}

/** The rest of an address may hold a token. */
function fileNameOf(address: string): string {
  const [path = ''] = address.split(/[?#]/);
  return (path.split(/[/\\@]/).findLast(Boolean) ?? '').slice(-MAX_NAME_LENGTH);
}
