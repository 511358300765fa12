/** GraphQL's enum of worker types is closed, so `OTHER` stands for those of all the operator's classes. */
import { isWorkerType, WORKER_TYPES } from '../../core/catalog/types.ts';
import type { PublishedCatalog } from '../../core/records/catalog.ts';
import type { WorkerType } from './schema.generated.ts';

export function shownWorkerType(stored: string): WorkerType {
  return isWorkerType(stored) ? stored : 'other';
}

/** The values in the records that a filter means. Without a filter it is all of them. */
export function storedWorkerTypes({ ownWorkerTypes }: PublishedCatalog, shown?: WorkerType | null): string[] {
  if (!shown) return [...WORKER_TYPES, ...ownWorkerTypes];
  return shown === 'other' ? ownWorkerTypes : [shown];
}
