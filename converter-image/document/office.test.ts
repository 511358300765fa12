import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { docxOf } from '../../test/support/document-files.ts';
import { textOf } from '../../test/support/document-judges.ts';
import { scratch, useEngine } from '../../test/support/engine.ts';
import { until } from '../../test/support/until.ts';
import { startEngine } from './index.ts';

const { convert, home } = await useEngine(t, startEngine, { warm: true });
const docx = await docxOf('<w:p><w:r><w:t>Confidential</w:t></w:r></w:p>');
const toText = async (more) => textOf(await convert(docx, 'docx', 'pdf', more));

function commandLine(pid) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
  } catch {
    return '';
  }
}

/** The LibreOffice processes whose profile is under this directory. */
function officesIn(directory) {
  return readdirSync('/proc').filter((pid) => commandLine(pid).includes(`UserInstallation=file://${directory}`));
}

t.test('a warm engine serves one file after another, good or bad, with one LibreOffice', async (t) => {
  const before = officesIn(home);
  t.equal(before.length, 1);
  await t.rejects(convert(Buffer.from('junk'), 'docx', 'pdf'), { code: 'invalid_input' });
  t.equal(await toText(), 'Confidential');
  t.same(officesIn(home), before);
});

t.test('nothing of a file stays in the home directory', async (t) => {
  await convert(docx, 'docx', 'odt');
  const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => join(entry.parentPath, entry.name));
  t.same(
    paths.filter((path) => /^PK|^%PDF|Confidential|input\.docx/.test(readFileSync(path, 'latin1'))),
    [],
  );
});

t.test('a LibreOffice that died is replaced', async (t) => {
  process.kill(Number(officesIn(home)[0]), 'SIGKILL');
  t.equal(await toText(), 'Confidential');
});

t.test('a cancel ends LibreOffice in the middle of its work, and the next file converts', async (t) => {
  const [pid] = officesIn(home);
  const cancel = new AbortController();
  const converting = toText({ signal: cancel.signal, progress: () => process.kill(Number(pid), 'SIGSTOP') });
  await until(() => /State:\s+T/.test(readFileSync(`/proc/${pid}/status`, 'utf8')));
  cancel.abort(new Error('Cancelled'));
  await t.rejects(converting, /Cancelled/);
  await until(() => officesIn(home).length === 0);
  t.equal(await toText(), 'Confidential');
});

t.test('LibreOffice dies with its worker', async (t) => {
  const directory = await scratch(t);
  const script = `const { startEngine } = await import(process.argv[1]);
await startEngine({ home: process.argv[2], threads: 1, warm: true });`;
  const worker = spawn(process.execPath, [
    '--input-type=module',
    '-e',
    script,
    import.meta.resolve('./index.ts'),
    directory,
  ]);
  t.teardown(() => worker.kill('SIGKILL'));
  await until(() => officesIn(directory).length > 0);
  worker.kill('SIGKILL');
  await once(worker, 'exit');
  await t.resolves(until(() => officesIn(directory).length === 0));
});

t.test('a long document reports its progress, and leaves room for what follows', async (t) => {
  const long = await docxOf('<w:p><w:pPr><w:pageBreakBefore/></w:pPr><w:r><w:t>Page</w:t></w:r></w:p>'.repeat(20));
  const reports = [];
  await convert(long, 'docx', 'pdf', { progress: (fraction) => reports.push(fraction) });
  t.same(
    reports,
    reports.toSorted((a, b) => a - b),
  );
  t.ok(new Set(reports).size > 10);
  t.equal(reports.at(-1), 0.9);
});
