/** What 7-Zip says that a zip or a 7z holds. */
import type { Readable } from 'node:stream';
import { ConversionFailure, type Task } from '../engine.ts';
import { type Finished, run } from '../run.ts';
import { checkEntryCount, checkNameLength, checkUnpackedSize, Damaged, partOfSet } from './failures.ts';
import { SEVEN_ZIP } from './seven-zip.ts';

export interface Listed {
  /** Raw bytes, as Latin-1. */
  name: string;
  kind: 'file' | 'folder' | 'symlink';
  size: number;
  encrypted: boolean;
  mode?: number;
  modified?: Date;
}

export interface Packed {
  path: string;
  format: string;
  password?: string;
}

/** Stops at the first entry that passes a limit. */
export async function list(task: Task, { path, format, password }: Packed): Promise<Listed[]> {
  const listed: Listed[] = [];
  let [total, summary] = [0, ''];
  async function consume(stdout: Readable): Promise<void> {
    for await (const fields of recordsOf(stdout, (line) => (summary = `${summary}\n${line}`.slice(-4000)))) {
      const entry = describe(fields);
      checkEntryCount(listed.push(entry), task.limits);
      checkUnpackedSize((total += entry.size), task.limits);
      checkNameLength(entry.name.length);
    }
  }
  // Debian 13's 7-Zip would read every unmarked name as code page 437. Told that they are UTF-8, it leaves the bytes.
  const rawNames = format === 'zip' ? ['-mcp=65001'] : [];
  const finished = await run(task, SEVEN_ZIP, ['l', '-slt', `-t${format}`, ...rawNames, path], {
    stdin: answer(password),
    consume,
  });
  if (/^Multivolume = \+/m.test(summary)) throw partOfSet();
  if (finished.exitCode !== 0) throw explain(finished, password, summary.includes('Enter password'));
  return listed;
}

/** What to say when 7-Zip asks for a password. With no input at all, it gives up at once. */
export function answer(password: string | undefined): string {
  return password === undefined ? '' : `${password}\n`;
}

export function passwordRequired(password: string | undefined): ConversionFailure {
  const message =
    password === undefined
      ? 'The archive is encrypted. Give its password as input_password.'
      : 'input_password does not open the archive.';
  return new ConversionFailure('password_required', message);
}

export function explain({ stderr }: Finished, password: string | undefined, encrypted: boolean): ConversionFailure {
  if (/^ERROR: Unsupported Method/m.test(stderr)) {
    const message =
      'The archive uses a compression or encryption method that cannot be read. Pack it with the default one.';
    return new ConversionFailure('invalid_input', message);
  }
  if (/^(ERROR: )?Can't allocate required memory/m.test(stderr)) {
    return new ConversionFailure('out_of_memory', 'Unpacking the archive needs more memory than there is.');
  }
  return encrypted && (password === undefined || stderr.includes('Wrong password'))
    ? passwordRequired(password)
    : new Damaged();
}

/** After the archive's own summary come `Key = value` lines, with an empty line after each entry. */
async function* recordsOf(stdout: Readable, onSummary: (line: string) => void): AsyncGenerator<Map<string, string>> {
  let [rest, started, inComment, fields] = ['', false, false, new Map<string, string>()];
  // Not readline, which ends a line at the carriage return in macOS's `Icon\r`.
  for await (const chunk of stdout.setEncoding('latin1') as AsyncIterable<string>) {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) {
      const split = line.indexOf(' = ');
      if (inComment || line === '{') inComment = line !== '}';
      else if (!started && line === '----------') started = true;
      else if (!started) onSummary(line);
      else if (split > 0) fields.set(line.slice(0, split), line.slice(split + 3));
      else if (line === '' && fields.has('Path')) {
        yield fields;
        fields = new Map();
      }
    }
  }
}

function describe(fields: Map<string, string>): Listed {
  const attributes = fields.get('Attributes') ?? '';
  const [, type, permissions] = /(?:^| )(\S)([-rwxsStT]{9})$/.exec(attributes) ?? [];
  const name = fields.get('Path') ?? '';
  const size = Number(fields.get('Size')) || 0;
  const isFolder = fields.has('Folder') ? fields.get('Folder') === '+' : /^[A-Z]*D/.test(attributes);
  const time = fields.get('Modified');
  return {
    name,
    kind: isFolder ? 'folder' : type === 'l' ? 'symlink' : 'file',
    size: isFolder ? 0 : size,
    encrypted: fields.get('Encrypted') === '+',
    mode: isFolder && type !== 'd' ? undefined : parseMode(permissions),
    modified: time ? new Date(`${time.replace(' ', 'T')}Z`) : undefined,
  };
}

/** Reads `rwxr-xr-x`. Programs that know no modes write none at all, which must not lock everyone out. */
function parseMode(permissions = ''): number | undefined {
  const bits = Number.parseInt(permissions.replace(/[-ST]/g, '0').replace(/[a-z]/g, '1'), 2);
  const special = [2, 5, 8].reduce((sum, at) => sum * 2 + Number(/[st]/i.test(permissions.charAt(at))), 0);
  return bits ? special * 0o1000 + bits : undefined;
}
