/** Reads a message in the internet's format. */
import { isUtf8 } from 'node:buffer';
import PostalMime, { type Address, type Attachment, type Email } from 'postal-mime';
import type { Task } from '../../engine.ts';
import { damaged } from '../failures.ts';
import { decodeText } from '../text.ts';
import { encrypted, mailbox, type Message, type Part } from './message.ts';

export async function readEml(task: Task, bytes: Buffer): Promise<Message> {
  const raw = normalised(bytes);
  const mail = await PostalMime.parse(raw).catch((error: unknown) => {
    task.log(String(error));
    throw damaged(task);
  });
  const header = (name: string): string | undefined => mail.headers.find(({ key }) => key === name)?.value;
  if (!['from', 'to', 'subject', 'date', 'content-type'].some(header)) throw damaged(task);
  const type = header('content-type') ?? '';
  if (/^(multipart\/encrypted|application\/(x-)?pkcs7-mime)/i.test(type)) throw encrypted();
  const boundary = /^multipart\/.*?\bboundary\s*=\s*(?:"([^"]+)"|([^\s;]+))/is.exec(type);
  if (boundary && !raw.includes(`--${boundary[1] ?? boundary[2]}--`)) {
    task.warn('content_omitted', 'The message lacks its closing line, so its end may be missing.');
  }
  const { subject = '', html, text, attachments } = mail;
  return { subject, fields: { ...peopleOf(mail), Date: header('date') }, html, text, parts: attachments.map(partOf) };
}

/** Each part names its own encoding, unless an editor saved the file anew, or the sender named none. */
function normalised(bytes: Buffer): Buffer {
  const raw = bytes.toString('latin1');
  const isResaved = /^(\xef\xbb\xbf|\xff\xfe|\xfe\xff|\0|.\0|.*\r[^\r\n])/.test(raw);
  const isUnnamed = !isUtf8(bytes) && !/charset\s*=\s*(?!["']?(us-ascii|utf-?8))|encoding:\s*binary/i.test(raw);
  if (isResaved || isUnnamed)
    return Buffer.from(
      decodeText(bytes)
        .replaceAll(/\r(?!\n)/g, '\n')
        .trimStart(),
    );
  // Raw letters in the headers are in the encoding of the body.
  const start = /\S|$/.exec(raw)?.index ?? 0;
  const end = start + (/\n\r?\n|$/.exec(raw.slice(start))?.index ?? 0);
  const headers = decodeText(bytes.subarray(start, end), /charset\s*=\s*"?(?!iso-2022)([\w-]+)/i.exec(raw)?.[1]);
  return Buffer.concat([Buffer.from(headers), bytes.subarray(end)]);
}

function peopleOf({ from, to, cc, bcc }: Email): Message['fields'] {
  return { From: spelled(from && [from]), To: spelled(to), Cc: spelled(cc), Bcc: spelled(bcc) };
}

function spelled(people: Address[] = []): string {
  return people.map(({ name, address, group }) => (group?.length ? spelled(group) : mailbox(name, address))).join(', ');
}

function partOf({ filename, contentId, mimeType, disposition, content }: Attachment): Part {
  return {
    name: filename ?? undefined,
    id: contentId?.replaceAll(/[<>]/g, ''),
    type: mimeType,
    isInline: disposition === 'inline',
    bytes: typeof content === 'string' ? Buffer.from(content) : Buffer.from(new Uint8Array(content)),
  };
}
