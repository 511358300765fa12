import type { ClientSession } from 'mongodb';
import { audit } from '../../core/records/audit.ts';
import type { Database } from '../../core/records/database.ts';
import { inTransaction } from '../../core/records/transaction.ts';
import type { AuditEntry } from '../../core/records/types.ts';

type Deed = Pick<AuditEntry, 'action' | 'subject' | 'accountId'> & Partial<Pick<AuditEntry, 'details'>>;

export function auditAdmin(database: Database, deed: Deed, session?: ClientSession): Promise<void> {
  return audit(database, { actor: 'admin', details: {}, ...deed }, session);
}

/** One transaction, so that a change and its audit entry are stored together or not at all. `work` may run again. */
export function audited<Result>(
  database: Database,
  work: (session: ClientSession, note: (deed: Deed) => Promise<void>) => Promise<Result>,
): Promise<Result> {
  return inTransaction(database, (session) => work(session, (deed) => auditAdmin(database, deed, session)));
}
