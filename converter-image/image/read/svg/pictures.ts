/** librsvg draws an embedded picture only if it is a PNG, a JPEG or an SVG, and is declared as one. */
import { mkdtempDisposable, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileTypeFromBuffer } from 'file-type';
import { formatOfMime } from '../../../../core/catalog/formats.ts';
import { ConversionFailure, type Task } from '../../../engine.ts';
import { collectFindings } from '../../../findings.ts';
import { explain } from '../../failures.ts';
import { pixelsOf } from '../../limits.ts';
import { open, type Picture } from '../../picture.ts';
import { BITMAP_READERS } from '../bitmaps.ts';
import { addressKeyOf, addressOf, type Drawing, elementsIn } from './tree.ts';

const EMBEDDED_BITMAP = /^data:(?!image\/svg)[^,]*;base64,/i;

export async function recodePictures(task: Task, drawing: Drawing): Promise<void> {
  // The pictures share one limit.
  const limits = { ...task.limits };
  for (const element of elementsIn(drawing, 'image', 'feImage')) {
    task.signal.throwIfAborted();
    const address = addressOf(element);
    const [prefix] = EMBEDDED_BITMAP.exec(address) ?? [];
    if (!prefix) continue;
    const bytes = Buffer.from(decodeURIComponent(address.slice(prefix.length)), 'base64');
    const recoded = await recode({ ...task, limits }, bytes).catch((error: unknown) => {
      const failure = explain(task, error);
      if (!(failure instanceof ConversionFailure && failure.code === 'invalid_input')) throw failure;
      task.warn(
        'content_omitted',
        'A picture in the drawing is damaged or of an unknown kind. Embed it as PNG or JPEG.',
      );
    });
    if (recoded) element.attribs[addressKeyOf(element)] = recoded;
  }
}

async function recode(task: Task, bytes: Buffer): Promise<string> {
  const { mime = '' } = (await fileTypeFromBuffer(bytes)) ?? {};
  const source = formatOfMime(mime);
  const reader = source && BITMAP_READERS[source];
  if (!source || !reader) throw new Error(`An embedded picture is of the type "${mime}"`);
  await using scratch = await mkdtempDisposable(join(task.directory, 'picture-'));
  const input = join(scratch.path, `input.${source}`);
  await writeFile(input, bytes);
  const quiet = { ...collectFindings().reporter, progress(): void {} };
  const read = await (
    await reader()
  ).read({ ...task, ...quiet, source, target: 'png', input, directory: scratch.path });
  if (!('pages' in read)) throw new TypeError('A still target got an animation');
  const [picture] = read.pages;
  task.limits.pixels -= pixelsOf([picture]);
  if (picture.input === input && isPlain(picture))
    return `data:image/${picture.format};base64,${bytes.toString('base64')}`;
  return `data:image/png;base64,${(await open(picture).png({ compressionLevel: 1 }).toBuffer()).toString('base64')}`;
}

/** librsvg neither turns a picture nor applies its profile. */
function isPlain({ format, orientation, model, profile }: Picture): boolean {
  return (format === 'png' || format === 'jpeg') && orientation === 1 && model !== 'cmyk' && !profile;
}
