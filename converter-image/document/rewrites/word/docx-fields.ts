/** Keeps the stored results of the fields in a docx. */
import type { Document, Element } from '@xmldom/xmldom';
import type { FormatName } from '../../../../core/catalog/formats.ts';
import type { Task } from '../../../engine.ts';
import type { Parts } from '../parts.ts';
import { becomesText, BY_PAGE, readInstruction } from './field-rules.ts';

const STORIES = /^word\/(document|header|footer|footnotes|endnotes)\d*\.xml$/;

interface StoredField {
  instruction: string;
  /** What makes it a field, with the fields inside its instruction. */
  frame: Element[];
  /** Those of its instruction's fields, too. */
  names: string[];
  result: Element[];
  isPastInstruction: boolean;
  /** The file asks for it to be calculated. */
  isDirty: boolean;
}

interface Setting {
  target: FormatName;
  isInMargin: boolean;
  /** In lower case. */
  bookmarks: Set<string>;
  asksForUpdate: boolean;
}

export async function keepDocxResults(parts: Parts, { target }: Task): Promise<void> {
  const stories = await Promise.all(parts.names(STORIES).map(async (name) => [name, await parts.read(name)] as const));
  const withFields = stories.filter(([, xml]) => xml.includes('w:instr'));
  if (withFields.length === 0) return;
  const marks = stories.flatMap(([, xml]) => [...String(xml).matchAll(/<w:bookmarkStart\b[^>]*w:name=["']([^"']*)/g)]);
  const bookmarks = new Set(marks.map(([, name = '']) => name.toLowerCase()));
  const asksForUpdate = /<w:updateFields(?![^>]*["'](0|false|off))/.test(String(await parts.read('word/settings.xml')));
  for (const [name] of withFields) {
    const story = await parts.readXml(name);
    const setting = { target, bookmarks, asksForUpdate, isInMargin: /header|footer/.test(name) };
    const fields = fieldsOf(story).filter((field) => isToKeep(field, setting));
    for (const field of fields) unlink(field, setting);
    if (fields.length > 0) parts.writeXml(name, story);
  }
}

function isToKeep(field: StoredField, { target, isInMargin, bookmarks, asksForUpdate }: Setting): boolean {
  const { name, bookmark } = readInstruction(field.instruction);
  const isDangling = bookmark !== undefined && !bookmarks.has(bookmark.toLowerCase());
  if (isDangling) return true;
  if (field.result.length === 0 || (isInMargin && field.names.some((inner) => BY_PAGE.includes(inner)))) return false;
  // The worker cannot know the file's name, whatever the file asks for.
  if ((field.isDirty || asksForUpdate) && name !== 'FILENAME') return false;
  return becomesText({ name, isInMargin, isDangling }, target);
}

/** A field is one element, or lies between marks in several runs. Fields nest. */
function fieldsOf(story: Document): StoredField[] {
  const fields: StoredField[] = [];
  const open: StoredField[] = [];
  for (const element of story.getElementsByTagName('*')) {
    const mark = element.tagName === 'w:fldChar' ? element.getAttribute('w:fldCharType') : undefined;
    const instructed = open.findLast((field) => !field.isPastInstruction);
    if (element.tagName === 'w:fldSimple') (instructed?.frame ?? []).push(element);
    if (element.tagName === 'w:fldSimple' && !instructed) fields.push(simpleField(element));
    if (mark === 'begin') open.push({ ...fieldAt(element), frame: [] });
    const field = open.at(-1);
    if (!field || !(mark || ['w:instrText', 'w:t'].includes(element.tagName))) continue;
    if (mark || !field.isPastInstruction) field.frame.push(element);
    else for (const outer of open) if (outer.isPastInstruction) outer.result.push(element);
    if (!mark && !field.isPastInstruction) field.instruction += element.textContent;
    if (mark === 'separate') field.isPastInstruction = true;
    if (mark === 'end') close(open, fields);
  }
  return fields;
}

/** A field inside another's instruction is a part of that instruction. */
function close(open: StoredField[], fields: StoredField[]): void {
  const field = open.pop();
  const outer = open.at(-1);
  if (!field) return;
  if (!outer || outer.isPastInstruction) return void fields.push(field);
  outer.frame.push(...field.frame, ...field.result);
  outer.names.push(readInstruction(field.instruction).name, ...field.names);
}

function fieldAt(start: Element): StoredField {
  const isDirty = ['1', 'true', 'on'].includes(start.getAttribute('w:dirty') ?? '');
  return { instruction: '', frame: [start], names: [], result: [], isPastInstruction: false, isDirty };
}

function simpleField(element: Element): StoredField {
  const result = [...element.getElementsByTagName('w:t')].filter((text) => text.textContent);
  return { ...fieldAt(element), instruction: element.getAttribute('w:instr') ?? '', result };
}

function unlink({ instruction, frame, result }: StoredField, { bookmarks }: Setting): void {
  const [start] = frame;
  for (const element of frame) {
    const isWrapper = element === start && element.tagName === 'w:fldSimple';
    while (isWrapper && element.firstChild) element.parentNode?.insertBefore(element.firstChild, element);
    element.parentNode?.removeChild(element);
  }
  const { bookmark } = readInstruction(instruction);
  if (!bookmark || !bookmarks.has(bookmark.toLowerCase())) return;
  for (const text of result) linkTo(bookmark, text);
}

/** A reference can still be clicked. One in a table of contents is inside a link already. */
function linkTo(bookmark: string, text: Element): void {
  const run = text.parentNode;
  const link = text.ownerDocument?.createElementNS(text.namespaceURI, 'w:hyperlink');
  if (!link || run?.parentNode?.nodeName !== 'w:p') return;
  link.setAttributeNS(text.namespaceURI, 'w:anchor', bookmark);
  run.parentNode.replaceChild(link, run);
  link.appendChild(run);
}
