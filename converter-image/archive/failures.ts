import type { Limits } from '../../core/worker-protocol.ts';
import { ConversionFailure } from '../engine.ts';

export class Damaged extends ConversionFailure {
  constructor() {
    super('invalid_input', 'The archive is damaged or incomplete. Download or pack it again.');
  }
}

export function partOfSet(): ConversionFailure {
  return new ConversionFailure(
    'invalid_input',
    'The archive is one part of a split set. Pack the files as one archive.',
  );
}

export function checkEntryCount(count: number, { archiveEntries }: Limits): void {
  if (count <= archiveEntries) return;
  const message = `The archive holds more than ${archiveEntries.toLocaleString('en')} files and folders, which is the limit.`;
  throw new ConversionFailure('limit_exceeded', message);
}

export function checkUnpackedSize(bytes: number, { unpackedBytes }: Limits): void {
  if (bytes <= unpackedBytes) return;
  throw new ConversionFailure(
    'limit_exceeded',
    `The archive unpacks to more than ${inUnits(unpackedBytes)}, which is the limit.`,
  );
}

export function checkOutputSize(bytes: number, { outputBytes }: Limits): void {
  if (bytes <= outputBytes) return;
  throw new ConversionFailure(
    'limit_exceeded',
    `The output would be larger than ${inUnits(outputBytes)}, which is the limit.`,
  );
}

/** Linux takes paths of 4,096 bytes, the work directory's own included. */
export const MAX_NAME_BYTES = 3800;

export function checkNameLength(bytes: number): void {
  if (bytes <= MAX_NAME_BYTES) return;
  const message = `A path in the archive is longer than ${MAX_NAME_BYTES.toLocaleString('en')} bytes, which is the limit.`;
  throw new ConversionFailure('limit_exceeded', message);
}

function inUnits(bytes: number): string {
  if (bytes >= 1e9) return `${bytes / 1e9} GB`;
  return bytes >= 1e6 ? `${bytes / 1e6} MB` : `${bytes} bytes`;
}
