/** HEIC and AVIF may name their colours by the code points of ITU-T H.273, which neither libheif nor sharp applies. */

export interface Nclx {
  primaries: number;
  transfer: number;
}

export type Matrix = [number, number, number, number, number, number, number, number, number];

/** What samples mean, where that is not sRGB. */
export interface Colours {
  /** To linear light, where 1 is paper white. */
  curve?: (signal: number) => number;
  /** To linear sRGB. */
  matrix?: Matrix;
  hdr?: boolean;
}

const IDENTITY: Matrix = [1, 0, 0, 0, 1, 0, 0, 0, 1];
const FROM_P3: Matrix = [1.2249, -0.2249, 0, -0.0421, 1.0421, 0, -0.0196, -0.0786, 1.0982];
const FROM_BT2020: Matrix = [1.6605, -0.5876, -0.0729, -0.1246, 1.1329, -0.0083, -0.0181, -0.1006, 1.1187];
/** To linear sRGB. Browsers show the other primaries in use as sRGB, which they nearly are. */
const MATRICES: Partial<Record<number, Matrix>> = { 9: FROM_BT2020, 11: FROM_P3, 12: FROM_P3 };

const [LINEAR, PQ, HLG] = [8, 16, 18];
/** To linear light, where 1 is paper white. Browsers show the other curves in use as sRGB's. */
const CURVES: Partial<Record<number, (signal: number) => number>> = {
  [LINEAR]: (signal) => signal,
  [PQ]: fromPq,
  [HLG]: fromHlg,
};

/** Paper white in HDR, in nits, by ITU-R BT.2408. */
const HDR_WHITE = 203;
/** Light above this is squeezed into what is left, so that highlights keep their detail. */
const KNEE = 0.7;
const STEPS = 65_535;

/** Nothing for sRGB. */
export function coloursOfNclx({ primaries, transfer }: Nclx): Colours | undefined {
  const [curve, matrix] = [CURVES[transfer], MATRICES[primaries]];
  return curve || matrix ? { curve, matrix, hdr: transfer === PQ || transfer === HLG } : undefined;
}

/** Converts RGB or RGBA samples in place. */
export function convertToSrgb(samples: Uint8Array | Uint16Array, channels: number, colours: Colours): void {
  const { curve = fromSrgb, matrix: m = IDENTITY, hdr } = colours;
  const top = 2 ** (8 * samples.BYTES_PER_ELEMENT) - 1;
  const decode = Float32Array.from({ length: top + 1 }, (_, sample) => curve(sample / top));
  const encode = Uint16Array.from({ length: STEPS + 1 }, (_, step) => Math.round(toSrgb(step / STEPS) * top));
  const store = (at: number, light: number): void => {
    samples[at] = encode[Math.round(Math.min(Math.max(light, 0), 1) * STEPS)] ?? 0;
  };
  const load = (at: number): number => decode[samples[at] ?? 0] ?? 0;
  for (let at = 0; at < samples.length; at += channels) {
    const r = load(at);
    const g = load(at + 1);
    const b = load(at + 2);
    const red = m[0] * r + m[1] * g + m[2] * b;
    const green = m[3] * r + m[4] * g + m[5] * b;
    const blue = m[6] * r + m[7] * g + m[8] * b;
    const gain = hdr ? rollOff(Math.max(red, green, blue)) : 1;
    store(at, red * gain);
    store(at + 1, green * gain);
    store(at + 2, blue * gain);
  }
}

/** One gain for the three channels keeps the hue. */
function rollOff(peak: number): number {
  if (peak <= KNEE) return 1;
  const excess = (peak - KNEE) / (1 - KNEE);
  return (KNEE + ((1 - KNEE) * excess) / (1 + excess)) / peak;
}

function fromSrgb(signal: number): number {
  return signal <= 0.04045 ? signal / 12.92 : ((signal + 0.055) / 1.055) ** 2.4;
}

export function toSrgb(light: number): number {
  return light <= 0.0031308 ? light * 12.92 : 1.055 * light ** (1 / 2.4) - 0.055;
}

function fromPq(signal: number): number {
  const power = signal ** (1 / 78.84375);
  return (
    (10_000 / HDR_WHITE) * (Math.max(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (1 / 0.1593017578125)
  );
}

/** As a display of 1,000 nits shows it. */
function fromHlg(signal: number): number {
  const scene = signal <= 0.5 ? signal ** 2 / 3 : (Math.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
  return (1000 / HDR_WHITE) * scene ** 1.2;
}
