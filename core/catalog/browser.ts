import { DOCUMENT_PAIRS, PICTURES } from './document.ts';
import { MAIL, MAIL_PAIRS } from './mail.ts';
import type { Option, Pair } from './types.ts';

/** Upright, in millimetres. */
export const PAPERS = {
  a4: [210, 297],
  a3: [297, 420],
  a5: [148, 210],
  letter: [215.9, 279.4],
  legal: [215.9, 355.6],
} satisfies Record<string, [width: number, height: number]>;
export const DEFAULT_MARGIN_MM = 10;
export const DEFAULT_VIEWPORT_WIDTH = 1280;

const PAPER_OPTIONS: Option[] = [
  {
    key: 'paper',
    type: 'enum',
    values: Object.keys(PAPERS),
    label: 'Paper',
    group: 'Paper',
    help: "If absent, the page's own @page size, or else a4.",
  },
  {
    key: 'landscape',
    type: 'boolean',
    label: 'Landscape',
    group: 'Paper',
    help: "Turns the pages sideways, or upright if false. If absent, the page's own @page decides.",
  },
  {
    key: 'margin',
    type: 'number',
    min: 0,
    max: 60,
    label: 'Margin',
    group: 'Paper',
    help: `Millimetres on each side. If absent, the page's own @page margin, or else ${DEFAULT_MARGIN_MM} (20 for Markdown).`,
  },
];

const SCRIPTS: Option = {
  key: 'scripts',
  type: 'boolean',
  default: false,
  label: 'Run scripts',
  group: 'Web page',
  help: 'Runs the scripts inside the page, and waits until it stops changing.',
};

const WIDTH: Option = {
  key: 'width',
  type: 'integer',
  min: 100,
  max: 8000,
  default: DEFAULT_VIEWPORT_WIDTH,
  label: 'Width',
  group: 'Web page',
  help: "Of the browser's window, and so of the image, in pixels.",
};

export function isScreenshot({ source, target }: { source: string; target: string }): boolean {
  return source === 'html' && PICTURES.some((image) => image === target);
}

function isBrowserWork({ source, target }: Pair): boolean {
  return ['html', 'md', ...MAIL].includes(source) && ['pdf', 'zip', ...PICTURES].includes(target);
}

function printed(pair: Pair): Pair {
  const own = pair.source === 'html' ? [...PAPER_OPTIONS, SCRIPTS] : PAPER_OPTIONS;
  return { ...pair, className: 'browser', options: [...pair.options, ...own] };
}

/** A screenshot has neither pages nor a resolution. */
function drawn(pair: Pair): Pair {
  const presets = pair.presets.map((preset) => {
    const { dpi: _dpi, ...params } = preset.params;
    return { ...preset, params };
  });
  const options = pair.options.filter(({ key }) => ['quality', 'fetch_links', 'input_encoding'].includes(key));
  return { ...pair, className: 'browser', presets, options: [...options, WIDTH, SCRIPTS] };
}

/** Where its class is present, a pair here replaces the one of the same source and target that names no class. */
export const BROWSER_PAIRS: Pair[] = [...DOCUMENT_PAIRS, ...MAIL_PAIRS]
  .filter(isBrowserWork)
  .map((pair) => (isScreenshot(pair) ? drawn(pair) : printed(pair)));
