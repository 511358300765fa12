import type { ConversionRecord } from '../../core/records/types.ts';
import type { ConverterClassSpec } from '../../crds/types.ts';

/** Which conversions may follow one another in a Job. */
export interface Sharing {
  /** With it, the items of this bulk and nothing else. Without it, the account's other conversions. */
  bulkId?: string;
  /** How many a Job serves at most. */
  most: number;
}

export function sharingOf({ shareJobs, bulkId }: ConversionRecord, spec: ConverterClassSpec): Sharing {
  // An older CRD lacks the field, and so gives the operator no way to forbid it.
  const most = spec.maxConversionsPerSharedJob ?? 1;
  return shareJobs && bulkId && most > 1 ? { bulkId, most } : { most: spec.maxConversionsPerJob };
}
