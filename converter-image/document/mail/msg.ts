/** Reads a message that Outlook saved. */
import { decompressRTF } from '@kenjiuno/decompressrtf';
import msgreader, { type FieldsData } from '@kenjiuno/msgreader';
import iconv from 'iconv-lite';
import { deEncapsulateSync } from 'rtf-stream-parser';
import { ConversionFailure, type Task } from '../../engine.ts';
import { damaged } from '../failures.ts';
import { declaredEncoding } from '../html/read.ts';
import { decodeText } from '../text.ts';
import { encrypted, mailbox, type Message, type Part } from './message.ts';

type Reader = InstanceType<typeof msgreader.default>;

/** The code pages that iconv-lite knows only by a name. */
const NAMED_PAGES: Record<number, string> = {
  20866: 'koi8-r',
  50220: 'iso-2022-jp',
  51932: 'euc-jp',
  54936: 'gb18030',
};
const NO_MAIL = /^IPM\.(Contact|DistList)/i;

export function readMsg(task: Task, bytes: Buffer): Message {
  try {
    return read(task, bytes);
  } catch (error) {
    if (error instanceof ConversionFailure) throw error;
    task.log(String(error));
    throw damaged(task);
  }
}

function read(task: Task, bytes: Buffer): Message {
  const reader = open(bytes, ansiEncodingOf(open(bytes).getFileData()));
  const data = reader.getFileData();
  const { subject = '', messageClass = '', attachments = [] } = data;
  if (data.error || !(messageClass || subject)) throw damaged(task);
  if (NO_MAIL.test(messageClass))
    throw new ConversionFailure('invalid_input', 'The file is an Outlook contact, not a message.');
  if (/\.SMIME$/i.test(messageClass)) throw encrypted();
  const parts = attachments.map((attachment) => partOf(reader, attachment));
  return { subject, fields: fieldsOf(data), html: htmlOf(task, data), text: data.body, parts };
}

function open(bytes: Buffer, ansiEncoding?: string): Reader {
  const reader = new msgreader.default(new DataView(bytes.buffer, bytes.byteOffset, bytes.length));
  reader.parserConfig = { ansiEncoding };
  return reader;
}

/** Outlook's older format keeps text in a code page of Windows. Without one, its bytes are read as Latin-1 first. */
function ansiEncodingOf({ messageCodepage, internetCodepage = 0 }: FieldsData): string {
  const page =
    messageCodepage ?? { 20866: 1251, 28592: 1250, 50220: 932, 51932: 932 }[internetCodepage] ?? internetCodepage;
  return page < 10_000 && page !== 1200 && iconv.encodingExists(`cp${page}`) ? `cp${page}` : 'cp1252';
}

function fieldsOf(data: FieldsData): Message['fields'] {
  // Exchange has addresses of its own, which say nothing to a reader.
  const internet = (...addresses: (string | undefined)[]): string | undefined =>
    addresses.find((it) => it?.includes('@'));
  const people = (kind: string): string =>
    (data.recipients ?? [])
      .filter(({ recipType = 'to' }) => recipType === kind)
      .map(({ name, smtpAddress, email }) => mailbox(name, internet(smtpAddress, email)))
      .join(', ');
  return {
    From: mailbox(data.senderName, internet(data.senderSmtpAddress, data.senderEmail)),
    To: people('to'),
    Cc: people('cc'),
    Bcc: people('bcc'),
    Date: data.clientSubmitTime ?? data.messageDeliveryTime,
    Start: data.apptStartWhole,
    End: data.apptEndWhole,
    Location: data.apptLocation,
  };
}

/** Outlook mostly keeps a message's HTML inside RTF. */
function htmlOf(task: Task, { bodyHtml, html, compressedRtf, internetCodepage = 0 }: FieldsData): string | undefined {
  if (bodyHtml) return bodyHtml;
  if (html) {
    const bytes = Buffer.from(html);
    const named = NAMED_PAGES[internetCodepage] ?? declaredEncoding(bytes.toString('latin1'));
    return decodeText(bytes, named ?? `cp${internetCodepage}`);
  }
  const rtf = Buffer.from(compressedRtf ? decompressRTF([...compressedRtf]) : []);
  const kind = /\\from(html|text)/.exec(rtf.toString('latin1', 0, 200))?.[1];
  if (kind === 'html') return deEncapsulateSync(rtf, { decode: iconv.decode, mode: 'html' }).text.toString();
  if (rtf.length > 0 && !kind && task.target !== 'txt') {
    task.warn('appearance_changed', "The message is in Outlook's rich text, and is shown as plain text.");
  }
  return undefined;
}

function partOf(reader: Reader, attachment: FieldsData): Part {
  const { fileName, fileNameShort, name, pidContentId, attachMimeTag, dataId } = attachment;
  // A message or an object inside the message has no bytes of its own.
  const bytes = Buffer.from(dataId === undefined ? [] : reader.getAttachment(attachment).content);
  return { name: fileName ?? fileNameShort ?? name, id: pidContentId, type: attachMimeTag, bytes };
}
