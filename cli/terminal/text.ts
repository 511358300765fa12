/** Control characters start terminal escapes, and the others reorder or break a line. */
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

/** Text that came from a file name or a server, safe to show on one line. */
export function printable(text: string): string {
  return text.replaceAll(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function printableLines(text: string): string {
  return text.split('\n').map(printable).join('\n');
}

/** The escapes of `printable` are JSON's own, so the value is unchanged. */
export function printJson(value: unknown): void {
  console.log(printableLines(JSON.stringify(value, undefined, 2)));
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}

export function byteSize(bytes: number): string {
  const rounded = Number(bytes.toPrecision(3));
  const power = Math.min(BYTE_UNITS.length - 1, Math.floor(Math.log10(Math.max(1, rounded)) / 3));
  return `${rounded / 1000 ** power} ${BYTE_UNITS[power]}`;
}

export function flagOf(optionKey: string): string {
  return `--${optionKey.replaceAll('_', '-')}`;
}
