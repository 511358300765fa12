import { readFileSync } from 'node:fs';
import t from 'tap';
import { scratch } from '../test/support/engine.ts';
import { until } from '../test/support/until.ts';
import { Interruption } from './engine.ts';
import { run } from './run.ts';

const context = async (t, signal = new AbortController().signal) => ({ directory: await scratch(t), signal, log() {} });
const node = (context, script, options) => run(context, process.execPath, ['-e', script], options);
const WITH_CHILD = `console.log(require('child_process').spawn('sleep', ['600']).pid); setInterval(() => {}, 1000)`;

function hasEnded(pid) {
  try {
    return /^\d+ \(.*\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return true;
  }
}

t.test('arguments and standard input reach the program as text', async (t) => {
  const { stdout } = await run(await context(t), 'printf', ['%s', '$(id); `id` *']);
  t.equal(stdout, '$(id); `id` *');
  t.equal((await run(await context(t), 'cat', [], { stdin: 'é\n' })).stdout, 'é\n');
});

t.test("a program gets none of the worker's environment", async (t) => {
  process.env.REMOLD_GATEWAY_URL = 'private';
  t.notMatch((await run(await context(t), 'env', [])).stdout, 'private');
});

t.test('only the end of a long log is kept', async (t) => {
  const finished = await node(await context(t), `console.error('x'.repeat(5e6) + 'end'); process.exitCode = 3`);
  t.same([finished.exitCode, finished.stderr.length, finished.stderr.slice(-4)], [3, 4000, 'end\n']);
});

t.test('a cancel ends the whole process group', async (t) => {
  const cancel = new AbortController();
  let grandchild;
  const onLine = (line) => {
    grandchild = Number(line);
    cancel.abort(new Error('cancelled'));
  };
  await t.rejects(node(await context(t, cancel.signal), WITH_CHILD, { onLine }), { message: 'cancelled' });
  t.ok(await until(() => hasEnded(grandchild)));
});

t.test('a program that hangs times out, and one that is killed is an interruption', async (t) => {
  await t.rejects(run(await context(t), 'sleep', ['600'], { timeoutMs: 50 }), { code: 'timeout' });
  t.type(await node(await context(t), `process.kill(process.pid, 'SIGKILL')`).catch((error) => error), Interruption);
  await t.rejects(run(await context(t), 'no-such-engine', []), { code: 'ENOENT' });
});
