/** `remold convert`. */
import type { Params } from '../../core/catalog/types.ts';
import { connect } from '../access.ts';
import { defaultHome } from '../stack/home.ts';
import { Interrupt, onInterrupt } from '../terminal/interrupt.ts';
import type { Flags, SecretSource } from './flags.ts';
import { Ledger } from './ledger.ts';
import { readPasswords } from './passwords.ts';
import { planRun } from './plan.ts';
import { Report } from './report.ts';
import { Run } from './run.ts';

export async function convert(paths: string[], flags: Flags, plain: Params, secrets: SecretSource[]): Promise<void> {
  const report = new Report(flags.json);
  const client = connect(report.onRetry);
  const formats = await client.formats();
  const options = { ...plain, ...(await readPasswords(secrets)) };
  const ledger = new Ledger(defaultHome());
  const { tasks, settled, notes } = await planRun(paths, { ...flags, options }, formats, ledger);
  if (tasks.length + settled.length === 0) notes.push('There are no files to convert.');
  for (const note of notes) report.note(note);

  const stop = new AbortController();
  onInterrupt((interrupt) => {
    report.note('Cancelling. Press Ctrl-C again to leave at once.');
    stop.abort(interrupt);
  });
  report.start(settled, tasks.length);
  await new Run(tasks, { client, ledger, report, stop, cleanUp: flags.cleanUp }).finish();
  report.end();

  if (report.outcomes.some(({ status }) => status === 'cancelled')) report.note('Run the command again to go on.');
  if (stop.signal.reason instanceof Interrupt) process.exitCode = stop.signal.reason.exitCode;
  else if (report.outcomes.some(({ status }) => status === 'failed')) process.exitCode = 1;
  else if (flags.strict && report.outcomes.some(({ warnings }) => warnings?.length)) process.exitCode = 3;
}
