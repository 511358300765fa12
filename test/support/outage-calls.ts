/** One call of each kind, and what each must answer while a server is away. */
import { randomUUID } from 'node:crypto';
import { EICAR, png, request } from './client.ts';

const USUAL = { poll: 200, presign: 200, create: 202, finalize: 201, infected: 422, delete: 204 };
const NEEDED_BY = {
  mongod: Object.keys(USUAL),
  s3: ['finalize', 'infected', 'delete'],
  clamd: ['finalize', 'infected'],
};

/** The status of each call while that server is away, or while none is. */
export function statusesWithout(server) {
  return { ...USUAL, ...Object.fromEntries((NEEDED_BY[server] ?? []).map((name) => [name, 503])) };
}

/** Uploads what the calls need. Gives a function that makes them at once: all, or those that are named. */
export async function prepareCalls(client, file, conversionId) {
  const [clean, infected, spare] = await Promise.all([
    png().then(client.stage),
    client.stage(EICAR, 'text/plain', 'eicar.txt'),
    client.upload(),
  ]);
  const finalize = ({ file_id, storage_key }, declared_mime) =>
    client.send('POST', `/files/${file_id}/finalize`, { storage_key, declared_mime });
  const once = { 'idempotency-key': randomUUID() };
  const calls = {
    poll: () => client.send('GET', `/conversions/${conversionId}`),
    presign: () => client.send('POST', '/files/presign-upload', { filename: 'a.png', size: 1, mime: 'image/png' }),
    create: () => client.send('POST', '/conversions', request(file), once),
    finalize: () => finalize(clean, 'image/png'),
    infected: () => finalize(infected, 'text/plain'),
    delete: () => client.send('DELETE', `/files/${spare.id}`),
  };
  return (names = Object.keys(calls)) =>
    Promise.all(
      names.map(async (name) => {
        const began = performance.now();
        return { name, ...(await calls[name]()), seconds: (performance.now() - began) / 1000 };
      }),
    );
}

export function statusesOf(answers) {
  return Object.fromEntries(answers.map(({ name, status }) => [name, status]));
}
