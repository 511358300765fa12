/** What makes a PDF/A-2b of a file whose pages conform, and the claim that it is one. */
import sharp from 'sharp';
import { ConversionFailure, type Task } from '../engine.ts';
import { run } from '../run.ts';
import { boxOf } from './canvas.ts';
import { type Editor, isDictionary, type Value } from './editor.ts';
import { asXmlText } from './markup.ts';

const BOXES = ['/MediaBox', '/CropBox', '/BleedBox', '/TrimBox', '/ArtBox'];
const [SHORTEST_SIDE, LONGEST_SIDE] = [3, 14_400];
const [MAX_NAME_BYTES, MAX_STRING_BYTES, MAX_NUMBER] = [127, 32_767, 2 ** 31 - 1];

const alternatives = (text: string): string => `<rdf:Alt><rdf:li xml:lang="x-default">${text}</rdf:li></rdf:Alt>`;
/** XMP of any other kind would need its schema beside it. */
const PROPERTIES: Record<string, (text: string) => string> = {
  '/Title': (text) => `<dc:title>${alternatives(text)}</dc:title>`,
  '/Subject': (text) => `<dc:description>${alternatives(text)}</dc:description>`,
  '/Author': (text) => `<dc:creator><rdf:Seq><rdf:li>${text}</rdf:li></rdf:Seq></dc:creator>`,
  '/Keywords': (text) => `<pdf:Keywords>${text}</pdf:Keywords>`,
  '/Creator': (text) => `<xmp:CreatorTool>${text}</xmp:CreatorTool>`,
  '/Producer': (text) => `<pdf:Producer>${text}</pdf:Producer>`,
};

export function notArchivable(reason: string): ConversionFailure {
  return new ConversionFailure(
    'invalid_input',
    `The file cannot become PDF/A: ${reason}. The preset standard takes it.`,
  );
}

export async function markAsPdfa(editor: Editor): Promise<void> {
  const intent = {
    '/Type': '/OutputIntent',
    '/S': '/GTS_PDFA1',
    '/OutputConditionIdentifier': 'u:sRGB IEC61966-2.1',
    '/DestOutputProfile': await addProfile(editor, 'srgb'),
  };
  editor.catalog['/OutputIntents'] = [intent];
  editor.catalog['/Metadata'] = editor.addStream({ '/Type': '/Metadata', '/Subtype': '/XML' }, xmpOf(editor));
  checkLimits(editor);
}

/** Embeds one of the colour profiles that come with sharp. */
export async function addProfile(editor: Editor, name: 'srgb' | 'cmyk'): Promise<string> {
  const dot = sharp({ create: { width: 1, height: 1, channels: 3, background: 'white' } });
  const { icc } = await sharp(await dot.toColourspace(name).withIccProfile(name).jpeg().toBuffer()).metadata();
  if (!icc) throw new Error(`sharp has no ${name} profile`);
  return editor.addStream({ '/N': name === 'srgb' ? 3 : 4 }, icc);
}

function xmpOf(editor: Editor): string {
  const info = editor.dictionary(editor.trailer['/Info']);
  const properties = Object.entries(PROPERTIES).map(([key, write]) => {
    const text = editor.get(info[key]);
    return typeof text === 'string' && /^u:./s.test(text) ? write(asXmlText(text.slice(2))) : '';
  });
  return `<?xpacket begin="\uFEFF" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:pdfaid="http://www.aiim.org/pdfa/ns/id/" xmlns:dc="http://purl.org/dc/elements/1.1/"
 xmlns:pdf="http://ns.adobe.com/pdf/1.3/" xmlns:xmp="http://ns.adobe.com/xap/1.0/">
<pdfaid:part>2</pdfaid:part><pdfaid:conformance>B</pdfaid:conformance>${properties.join('')}
</rdf:Description></rdf:RDF></x:xmpmeta>
<?xpacket end="w"?>`;
}

function checkLimits(editor: Editor): void {
  for (const [index, page] of editor.pages.entries()) {
    const boxes = BOXES.map((key) => editor.inherited(page, key)).filter(Boolean);
    const sides = boxes
      .map((box) => boxOf(editor, box) ?? ([0, 0, 0, 0] as const))
      .flatMap(([x1, y1, x2, y2]) => [x2 - x1, y2 - y1]);
    if (sides.every((side) => side >= SHORTEST_SIDE && side <= LONGEST_SIDE)) continue;
    throw notArchivable(
      `page ${index + 1} has a side outside the ${SHORTEST_SIDE} to ${LONGEST_SIDE} points that it allows`,
    );
  }
  const values = editor.reach(editor.trailer).values();
  if (values.some((value) => (isDictionary(value) ? Object.keys(value).some(isTooLarge) : isTooLarge(value)))) {
    throw notArchivable('it holds a name, a text or a number beyond what the standard allows');
  }
}

function isTooLarge(value: Value): boolean {
  if (typeof value === 'number') return Math.abs(value) > MAX_NUMBER;
  if (typeof value !== 'string') return false;
  // qpdf spells a name that is not UTF-8 with `n:`. Text may take two bytes a letter, and hex takes two letters a byte.
  if (/^(n:)?\//.test(value)) return value.startsWith('n:') || Buffer.byteLength(value) > 1 + MAX_NAME_BYTES;
  return value.length * (value.startsWith('u:') ? 2 : 0.5) > MAX_STRING_BYTES;
}

/** An edited file may no longer be the PDF/A that its preserved metadata says it is. */
export async function withdrawClaim(task: Task, editor: Editor): Promise<void> {
  const metadata = editor.catalog['/Metadata'];
  if (typeof metadata !== 'string') return;
  const args = [`--show-object=${Number.parseInt(metadata)}`, '--filtered-stream-data', editor.path];
  const { stdout } = await run(task, 'qpdf', args);
  const unclaimed = stdout.replaceAll(/<pdfaid:(\w+)[^>]*>[^<]*<\/pdfaid:\1>|\spdfaid:\w+\s*=\s*(["']).*?\2/g, '');
  if (unclaimed !== stdout) editor.setStream(metadata, { '/Type': '/Metadata', '/Subtype': '/XML' }, unclaimed);
}
