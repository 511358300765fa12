import type { Density } from '../picture.ts';

const [START, END, SCAN, JFIF, ICC, ADOBE, COMMENT] = [0xd8, 0xd9, 0xda, 0xe0, 0xe2, 0xee, 0xfe];
/** Baseline, extended and progressive, all with Huffman coding: the frames that every viewer decodes. */
const COMMON_FRAMES = [0xc0, 0xc1, 0xc2];

export const JPEG_END = Buffer.from([0xff, END]);

export interface Segment {
  marker: number;
  /** With its marker, and for a scan with its coded data. */
  bytes: Buffer;
}

/** The segments of the first image. What follows it (a phone's preview, depth map or film) is left out. */
export function readSegments(jpeg: Buffer): Segment[] {
  const segments: Segment[] = [];
  for (let at = nextMarker(jpeg, 2); at < jpeg.length;) {
    const marker = jpeg.readUInt8(at + 1);
    if (marker === END) break;
    const end = at + 2 + jpeg.readUInt16BE(at + 2);
    const next = nextMarker(jpeg, end);
    segments.push({ marker, bytes: jpeg.subarray(at, marker === SCAN ? next : end) });
    at = next;
  }
  return segments;
}

/** Passes over coded data, with its stuffed bytes and restart markers, and over padding. */
function nextMarker(jpeg: Buffer, from: number): number {
  for (let at = jpeg.indexOf(0xff, from); at >= 0; at = jpeg.indexOf(0xff, at + 1)) {
    const code = jpeg[at + 1] ?? 0;
    if (code >= 0xc0 && code !== 0xff && (code < 0xd0 || code > 0xd7)) return at;
  }
  return jpeg.length;
}

export function isCommonJpeg(segments: Segment[]): boolean {
  return segments.some(({ marker }) => COMMON_FRAMES.includes(marker));
}

/** Writes what is needed to show the image, which leaves out all metadata. */
export function writeSegments(segments: Segment[], density: Density | undefined): Buffer {
  const kept = segments.filter(isNeeded).map(({ bytes }) => bytes);
  // A JFIF header declares YCbCr, and would overrule an Adobe segment that declares RGB.
  const rgb = segments.some(({ marker, bytes }) => marker === ADOBE && bytes[15] === 0);
  const header = rgb && !segments.some(({ marker }) => marker === JFIF) ? [] : [jfifHeader(density)];
  return Buffer.concat([Buffer.from([0xff, START]), ...header, ...kept, JPEG_END]);
}

function isNeeded({ marker, bytes }: Segment): boolean {
  if (marker === ICC) return bytes.toString('latin1', 4, 15) === 'ICC_PROFILE';
  return marker === ADOBE || (marker !== COMMENT && (marker < JFIF || marker > 0xef));
}

function jfifHeader(density: Density | undefined): Buffer {
  const header = Buffer.from([0xff, JFIF, 0, 16, ...Buffer.from('JFIF\0'), 1, 1, density ? 1 : 0, 0, 0, 0, 0, 0, 0]);
  header.writeUInt16BE(Math.min(Math.round(density?.x ?? 1), 0xffff), 12);
  header.writeUInt16BE(Math.min(Math.round(density?.y ?? 1), 0xffff), 14);
  return header;
}
