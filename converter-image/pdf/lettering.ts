/** Lines of text in any script. Pango, inside librsvg and sharp, chooses the fonts, joins the letters and orders them. */
import { mkdtempDisposable, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import type { Task } from '../engine.ts';
import { listed } from '../findings.ts';
import { run } from '../run.ts';
import { adoptAsForms } from './cairo.ts';
import type { Editor } from './editor.ts';
import { asXmlText } from './markup.ts';

export interface Line {
  text: string;
  /** Below 1 the line is a grey that shows on light and on dark. */
  opacity: number;
}

const FAMILY = 'Noto Sans';
/** Each line is set at this size in the middle of a strip that any line fits on. */
const [SIZE, STRIP_WIDTH, STRIP_HEIGHT] = [32, 14_400, 128];
/** From the baseline to the middle of a capital. */
const HALF_A_LETTER = 0.36 * SIZE;

/** The length of a line at a type size of 1. */
export async function measure(text: string): Promise<number> {
  // The bars give a width to what has no ink, and leave a little room.
  const line = sharp({ text: { text: `|${asXmlText(text)}|`, font: `${FAMILY} ${SIZE}`, dpi: 72, rgba: true } });
  return (await line.metadata()).width / SIZE - 0.5;
}

/** Gives a form for each line, with the line's middle at the origin and a type size of 1. */
export async function typeset(task: Task, editor: Editor, lines: Line[]): Promise<string[]> {
  await using folder = await mkdtempDisposable(join(task.directory, 'lines-'));
  const drawings = lines.map(asSvg);
  const distinct = [...new Set(drawings)];
  for (const [index, svg] of distinct.entries()) await writeFile(join(folder.path, `${index}.svg`), svg);
  const args = ['--format=pdf', '--output=lines.pdf', ...distinct.map((_, index) => `${index}.svg`)];
  const { exitCode } = await run(task, 'rsvg-convert', args, { cwd: folder.path });
  if (exitCode !== 0) throw new Error(`rsvg-convert ended with ${exitCode}`);
  const forms = await adoptAsForms(editor, join(folder.path, 'lines.pdf'));
  const centred = [1, 0, 0, 1, -STRIP_WIDTH / 2, -STRIP_HEIGHT / 2].map((entry) => entry / SIZE);
  for (const form of forms) editor.dictionary(form)['/Matrix'] = centred;
  return drawings.map((svg) => forms[distinct.indexOf(svg)] ?? '');
}

function asSvg({ text, opacity }: Line): string {
  const strip = `width="${STRIP_WIDTH}pt" height="${STRIP_HEIGHT}pt" viewBox="0 0 ${STRIP_WIDTH} ${STRIP_HEIGHT}"`;
  const place = `x="${STRIP_WIDTH / 2}" y="${STRIP_HEIGHT / 2 + HALF_A_LETTER}" text-anchor="middle"`;
  const look = `font-family="${FAMILY}" font-size="${SIZE}" fill="${opacity < 1 ? 'gray' : 'black'}" fill-opacity="${opacity}"`;
  // `plaintext` takes the direction of the line from its first letter.
  const line = `<text ${place} ${look} unicode-bidi="plaintext" xml:space="preserve">${asXmlText(text)}</text>`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${strip}>${line}</svg>`;
}

export async function warnOfMissingLetters(task: Task, text: string): Promise<void> {
  const unusual = [...new Set(text.match(/[^ -~\p{Default_Ignorable_Code_Point}\s]/gu))];
  if (unusual.length === 0) return;
  const { stdout } = await run(task, 'fc-list', ['--format', '%{charset} ']);
  const spans = [...new Set(stdout.split(' '))].map((span) => span.split('-').map((hex) => Number.parseInt(hex, 16)));
  const isHeld = (point = 0): boolean => spans.some(([first = 0, last = first]) => first <= point && point <= last);
  const missing = unusual.filter((letter) => !isHeld(letter.codePointAt(0)));
  if (missing.length > 0)
    task.warn('font_substituted', `No installed font has ${listed(missing)}, so a stamp shows boxes there.`);
}
