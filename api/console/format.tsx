const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

/** `NO_FREE_SLOT` becomes "No free slot". */
export function words(value: string): string {
  return value.charAt(0).toUpperCase() + value.slice(1).toLowerCase().replaceAll('_', ' ');
}

export function count(value: number): string {
  return value.toLocaleString();
}

export function counted(value: number, one: string, many = `${one}s`): string {
  return `${count(value)} ${value === 1 ? one : many}`;
}

export function bytes(size: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(size, 1)) / 3), BYTE_UNITS.length - 1);
  return `${Number((size / 1000 ** power).toPrecision(3))} ${BYTE_UNITS[power]}`;
}

export function duration(seconds: number | undefined): string {
  if (seconds === undefined) return '–';
  if (seconds === 0) return '0';
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  const [unit, length] = seconds < 120 ? ['s', 1] : seconds < 7200 ? ['min', 60] : ['h', 3600];
  return `${Number((seconds / length).toFixed(1))} ${unit}`;
}

/** Without an end, until now. */
export function span(start: string, end?: string | null): string {
  return duration(Math.max(0, (end ? Date.parse(end) : Date.now()) - Date.parse(start)) / 1000);
}

export function moment(time: string, second?: '2-digit'): string {
  const date = new Date(time);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : 'numeric';
  const clock = { hour: '2-digit', minute: '2-digit', second, hourCycle: 'h23' } as const;
  return date.toLocaleString(undefined, { year, month: 'short', day: 'numeric', ...clock });
}

export function utcDay(time: string): string {
  return new Date(time).toLocaleDateString(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });
}
