/** Fetches what a page links to for its worker, which can reach nothing itself. */
import { pipeline } from 'node:stream/promises';
import type { Response } from 'express';
import { LRUCache } from 'lru-cache';
import { UNKNOWN_MIME } from '../../core/catalog/formats.ts';
import { FairQueue } from '../../core/fair-queue.ts';
import { type Download, OutboundError } from '../../core/outbound.ts';
import type { ConversionRecord } from '../../core/records/types.ts';
import type { LinkFault, LinkRequest } from '../../core/worker-protocol.ts';
import type { Services } from '../world.ts';
import type { Worker } from './identity.ts';
import { find } from './reports.ts';

const FOR_A_LINK = { maxBytes: 25e6, seconds: 15 };
/** Each replica keeps its own count, so that no fetch writes to the record. */
export const FOR_AN_ATTEMPT = { links: 500, bytes: 100e6, seconds: 120 };
const FETCHES_AT_ONCE = 48;
const MAX_ATTEMPTS_REMEMBERED = 50_000;

interface Spent {
  links: number;
  bytes: number;
  since: number;
}

export class LinkFetcher {
  readonly #services: Services;
  readonly #turns = new FairQueue({ server: 'The fetching of links', slots: FETCHES_AT_ONCE, waitMs: 10_000 });
  readonly #spent = new LRUCache<string, Spent>({
    max: MAX_ATTEMPTS_REMEMBERED,
    memoMethod: () => ({ links: 0, bytes: 0, since: Date.now() }),
  });

  constructor(services: Services) {
    this.#services = services;
  }

  async answer(worker: Worker, request: LinkRequest, response: Response): Promise<void> {
    const { settings, outbound } = this.#services;
    const closed = new AbortController();
    response.once('close', () => closed.abort());
    const { record } = await find(this.#services, worker, request);
    if (record.resolved?.params.fetch_links !== true) return fail(response, 403, 'The conversion did not ask for it.');
    if (!settings.allowFetchLinks) return fail(response, 403, 'The operator has turned off the fetching of links.');
    const spent = this.#spent.memo(`${request.conversionId} ${request.attempt}`);
    try {
      const url = await addressOf(this.#services, record, request.link);
      await this.#turns.take(record.accountId, async () => {
        spend(spent, { links: 1 });
        const download = await outbound.get('link', { url }, { ...FOR_A_LINK, signal: closed.signal });
        await relay(download, request, spent, response).finally(() => download.close());
      });
    } catch (error) {
      // The worker takes an answer that ends early for a link that failed.
      if (response.headersSent || closed.signal.aborted) response.destroy();
      else if (error instanceof OutboundError) fail(response, 422, error.message);
      else throw error;
    }
  }
}

function fail(response: Response, status: 403 | 422, reason: string): void {
  response.status(status).json({ reason } satisfies LinkFault);
}

/** A relative link is resolved here, so that the address of an imported page never reaches a worker. */
async function addressOf({ database, keyring }: Services, { input }: ConversionRecord, link: string): Promise<string> {
  if (URL.canParse(link)) return link;
  const file = await database.files.findOne({ _id: input.fileId });
  if (!file?.importedFrom) throw new OutboundError('invalid', 'Send them as assets, as the page has no address.');
  const base = keyring.open(file.importedFrom, file._id)?.url;
  if (!base) throw new OutboundError('invalid', "The page's address can no longer be read. Import it again.");
  return URL.parse(link, base)?.href ?? link;
}

async function relay(download: Download, { link }: LinkRequest, spent: Spent, response: Response): Promise<void> {
  const { status, headers, url } = download;
  if (status !== 200 && status !== 203) throw new OutboundError('failed', `The server answered ${status}.`);
  if (/gzip|deflate|br|zstd/i.test(String(headers['content-encoding'])))
    throw new OutboundError('failed', 'The server compressed its answer, which it was not asked to.');
  const chunks = counted(download.body, spent);
  // A length over the limit shows here, while the worker can still be told why.
  const first = await chunks.next();
  const type = String(headers['content-type']);
  response.writeHead(200, {
    'content-type': /^[ -~]+\/[ -~]+$/.test(type) ? type : UNKNOWN_MIME,
    // Where a relative link has led would give the page's address away.
    ...(URL.canParse(link) && url.href !== link && { 'content-location': url.href }),
  });
  // Without them, the worker would take a break for an absent gateway, and ask again.
  response.flushHeaders();
  if (!first.done) response.write(first.value);
  await pipeline(chunks, response, { signal: AbortSignal.timeout(FOR_A_LINK.seconds * 1000) });
}

async function* counted(body: AsyncIterable<Buffer>, spent: Spent): AsyncGenerator<Buffer, void> {
  for await (const chunk of body) {
    spend(spent, { bytes: chunk.length });
    yield chunk;
  }
}

function spend(spent: Spent, { links = 0, bytes = 0 }: Partial<Spent>): void {
  const most = FOR_AN_ATTEMPT;
  spent.links += links;
  spent.bytes += bytes;
  // One link too many is no reason to break off those that are under way.
  const isOver = (links > 0 && spent.links > most.links) || spent.bytes > most.bytes;
  if (isOver || Date.now() - spent.since > most.seconds * 1000) {
    const limits = `${most.links} links and ${most.bytes / 1e6} MB, within ${most.seconds} s`;
    throw new OutboundError('too_large', `A page may fetch ${limits}.`);
  }
}
