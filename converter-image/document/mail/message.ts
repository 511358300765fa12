/** An e-mail as its reader sees it, whichever format it was saved in. */
import { ConversionFailure } from '../../engine.ts';

export interface Message {
  subject: string;
  /** From, To, Cc, Bcc and Date, in the order in which they are shown. Empty ones are left out there. */
  fields: Record<string, string | undefined>;
  html?: string;
  text?: string;
  parts: Part[];
}

export interface Part {
  name?: string;
  /** What a `cid:` address calls it. */
  id?: string;
  type?: string;
  /** Meant to be shown in the message, though its body may not point to it. */
  isInline?: boolean;
  bytes: Buffer;
}

export function mailbox(name?: string, address?: string): string {
  return name && address && name !== address ? `${name} <${address}>` : name || address || '';
}

export function encrypted(): ConversionFailure {
  const advice = 'Open it in a mail program, and save or print it from there.';
  return new ConversionFailure('invalid_input', `The message is encrypted, or sealed by its signature. ${advice}`);
}
