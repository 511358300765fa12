/**
 * LibreOffice calculates every formula of an xls again. Here each becomes a plain cell with its stored result.
 * It also builds each pivot table anew, with labels of its own. Without its definition, the stored cells stay.
 * Records point at each other by their offsets, so each is changed where it stands, and none grows.
 */
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import CFB from 'cfb';
import type { Task } from '../../../engine.ts';
import { keepsFormulas } from './markup.ts';

const ID = { formula: 0x06, password: 0x2f, uncalculated: 0x5e, number: 0x203, label: 0x204, boolOrError: 0x205 };
const STRING = 0x207;
const PIVOT_TABLE = 0xb0;
/** Names the user who saved the file. LibreOffice writes `Calc`. */
const WRITER = 0x5c;
/** An array's formula, a data table and a shared formula. Each follows its first cell, and would fill its range again. */
const RANGE_FORMULAS = new Set([0x221, 0x236, 0x4bc]);
/** Readers skip a record that they do not know. */
const UNKNOWN = 0x7fff;
/** Offsets in a formula's record: after its header come the cell's row, column and style. */
const AT = { cell: 4, result: 10, value: 12, notANumber: 16, flags: 18 };
const KIND = { text: 0, boolean: 1, error: 2, empty: 3 };
const CALCULATE_ON_LOAD = 2;

export async function keepStoredXlsResults(task: Task): Promise<string> {
  if (keepsFormulas(task)) return task.input;
  try {
    const file = CFB.read(await readFile(task.input), { type: 'buffer' });
    const entry = CFB.find(file, '/Workbook');
    if (!entry) return task.input;
    const stream = Buffer.from(entry.content);
    const records = [...recordsOf(stream)];
    if (records.some((record) => idOf(record) === ID.password)) return task.input;
    const pivotTables = records.filter((record) => idOf(record) === PIVOT_TABLE);
    if (hasStoredResults(records)) settleAll(records);
    else if (pivotTables.length === 0) return task.input;
    for (const record of pivotTables) record.writeUInt16LE(UNKNOWN);
    entry.content = stream;
    const path = join(task.directory, 'rewritten.xls');
    await writeFile(path, CFB.write(file, { type: 'buffer' }) as Buffer);
    return path;
  } catch (error) {
    // LibreOffice reads older kinds of xls too, and is the judge of what is damaged.
    task.log(`The xls is left as it is: ${String(error)}`);
    return task.input;
  }
}

/** Each with its header, as a view of the stream. */
function* recordsOf(stream: Buffer): Generator<Buffer> {
  const wanted = new Set([ID.formula, ID.password, ID.uncalculated, STRING, WRITER, PIVOT_TABLE, ...RANGE_FORMULAS]);
  for (let start = 0, end = 0; start + 4 <= stream.length; start = end) {
    end = start + 4 + stream.readUInt16LE(start + 2);
    if (wanted.has(stream.readUInt16LE(start))) yield stream.subarray(start, end);
  }
}

function idOf(record: Buffer): number {
  return record.readUInt16LE();
}

function kindOf(formula: Buffer): number | undefined {
  return formula.readUInt16LE(AT.notANumber) === 0xff_ff ? formula[AT.result] : undefined;
}

/** A program that does not calculate stores a zero or nothing, and LibreOffice stores a zero for some texts. */
function hasStoredResults(records: Buffer[]): boolean {
  if (records.some((record) => idOf(record) === ID.uncalculated)) return false;
  const formulas = records.filter((record) => idOf(record) === ID.formula);
  const isBlank = (formula: Buffer): boolean => formula.readDoubleLE(AT.result) === 0 || kindOf(formula) === KIND.empty;
  const isFromCalc = records.some((record) => idOf(record) === WRITER && record.includes('Calc '));
  const asks = (formula: Buffer): boolean => isFromCalc || (formula.readUInt16LE(AT.flags) & CALCULATE_ON_LOAD) !== 0;
  return !formulas.every(isBlank) && !formulas.some((formula) => isBlank(formula) && asks(formula));
}

function settleAll(records: Buffer[]): void {
  // Read before anything changes, as a text's header is written over.
  for (const [index, [id, record]] of records.map((each) => [idOf(each), each] as const).entries()) {
    if (id === ID.formula) settle(record, records.slice(index + 1, index + 3));
    else if (RANGE_FORMULAS.has(id)) record.writeUInt16LE(UNKNOWN);
  }
}

function settle(formula: Buffer, following: Buffer[]): void {
  const kind = kindOf(formula);
  if (kind === undefined) formula.writeUInt16LE(ID.number);
  else if (kind === KIND.text) settleText(formula, following);
  else if (kind === KIND.error) {
    formula.set([formula.readUInt8(AT.value), 1], AT.result);
    formula.writeUInt16LE(ID.boolOrError);
  } else {
    // As a boolean it would show as 1 or 0 in some cell formats.
    const truth = formula[AT.value] ? 'TRUE' : 'FALSE';
    const text = kind === KIND.boolean ? truth : '';
    formula.set([text.length, 0, 0, ...Buffer.from(text)], AT.result);
    formula.writeUInt16LE(ID.label);
  }
}

/** The text has a record of its own. That becomes the cell, by taking six bytes from the record before it. */
function settleText(formula: Buffer, following: Buffer[]): void {
  const [before, text] = following[0] && idOf(following[0]) === STRING ? [formula, following[0]] : following;
  if (!before || !text || idOf(text) !== STRING || before.byteOffset + before.length !== text.byteOffset) {
    throw new Error("A formula's text is missing");
  }
  const cell = Buffer.from(formula.subarray(AT.cell, AT.result));
  const label = Buffer.from(text.buffer, text.byteOffset - cell.length, text.length + cell.length);
  formula.writeUInt16LE(UNKNOWN);
  before.writeUInt16LE(before.length - 4 - cell.length, 2);
  label.writeUInt16LE(ID.label);
  label.writeUInt16LE(label.length - 4, 2);
  cell.copy(label, AT.cell);
}
