/** A PNG without a profile may state its gamma and its primaries, which browsers apply and sharp does not. */
import { type Colours, coloursOfNclx, type Matrix } from './nclx.ts';

type Vector = [number, number, number];
type Rows = [Vector, Vector, Vector];

/** Both chunks count in hundred thousandths. */
const UNIT = 100_000;
const SRGB_GAMMA = 1 / 2.2;
/** The x and y of white, red, green and blue. */
const SRGB_POINTS = [0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06];
/** From XYZ to the responses of the eye, by which colours are moved from one white to another. */
const BRADFORD: Rows = [
  [0.8951, 0.2664, -0.1614],
  [-0.7502, 1.7135, 0.0367],
  [0.0389, -0.0685, 1.0296],
];

/** Nothing for sRGB, which many programs spell out in these chunks, or for a profile, which sharp applies. */
export function coloursOfPng(chunks: Map<string, Buffer>): Colours | undefined {
  if (chunks.has('iCCP')) return undefined;
  const [primaries, transfer] = chunks.get('cICP') ?? [];
  if (primaries && transfer) return coloursOfNclx({ primaries, transfer });
  if (chunks.has('sRGB')) return undefined;
  const [gamma = SRGB_GAMMA] = numbersIn(chunks.get('gAMA'), 1);
  const curve =
    gamma > 0 && Math.abs(gamma / SRGB_GAMMA - 1) > 0.05 ? (signal: number) => signal ** (1 / gamma) : undefined;
  const matrix = matrixOf(numbersIn(chunks.get('cHRM'), SRGB_POINTS.length));
  return curve || matrix ? { curve, matrix } : undefined;
}

function numbersIn(chunk: Buffer | undefined, count: number): number[] {
  return chunk?.length === 4 * count ? Array.from({ length: count }, (_, at) => chunk.readUInt32BE(4 * at) / UNIT) : [];
}

function matrixOf(points: number[]): Matrix | undefined {
  if (points.every((value, at) => Math.abs(value - (SRGB_POINTS[at] ?? 0)) < 0.005)) return undefined;
  const matrix = product(inverse(toResponses(SRGB_POINTS)), toResponses(points)).flat() as Matrix;
  return matrix.every(Number.isFinite) ? matrix : undefined;
}

/** From linear RGB to the eye's responses, scaled so that white is 1 in each. */
function toResponses(points: number[]): Rows {
  const responseTo = (at: number): Vector => {
    const [x = 0, y = 0] = points.slice(2 * at);
    return apply(BRADFORD, [x, y, 1 - x - y]);
  };
  const white = responseTo(0);
  const primaries = transposed([responseTo(1), responseTo(2), responseTo(3)]);
  const amounts = apply(inverse(primaries), white);
  return tabulate((row, column) => (primaries[row][column] * amounts[column]) / white[row]);
}

type Index = 0 | 1 | 2;

function tabulate(cell: (row: Index, column: Index) => number): Rows {
  const rowAt = (row: Index): Vector => [cell(row, 0), cell(row, 1), cell(row, 2)];
  return [rowAt(0), rowAt(1), rowAt(2)];
}

function transposed(rows: Rows): Rows {
  return tabulate((row, column) => rows[column][row]);
}

function product(left: Rows, right: Rows): Rows {
  return tabulate((row, column) => dot(left[row], transposed(right)[column]));
}

function apply([a, b, c]: Rows, vector: Vector): Vector {
  return [dot(a, vector), dot(b, vector), dot(c, vector)];
}

function inverse([a, b, c]: Rows): Rows {
  const columns: Rows = [cross(b, c), cross(c, a), cross(a, b)];
  return tabulate((row, column) => columns[column][row] / dot(a, columns[0]));
}

function dot(a: Vector, b: Vector): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}
