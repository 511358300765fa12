/** The options that only the service can tell of: those of its operator's classes, or of a newer version. */
import type { Target } from '../../client/index.ts';
import { connect } from '../access.ts';

const PATIENCE_MS = 5000;

/** Gives none if the service cannot be asked. The flag that caused the question is then reported as unknown. */
export async function serviceOptions(): Promise<Target['options']> {
  try {
    const formats = await connect().formats({ signal: AbortSignal.timeout(PATIENCE_MS), shouldRetry: () => false });
    return Object.values(formats).flatMap((targets) => Object.values(targets).flatMap(({ options }) => options));
  } catch {
    return [];
  }
}
