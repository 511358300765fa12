import { connect } from 'node:net';
import { LOOPBACK, urlOf } from '../ports.ts';

export const PROBE_TIMEOUT_MS = 5000;

/** The body of a successful GET. */
export async function get(port: number, path: string): Promise<string> {
  const response = await fetch(urlOf(port) + path, { signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) });
  const body = await response.text();
  if (!response.ok) throw new Error(`${path} answers ${response.status} ${body.slice(0, 200)}`.trim());
  return body;
}

export async function answers(port: number, path: string): Promise<boolean> {
  await get(port, path);
  return true;
}

export async function pongs(port: number, ping: string): Promise<boolean> {
  const socket = connect({ host: LOOPBACK, port, signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) });
  socket.write(ping);
  let answer = '';
  for await (const chunk of socket) {
    answer += String(chunk);
    if (answer.includes('PONG')) return true;
  }
  return false;
}
