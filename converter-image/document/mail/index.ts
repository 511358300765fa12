/** Reads an e-mail, for the document engine and for the browser. */
import { readFile, stat } from 'node:fs/promises';
import { ConversionFailure, type Task } from '../../engine.ts';
import { listed } from '../../findings.ts';
import type { Message } from './message.ts';
import { setBody, withHeading } from './page.ts';

const MAX_BYTES = 250e6;

export interface Mail {
  page: string;
  /** The same as plain text, where that loses nothing. */
  text?: string;
}

export async function readMail(task: Task): Promise<Mail> {
  const message = await readMessage(task);
  const { subject, html, text = '', parts } = message;
  const { page, attachments } = await setBody(message, task.target === 'pdf' ? 'print' : 'screen');
  const isPlain = html === undefined && (task.target === 'txt' || attachments.length === parts.length);
  const names = (isPlain ? parts : attachments).map(({ name, type }) => name || `unnamed ${type ?? 'file'}`);
  if (names.length > 0) task.warn('content_omitted', `Attachments are listed, but not converted: ${listed(names)}.`);
  if (`${subject}${html ?? text}`.includes('\ufffd')) {
    task.warn('encoding_guessed', 'The message names a wrong encoding or none, so some letters could not be read.');
  }
  const all = Object.entries({ ...message.fields, Attachments: names.join(', ') });
  const fields = all.filter((field): field is [string, string] => Boolean(field[1]));
  const heading = [subject, fields.map((field) => field.join(': ')).join('\n')].filter(Boolean);
  const plain = `${[...heading, text.replaceAll(/\r\n?/g, '\n')].join('\n\n').trimEnd()}\n`;
  return { page: withHeading(page, subject, fields), text: isPlain ? plain : undefined };
}

async function readMessage(task: Task): Promise<Message> {
  if ((await stat(task.input)).size > MAX_BYTES) {
    throw new ConversionFailure('limit_exceeded', `An e-mail may have ${MAX_BYTES / 1e6} MB at most.`);
  }
  const bytes = await readFile(task.input);
  if (task.source === 'msg') return (await import('./msg.ts')).readMsg(task, bytes);
  return (await import('./eml.ts')).readEml(task, bytes);
}
