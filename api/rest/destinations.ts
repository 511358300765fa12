import { type Destination, type Outbound, OutboundError, type Use } from '../../core/outbound.ts';
import { ApiError } from './errors.ts';

/** Refuses now what could never be called later. */
export function checkDestination(outbound: Outbound, use: Use, destination: Destination, field: string): void {
  try {
    outbound.check(use, destination);
  } catch (error) {
    if (!(error instanceof OutboundError)) throw error;
    const code = error.kind === 'refused' ? 'address_refused' : 'invalid_request';
    throw new ApiError(code, `${field}: ${error.message}`, { details: { field } });
  }
}
