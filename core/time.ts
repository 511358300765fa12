export function plusSeconds(time: Date, seconds: number): Date {
  return new Date(time.getTime() + seconds * 1000);
}

/** `2027-01-31T12:00:00Z`, as Kubernetes and a status snapshot write times. */
export function wholeSeconds(time: Date): string {
  return `${time.toISOString().slice(0, -5)}Z`;
}
