/** How the controller writes records: its own feed hears of each at once, a few milliseconds before MongoDB tells. */
import { change } from '../core/records/conversions.ts';
import type { ConversionEvent } from '../core/records/lifecycle.ts';
import type { ConversionRecord } from '../core/records/types.ts';
import type { Services } from './world.ts';

/** Waits for a write, and puts the record that it gives, if any, on the feed. */
export async function publish(
  { feed }: Pick<Services, 'feed'>,
  writing: Promise<ConversionRecord | undefined>,
): Promise<ConversionRecord | undefined> {
  const record = await writing;
  if (record) feed.emit('record', record);
  return record;
}

/** Applies an event to whatever the record has become. Gives nothing if the record is gone. */
export function changeRecord(
  services: Pick<Services, 'database' | 'feed'>,
  known: ConversionRecord,
  event: ConversionEvent,
): Promise<ConversionRecord | undefined> {
  return publish(services, change(services.database, known, event));
}
