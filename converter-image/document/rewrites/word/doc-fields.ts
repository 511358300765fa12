/**
 * Keeps the stored results of the fields in a doc. LibreOffice takes a field's type from a table beside the text, and
 * shows the result of one whose type it does not calculate. Names and places are those of Microsoft's [MS-DOC].
 */
import CFB from 'cfb';
import type { Task } from '../../../engine.ts';
import { becomesText } from './field-rules.ts';

const TYPES: Record<number, string> = Object.fromEntries(
  `3:REF 5:NOTEREF 7:IF 10:STYLEREF 12:SEQ 14:INFO 15:TITLE 16:SUBJECT 17:AUTHOR 18:KEYWORDS 19:COMMENTS 20:LASTSAVEDBY
21:CREATEDATE 22:SAVEDATE 23:PRINTDATE 24:REVNUM 25:EDITTIME 26:NUMPAGES 27:NUMWORDS 28:NUMCHARS 29:FILENAME 30:TEMPLATE
31:DATE 32:TIME 33:PAGE 37:PAGEREF 59:MERGEFIELD 60:USERNAME 61:USERINITIALS 62:USERADDRESS 64:DOCVARIABLE 72:NOTEREF
85:DOCPROPERTY`
    .split(/\s/)
    .map((entry) => entry.split(':')),
);
/** A word that may be the name of a bookmark. */
const PLAIN_TYPE = 2;
const [BEGIN, SEPARATOR] = [19, 20];

const [VERSION_AT, FLAGS_AT, TABLES_AT] = [2, 10, 154];
const WORD_97 = 0xc1;
const [ENCRYPTED, SECOND_STREAM] = [0x100, 0x200];
/** Indexes in FibRgFcLcb97, each of a `Plcfld`: the body, notes and text boxes; then headers and their text boxes. */
const FIELD_TABLES = { body: [16, 18, 48, 57], margin: [17, 59] };

export function keepDocResults(bytes: Buffer, task: Task): Buffer | undefined {
  try {
    return retypeFields(bytes, task);
  } catch (error) {
    // LibreOffice reads older and odder files than this does, and judges whether one is damaged.
    task.log(`The fields of the doc were not read: ${String(error)}`);
    return undefined;
  }
}

function retypeFields(bytes: Buffer, { target }: Task): Buffer | undefined {
  const file = CFB.read(bytes, { type: 'buffer' });
  const stream = (name: string): Buffer => CFB.find(file, `/${name}`)?.content as Buffer;
  const header = stream('WordDocument');
  const flags = header.readUInt16LE(FLAGS_AT);
  if (header.readUInt16LE(VERSION_AT) < WORD_97 - 1 || flags & ENCRYPTED) return undefined;
  const tables = stream(flags & SECOND_STREAM ? '1Table' : '0Table');
  let isChanged = false;
  for (const index of [...FIELD_TABLES.body, ...FIELD_TABLES.margin]) {
    const [start, size] = [header.readUInt32LE(TABLES_AT + 8 * index), header.readUInt32LE(TABLES_AT + 8 * index + 4)];
    const isInMargin = FIELD_TABLES.margin.includes(index);
    for (const mark of storedFields(tables.subarray(start, start + size))) {
      const name = TYPES[mark.readUInt8(1)] ?? '';
      // The instruction stays, so even a target that is edited loses nothing by this.
      if (!becomesText({ name, isInMargin, isDangling: false }, ['REF', 'PAGEREF'].includes(name) ? 'pdf' : target))
        continue;
      mark.writeUInt8(PLAIN_TYPE, 1);
      isChanged = true;
    }
  }
  return isChanged ? (CFB.write(file, { type: 'buffer' }) as Buffer) : undefined;
}

/** The opening marks of the fields that have a result. The table holds the marks' positions, then two bytes for each. */
function* storedFields(table: Buffer): Generator<Buffer> {
  const count = Math.max(Math.floor((table.length - 4) / 6), 0);
  const position = (index: number): number => table.readUInt32LE(4 * index);
  const open: Buffer[] = [];
  for (let index = 0; index < count; index++) {
    const mark = table.subarray(4 * (count + 1) + 2 * index).subarray(0, 2);
    const kind = mark.readUInt8(0) & 0x1f;
    if (kind === BEGIN) open.push(mark);
    else if (kind !== SEPARATOR) open.pop();
    else if (position(index + 1) > position(index) + 1) yield* open.slice(-1);
  }
}
