import { documentPair } from './document.ts';
import type { FormatName } from './formats.ts';
import type { Pair } from './types.ts';

export const MAIL: FormatName[] = ['eml', 'msg'];
const TARGETS: FormatName[] = ['pdf', 'html', 'txt'];

export const MAIL_PAIRS: Pair[] = MAIL.flatMap((source) => TARGETS.map((target) => documentPair(source, target)));
