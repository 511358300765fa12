/** Has the gateway fetch what a page links to. The worker itself opens no address. */
import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { type Assignment, LinkFault, MAX_LINK_LENGTH } from '../core/worker-protocol.ts';
import { ConversionFailure, Interruption, type LinkedFile, type Missing, type Task } from './engine.ts';
import type { Gateway } from './gateway.ts';

export function linkFetcher(
  gateway: Gateway,
  { conversionId, attempt }: Assignment,
  { directory, signal }: Pick<Task, 'directory' | 'signal'>,
): NonNullable<Task['fetchLink']> {
  return async (link) => {
    if (link.length > MAX_LINK_LENGTH) return { reason: 'The address is too long.' };
    const answer = await gateway.askForLink({ conversionId, attempt, link }, signal);
    if (answer.statusCode === 200) return save(answer, join(directory, `link-${randomUUID()}`));
    const body = await text(answer);
    // An older gateway passes the option on, and has no such route.
    if (answer.statusCode === 404) throw new Interruption('its gateway cannot fetch links');
    const { reason } = LinkFault.parse(JSON.parse(body));
    if (answer.statusCode === 403) throw new ConversionFailure('invalid_option', `fetch_links: ${reason}`);
    return { reason };
  };
}

async function save(answer: IncomingMessage, path: string): Promise<LinkedFile | Missing> {
  try {
    await pipeline(answer, createWriteStream(path));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOSPC') throw error;
    return { reason: 'The answer broke off, or is larger than this service allows.' };
  }
  return { path, mime: answer.headers['content-type'] ?? '', movedTo: answer.headers['content-location'] };
}
