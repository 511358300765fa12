import type { Plan } from '../../core/catalog/plan.ts';
import { type Destination, type Outbound, OutboundError, type Use } from '../../core/outbound.ts';
import type { Services } from '../services.ts';
import { ApiError, unavailable } from './errors.ts';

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

export function checkFetching({ settings, catalog }: Pick<Services, 'settings' | 'catalog'>, { params }: Plan): void {
  if (!params.fetch_links) return;
  if (!settings.allowFetchLinks) {
    const field = 'options.fetch_links';
    throw new ApiError('address_refused', `${field}: The operator has turned off the fetching of links.`, {
      details: { field },
    });
  }
  if (!catalog.current.abilities.includes('links')) throw unavailable('A controller that fetches links');
}
