import { Counter, Gauge, Histogram } from 'prom-client';
import type { Services } from '../services.ts';

export interface RestMetrics {
  requests: Histogram<'operation' | 'status'>;
  rejections: Counter<'code'>;
}

export function createMetrics({ registry, scanner }: Services): RestMetrics {
  const registers = [registry];
  new Gauge({
    name: 'remold_scanner_signature_age_seconds',
    help: "The age of clamd's official signatures: +Inf if it has none, and -1 if it does not answer.",
    registers,
    async collect(): Promise<void> {
      const age = scanner.signatureDate().then((date) => (date ? (Date.now() - date.getTime()) / 1000 : Infinity));
      this.set(await age.catch(() => -1));
    },
  });
  return {
    requests: new Histogram({
      name: 'remold_http_request_duration_seconds',
      help: 'REST calls, by operation and status. Long polls count under waitForConversion and waitForBulk.',
      labelNames: ['operation', 'status'],
      buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 10, 60],
      registers,
    }),
    rejections: new Counter({
      name: 'remold_http_rejections_total',
      help: 'REST calls that were answered with an error, by its code.',
      labelNames: ['code'],
      registers,
    }),
  };
}
