/** A stack's home: where it is, and the secrets that are kept in it. */
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, extname, join, resolve } from 'node:path';
import type { Ports } from './ports.ts';

export const NAMESPACE = 'remold';
export const PACKAGE_ROOT = resolve(import.meta.dirname, '../..');

const SECRET_NAMES = [
  'adminToken',
  'adminReadToken',
  'sealingKey',
  'mongodbPassword',
  'mongodbKey',
  'valkeyPassword',
  's3SecretKey',
  'clusterAdminToken',
  'apiAccountToken',
  'controllerAccountToken',
] as const;
export type Secrets = Record<(typeof SECRET_NAMES)[number], string>;

export interface Stack {
  home: string;
  /** The folder of the servers' and the Kubernetes tools' programs. */
  tools: string;
  ports: Ports;
  secrets: Secrets;
}

/** The user must mend something. The message says what, and needs no stack trace. */
export class StackError extends Error {}

export function defaultHome(env: NodeJS.ProcessEnv = process.env): string {
  return env.REMOLD_HOME || join(homedir(), '.local/share/remold');
}

/** Processes are recognised by their home's path, so each home has one spelling, even after it is deleted. */
export function canonical(path: string): string {
  const absolute = resolve(path);
  return existsSync(absolute) ? realpathSync(absolute) : join(canonical(dirname(absolute)), basename(absolute));
}

/** One of our own programs, which is TypeScript in a checkout and JavaScript in the package. */
export function sourceOf(program: string): string {
  return join(PACKAGE_ROOT, program + extname(import.meta.filename));
}

export function makeFolder(...parts: string[]): string {
  const path = join(...parts);
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}

/** Writes a file for its owner alone, and so that no reader sees half of it. */
export function writePrivate(path: string, text: string, mode = 0o600): string {
  const draft = join(makeFolder(dirname(path)), `.${basename(path)}.${process.pid}`);
  writeFileSync(draft, text, { mode });
  renameSync(draft, path);
  return path;
}

export function readIfPresent(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

/** Reads a JSON file that the stack wrote itself. */
export function readJson<Value>(path: string): Value | undefined {
  const text = readIfPresent(path);
  try {
    return text === undefined ? undefined : (JSON.parse(text) as Value);
  } catch {
    throw new StackError(`${path} is damaged: it is not JSON.`);
  }
}

function secretsFileOf(home: string): string {
  return join(home, 'config/secrets.json');
}

export function isHome(path: string): boolean {
  return existsSync(secretsFileOf(path));
}

/** A stack overwrites and deletes in its home, so it never adopts a folder where that would harm other files. */
export function refuseForeignFolder(path: string): void {
  const taken = ['bin', 'data', 'env', 'pods', 'run'].filter((name) => existsSync(join(path, name)));
  if (taken.length === 0 || isHome(path)) return;
  throw new StackError(`${path} is no Remold home, and holds ${taken.join(', ')}. Set REMOLD_HOME to a new folder.`);
}

export function loadSecrets(home: string): Secrets {
  const path = secretsFileOf(home);
  const fresh = Object.fromEntries(SECRET_NAMES.map((name) => [name, randomBytes(32).toString('hex')])) as Secrets;
  const secrets = { ...fresh, ...readJson<Partial<Secrets>>(path) };
  writePrivate(path, JSON.stringify(secrets, undefined, 2));
  return secrets;
}

/** The stack as it was last started in this home. */
export function readStack(home: string): Stack | undefined {
  const saved = readJson<Pick<Stack, 'tools' | 'ports'>>(join(home, 'config/stack.json'));
  const secrets = readJson<Secrets>(secretsFileOf(home));
  return saved && secrets && { home, ...saved, secrets };
}

export function saveStack({ home, tools, ports }: Stack): void {
  writePrivate(join(home, 'config/stack.json'), JSON.stringify({ tools, ports }, undefined, 2));
}
