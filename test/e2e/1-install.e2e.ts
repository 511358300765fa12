import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { scratch } from '../support/engine.ts';
import { createNamespace, eventually, helm, list, PATIENCE, release } from './installation.ts';
import { assertOutput, SAMPLES } from './samples.ts';

t.setTimeout(PATIENCE.timeout);

t.test('one helm install brings everything up under the restricted level', PATIENCE, async (t) => {
  await createNamespace();
  await release('install');
  const classes = await eventually(async () => {
    const found = await list('converterclasses');
    return found.every(({ spec, status }) => status?.standby === spec.standby) && found;
  });
  t.same(Object.fromEntries(classes.map(({ metadata, status }) => [metadata.name, status.standby])), {
    archive: 1,
    audio: 1,
    browser: 1,
    document: 2,
    image: 2,
    ocr: 1,
    video: 1,
  });
  const containers = (await list('pods')).flatMap(({ status }) => status.containerStatuses ?? []);
  t.same(
    containers.filter(({ restartCount }) => restartCount > 0),
    [],
    'no container was restarted while it waited for another',
  );
});

t.test('helm test converts a sample', PATIENCE, async (t) => {
  t.match(await helm('test', 'remold', '--timeout=10m'), /Phase: +Succeeded/);
  t.match(await list('conversions'), [{ status: { phase: 'Completed' } }]);
});

t.test('the commands of the notes lead to a key and a converted file', PATIENCE, async (t) => {
  const commands = (await helm('get', 'notes', 'remold')).match(/(?<=^ {2}).+/gm);
  const forwards = commands.filter((command) => command.endsWith('&'));
  for (const command of forwards) {
    const [program, ...args] = command.split(' ').slice(0, -1);
    const forward = execa(program, args, { reject: false });
    t.teardown(() => void forward.kill());
    const { value } = await forward.iterable({ preserveNewlines: true }).next();
    // Whatever else may listen on that port must not get the calls below.
    if (!value?.startsWith('Forwarding from 127.0.0.1')) throw new Error(`${command} could not open its port`);
  }

  const cwd = await scratch(t);
  await writeFile(join(cwd, 'photo.png'), (await SAMPLES.image.input()).bytes);
  const input = commands.filter((command) => !forwards.includes(command)).join('\n');
  await execa('bash', ['-e', '-o', 'pipefail'], { cwd, input });
  await assertOutput(t, 'image', await readFile(join(cwd, 'photo.webp')));
});
