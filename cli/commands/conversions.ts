/** `remold status` and `remold cancel`. */
import { connect } from '../access.ts';
import { RemoldError, type Snapshot } from '../../client/index.ts';
import { explain } from '../failure.ts';
import { typeName } from '../file-type.ts';
import { printTable } from '../terminal/table.ts';
import { printable, printJson } from '../terminal/text.ts';
import { printWarnings } from '../terminal/warnings.ts';

export async function showStatus(ids: string[], { wait, json }: { wait?: boolean; json?: boolean }): Promise<void> {
  const client = connect();
  await show(ids, json, (id) => (wait ? client.waitFor(id) : client.getConversion(id)));
}

export async function cancel(ids: string[], { json }: { json?: boolean }): Promise<void> {
  const client = connect();
  await show(ids, json, (id) => client.cancel(id));
}

/** One wrong id does not stop the others. */
async function show(ids: string[], json: boolean | undefined, read: (id: string) => Promise<Snapshot>): Promise<void> {
  const snapshots: Snapshot[] = [];
  for (const id of ids) {
    try {
      snapshots.push(await read(id));
    } catch (error) {
      if (!(error instanceof RemoldError)) throw error;
      if (error.conversion) snapshots.push(error.conversion);
      else if (error.status === 400 || error.status === 404) console.error(printable(`${id}: ${explain(error)}`));
      else throw error;
      process.exitCode = 1;
    }
  }
  if (json) return printJson(snapshots);
  printTable(snapshots.map((snapshot) => [snapshot.id, snapshot.status, pairOf(snapshot), detailOf(snapshot)]));
  for (const { id, warnings } of snapshots) printWarnings(id, warnings);
}

export function pairOf({ source_format, target_format }: Snapshot): string {
  return `${typeName(source_format)} to ${target_format}`;
}

export function detailOf({ status, progress_pct, duration_ms, error_code, error_message, output }: Snapshot): string {
  if (status === 'failed') return `${error_code}: ${error_message}`;
  if (status === 'completed') return `in ${(duration_ms ?? 0) / 1000} s${output ? '' : ', and its output is gone'}`;
  return status === 'processing' ? `${progress_pct}%` : '';
}
