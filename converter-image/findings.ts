/** Gathers the warnings and facts of one conversion, within the bounds of the worker protocol. */
import { type FormatName, splitFilename } from '../core/catalog/formats.ts';
import {
  type Facts,
  type Findings,
  MAX_SHEET_NAMES,
  MAX_WARNING_LENGTH,
  MAX_WARNINGS,
} from '../core/worker-protocol.ts';
import type { Task } from './engine.ts';

type Reporter = Pick<Task, 'warn' | 'describeInput' | 'describeOutput'>;

const NAMED_IN_A_LIST = 5;
/** Excel allows 31 characters, and OpenDocument any number. */
const MAX_SHEET_NAME_LENGTH = 100;
const BINARY_DOCUMENTS: FormatName[] = ['docx', 'xlsx', 'pptx', 'pdf'];
const TEXTS: FormatName[] = ['html', 'txt', 'md', 'csv', 'tsv'];

export function collectFindings(): { findings: Findings; reporter: Reporter } {
  const findings: Findings = { warnings: [], input: {}, output: {} };
  const { warnings } = findings;
  const reporter: Reporter = {
    warn(code, sentence) {
      const message = shortened(sentence, MAX_WARNING_LENGTH);
      const alike = warnings.filter((warning) => warning.code === code);
      // No code may crowd out the first warning of another.
      const room = alike.length === 0 ? MAX_WARNINGS : MAX_WARNINGS / 2;
      const isNews = !alike.some((warning) => warning.message === message);
      if (isNews && warnings.length < room) warnings.push({ code, message });
    },
    describeInput: (facts) => Object.assign(findings.input, bounded(facts)),
    describeOutput: (facts) => Object.assign(findings.output, bounded(facts)),
  };
  return { findings, reporter };
}

/** For a warning that names places: `a`, `a and b`, or `a, b, c, d, e and 7 more`. */
export function listed(items: (string | number)[]): string {
  const rest = items.length - NAMED_IN_A_LIST;
  const named = rest > 1 ? [...items.slice(0, NAMED_IN_A_LIST), `${rest} more`] : items;
  return named.length > 1 ? `${named.slice(0, -1).join(', ')} and ${named.at(-1)}` : named.join('');
}

export function warnOfMisleadingName(reporter: Reporter, name: string, source: FormatName): void {
  const { format } = splitFilename(name);
  if (!format || !BINARY_DOCUMENTS.includes(format) || !TEXTS.includes(source)) return;
  const content = source === 'html' ? 'a web page' : 'plain text';
  const advice = 'A download may have saved an error page in the place of the document.';
  reporter.warn('type_differs', `The file is named .${format}, but holds ${content}. ${advice}`);
}

function bounded(facts: Facts): Facts {
  const sheets = facts.sheets?.slice(0, MAX_SHEET_NAMES).map((name) => shortened(name, MAX_SHEET_NAME_LENGTH));
  return Object.fromEntries(Object.entries({ ...facts, sheets }).filter(([, value]) => value !== undefined));
}

function shortened(text: string, length: number): string {
  return (text.length > length ? `${text.slice(0, length - 1)}…` : text).toWellFormed();
}
