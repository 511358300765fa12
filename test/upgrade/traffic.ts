/** Conversions of all five types, one after another in each of several lanes, with a check of every output. */
import assert from 'node:assert/strict';
import { sampleFor } from '../soak/samples.ts';

/** `made` gets each conversion that completed rightly, and `problems` a line for each that did not. */
export function startTraffic(clients, lanes) {
  const traffic = { begun: 0, ended: [], accepted: new Set(), made: [], problems: [], isOver: false };
  const running = Array.from({ length: lanes }, async (_, lane) => {
    while (!traffic.isOver) await convertOne(clients[lane % clients.length], traffic.begun++, traffic);
  });
  const finish = async () => {
    traffic.isOver = true;
    await Promise.all(running);
  };
  return Object.assign(traffic, { finish });
}

async function convertOne(client, number, traffic) {
  let id = `number ${number}`;
  try {
    const sample = await sampleFor(number);
    id = await client.convert(await client.upload(...sample.upload), sample.order);
    traffic.accepted.add(id);
    await sample.check(await client.download(id));
    // No process is killed, so nothing excuses a second attempt.
    assert.equal((await client.snapshot(id)).attempt_count, 1, 'it ran more than once');
    traffic.made.push({ id, readAgain: async () => sample.check(await client.download(id)) });
  } catch (error) {
    traffic.problems.push(`${id}: ${error.message}`);
    console.log(`  ! ${id}: ${error.message}`);
  }
  traffic.ended.push(number);
}
