import { readdirSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pongs } from '../../../cli/stack/servers/probes.ts';
import { newClient, png } from '../../support/client.ts';
import { until } from '../../support/until.ts';

export async function scans(t, stack) {
  const client = await newClient(stack);
  const stageMany = async (count) => Promise.all(Array.from({ length: count }, async () => client.stage(await png())));
  const finalizeAll = async (slots) => {
    const finalize = ({ file_id, storage_key }) =>
      client.send('POST', `/files/${file_id}/finalize`, { storage_key, declared_mime: 'image/png' });
    return (await Promise.all(slots.map(finalize))).map(({ status, body }) => [status, body.error?.message]);
  };

  await t.test(
    'finalizes that wait for a slot all hear that clamd is frozen, and all pass once it wakes',
    async (t) => {
      const slots = await stageMany(12);
      process.kill(stack.pid('clamd'), 'SIGSTOP');
      const answers = await finalizeAll(slots).finally(() => process.kill(stack.pid('clamd'), 'SIGCONT'));
      t.same(answers, Array(12).fill([503, 'The malware scanner is unavailable. Repeat the call.']));
      t.same(await finalizeAll(slots), Array(12).fill([201, undefined]));
    },
  );

  await t.test('a clamd that is killed in a scan leaves no file once it is back', async (t) => {
    const [, spool] = /^TemporaryDirectory (.+)$/m.exec(readFileSync(join(stack.home, 'config/clamd.conf'), 'utf8'));
    const stream = connect(stack.ports.clamd, '127.0.0.1').on('error', () => {});
    t.teardown(() => stream.destroy());
    stream.write('zINSTREAM\0\0\0\0\x06secret');
    await until(() => readdirSync(spool).some((name) => readFileSync(join(spool, name), 'utf8') === 'secret'));
    const killed = stack.pid('clamd');
    process.kill(killed, 'SIGKILL');
    await until(() => stack.pid('clamd') !== killed && pongs(stack.ports.clamd, 'zPING\0'));
    t.same(readdirSync(spool), []);
  });
}
