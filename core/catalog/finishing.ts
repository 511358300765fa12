/** What the pairs of several workers share: stamps and PDF/A for a pdf, and `thumbnail` and `enlarge` for a picture. */
import type { Option, Params, Preset } from './types.ts';

const stamp = {
  type: 'string',
  group: 'Stamps',
  expects: 'one line of 1 to 200 characters',
  accepts: (value: string): boolean =>
    /^[^\p{Cc}\p{Cs}\p{Zl}\p{Zp}\uFFFE\uFFFF]{1,200}$/u.test(value) && /\S/.test(value),
} as const;

const NUMBERS = '{page} becomes its number in the output, and {pages} their count.';

export const STAMPS: Option[] = [
  { ...stamp, key: 'watermark', label: 'Watermark', help: 'Plain text, faint, across each page.' },
  { ...stamp, key: 'header', label: 'Header', help: `Plain text at the top of each page. ${NUMBERS}` },
  { ...stamp, key: 'footer', label: 'Footer', help: `Plain text at the foot of each page. ${NUMBERS}` },
];

export function isStamped(params: Params): boolean {
  return STAMPS.some(({ key }) => key in params);
}

export const PDFA: Preset = { id: 'pdfa', label: 'PDF/A-2b, for archiving', params: { pdfa: true } };

export function pdfaConflict({ pdfa, password }: Params): string | undefined {
  return pdfa && password ? 'PDF/A forbids encryption: leave out password, or choose another preset.' : undefined;
}

/** `longest_side` gives way to an option that sets the size. */
export function thumbnail(params: Params): Preset {
  return { id: 'thumbnail', label: 'Thumbnail, 320 px', params: { ...params, longest_side: 320 } };
}

export const ENLARGE: Option = {
  key: 'enlarge',
  type: 'boolean',
  default: true,
  label: 'Enlarge',
  group: 'Size',
  help: 'If false, a picture that is smaller than the size asked for keeps its own.',
};
