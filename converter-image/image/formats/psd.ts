/** The sections of a Photoshop document, as far as they describe its merged image. */
import type { Size } from '../picture.ts';
import type { Bytes } from '../../bytes.ts';

export const RESOURCE = { resolution: 1005, profile: 1039, transparentIndex: 1047, alphaIds: 1053, version: 1057 };

export interface Psd extends Size {
  /** A PSB, whose lengths are twice as wide. */
  large: boolean;
  channels: number;
  bits: number;
  mode: number;
  palette: Buffer;
  resources: Map<number, Buffer>;
  /** Negative if the first extra channel is the merged image's transparency. */
  layerCount: number;
  imageStart: number;
}

export function readPsd(bytes: Bytes): Psd {
  const header = bytes.read(0, 30);
  if (header.toString('latin1', 0, 4) !== '8BPS') throw new Error('The PSD signature is missing');
  const large = header.readUInt16BE(4) === 2;
  const palette = bytes.read(30, header.readUInt32BE(26));
  const resourcesStart = 30 + palette.length + 4;
  const resources = bytes.read(resourcesStart, bytes.read(resourcesStart - 4, 4).readUInt32BE());
  const lengthSize = large ? 8 : 4;
  const lengthAt = (at: number): number => bytes.read(at, lengthSize).readUIntBE(large ? 2 : 0, large ? 6 : 4);
  const layersStart = resourcesStart + resources.length + lengthSize;
  const layersLength = lengthAt(layersStart - lengthSize);
  const hasLayers = layersLength > lengthSize && lengthAt(layersStart) > 0;
  return {
    large,
    channels: header.readUInt16BE(12),
    height: header.readUInt32BE(14),
    width: header.readUInt32BE(18),
    bits: header.readUInt16BE(22),
    mode: header.readUInt16BE(24),
    palette,
    resources: readResources(resources),
    layerCount: hasLayers ? bytes.read(layersStart + lengthSize, 2).readInt16BE() : 0,
    imageStart: layersStart + layersLength,
  };
}

function readResources(section: Buffer): Map<number, Buffer> {
  const resources = new Map<number, Buffer>();
  const even = (length: number): number => length + (length % 2);
  for (let at = 0; at + 12 <= section.length;) {
    const start = at + 6 + even(1 + section.readUInt8(at + 6)) + 4;
    if (start > section.length) break;
    const length = section.readUInt32BE(start - 4);
    resources.set(section.readUInt16BE(at + 4), section.subarray(start, start + length));
    at = start + even(length);
  }
  return resources;
}

/** One channel of the merged image: rows of big-endian samples, each row a whole number of bytes. */
export function readChannel(bytes: Bytes, psd: Psd, channel: number): Buffer {
  const { width, height, bits, channels, imageStart } = psd;
  const rowLength = Math.ceil((width * bits) / 8);
  const coding = bytes.read(imageStart, 2).readUInt16BE();
  if (coding === 0) return bytes.read(imageStart + 2 + channel * height * rowLength, height * rowLength);
  if (coding !== 1) throw new Error(`The merged image has the unknown compression ${coding}`);
  const countSize = psd.large ? 4 : 2;
  const counts = bytes.read(imageStart + 2, channels * height * countSize);
  const plane = Buffer.alloc(height * rowLength);
  let at = imageStart + 2 + counts.length;
  for (let row = -channel * height; row < height; row++) {
    const length = counts.readUIntBE((channel * height + row) * countSize, countSize);
    if (row >= 0) unpackBits(bytes.read(at, length), plane.subarray(row * rowLength, (row + 1) * rowLength));
    at += length;
  }
  return plane;
}

function unpackBits(packed: Buffer, row: Buffer): void {
  for (let from = 0, to = 0; to < row.length;) {
    const code = packed.readInt8(from++);
    if (code >= 0) {
      to += packed.copy(row, to, from, (from += code + 1));
    } else if (code > -128) {
      row.fill(packed.readUInt8(from++), to, (to = Math.min(to + 1 - code, row.length)));
    }
  }
}
