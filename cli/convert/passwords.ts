import { readFile } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { SECRET_KEYS } from '../../core/catalog/index.ts';
import { reasonOf, UsageError } from '../failure.ts';
import { flagOf } from '../terminal/text.ts';
import type { SecretSource } from './flags.ts';

export function isSecret(key: string): boolean {
  return SECRET_KEYS.has(key);
}

export async function readPasswords(sources: SecretSource[]): Promise<Record<string, string>> {
  const passwords: Record<string, string> = {};
  for (const source of sources) {
    const password = await readPassword(source);
    // An empty password must not turn into an unprotected file.
    if (password === '') throw new UsageError(`The ${source.label.toLowerCase()} is empty or not set.`);
    if (password !== undefined) passwords[source.key] = password;
  }
  return passwords;
}

async function readPassword({ key, label, ask, file, variable }: SecretSource): Promise<string | undefined> {
  if (variable !== undefined) return process.env[variable] ?? '';
  if (file !== undefined) {
    const text = await readFile(file, 'utf8').catch((error: unknown) => {
      throw new UsageError(`The file of ${flagOf(key)}-file cannot be read. ${reasonOf(error).message}`);
    });
    return text.replace(/^\uFEFF/, '').split(/\r?\n/, 1)[0];
  }
  if (!ask) return undefined;
  if (!process.stdin.isTTY) {
    throw new UsageError(`There is no terminal to ask on. Use ${flagOf(key)}-file or ${flagOf(key)}-env.`);
  }
  // A slip in a password that encrypts would lock its owner out.
  const [password = '', repeat = password] = await prompt(key === 'password' ? [label, 'Once more'] : [label]);
  if (repeat !== password) throw new UsageError('The passwords differ.');
  return password;
}

async function prompt(questions: string[]): Promise<string[]> {
  // With no output, nothing that is typed is echoed.
  const reader = createInterface({ input: process.stdin, terminal: true, historySize: 0 });
  reader.once('SIGINT', () => {
    process.stderr.write('\n');
    process.exit(130);
  });
  const lines = reader[Symbol.asyncIterator]();
  const answers = [];
  for (const question of questions) {
    process.stderr.write(`${question}: `);
    answers.push((await lines.next()).value ?? '');
    process.stderr.write('\n');
  }
  reader.close();
  return answers;
}
