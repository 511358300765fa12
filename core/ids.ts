import { monotonicFactory } from 'ulid';

const PREFIXES = {
  account: 'acc',
  apiKey: 'key',
  file: 'fil',
  conversion: 'cnv',
  bulk: 'blk',
  pipeline: 'pip',
  audit: 'aud',
  webhook: 'whk',
  delivery: 'dlv',
};
const nextUlid = monotonicFactory();

/** A lower-case DNS label of 30 characters. Ids of one kind sort by age. */
export function newId(kind: keyof typeof PREFIXES): string {
  return `${PREFIXES[kind]}-${nextUlid().toLowerCase()}`;
}
