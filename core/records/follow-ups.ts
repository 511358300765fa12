/** What a record holds of the things that happen after its terminal status. */
import type { Destination } from '../outbound.ts';
import type { Keyring } from '../sealing.ts';
import { type Database, FOLLOW_UP_INDEX } from './database.ts';
import type { ConversionRecord, Export } from './types.ts';

/**
 * Every new record gets a follow-up, as its account may add a webhook before it ends. The export has a seal of its own,
 * since the record's is dropped at the terminal status.
 */
export function followUpsOf(
  id: string,
  exportTo: Destination | undefined,
  keyring: Keyring,
): Pick<ConversionRecord, 'followUp' | 'export'> {
  const sealed = exportTo && keyring.seal({ destination: JSON.stringify(exportTo) }, exportOwner(id));
  return { followUp: { dueAt: new Date() }, export: sealed && { status: 'pending', tries: 0, sealed } };
}

/** Gives nothing once the export has ended, or if the key that sealed it is gone. */
export function destinationOf(record: ConversionRecord, keyring: Keyring): Destination | undefined {
  const opened = record.export?.sealed && keyring.open(record.export.sealed, exportOwner(record._id));
  return opened?.destination ? (JSON.parse(opened.destination) as Destination) : undefined;
}

/** The record with its passwords and its export's address under the current key. */
export function resealed(record: ConversionRecord, keyring: Keyring): ConversionRecord {
  const { _id, sealed, export: stored } = record;
  return {
    ...record,
    sealed: sealed && keyring.reseal(sealed, _id),
    export: stored && { ...stored, sealed: stored.sealed && keyring.reseal(stored.sealed, exportOwner(_id)) },
  };
}

/** How the export stands. One with nothing to send has failed, even before the follow-up has written that down. */
export function exportOf({ export: stored, status, active }: ConversionRecord): Omit<Export, 'sealed'> | undefined {
  if (!stored) return undefined;
  const { sealed: _, ...shown } = stored;
  if (active || status === 'completed') return shown;
  return { ...shown, status: 'failed', error: 'The conversion did not complete, so there is nothing to export.' };
}

/** The accounts that have a due follow-up which matches the filter. */
export async function accountsWith({ conversions }: Database, filter: object): Promise<string[]> {
  const stages = [{ $match: filter }, { $group: { _id: '$accountId' } }];
  const accounts = await conversions.aggregate<{ _id: string }>(stages, { hint: FOLLOW_UP_INDEX }).toArray();
  return accounts.map(({ _id }) => _id);
}

function exportOwner(id: string): string {
  return `${id}/export`;
}
