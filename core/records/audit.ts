import type { ClientSession } from 'mongodb';
import { newId } from '../ids.ts';
import type { Database } from './database.ts';
import { type AuditEntry, SCHEMA_VERSION } from './types.ts';

export async function audit(
  database: Database,
  entry: Omit<AuditEntry, '_id' | 'schema' | 'at'>,
  session?: ClientSession,
): Promise<void> {
  await database.audit.insertOne(
    { _id: newId('audit'), schema: SCHEMA_VERSION, at: new Date(), ...entry },
    { session },
  );
}
