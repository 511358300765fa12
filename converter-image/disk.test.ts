/** Conversions on a small disk. The file runs itself again in a mount namespace of its own, where it can make one. */
import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, readFileSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import sharp from 'sharp';
import t from 'tap';
import { buildTar } from '../test/support/archive-builders.ts';
import { scratch, useEngine } from '../test/support/engine.ts';
import { attempt } from '../test/support/lone-attempt.ts';
import { startEngine as startArchives } from './archive/index.ts';
import { startEngine as startDocuments } from './document/index.ts';
import { startEngine as startImages } from './image/index.ts';

const UNSHARE = ['--mount', '--map-root-user'];
const INTERRUPTED = { outcome: 'interrupted', reason: /disk .* is full/, stored: undefined };

if (process.argv[2] !== 'inside') {
  const skip = spawnSync('unshare', [...UNSHARE, 'true']).status !== 0 && 'this machine allows no mount namespace';
  t.spawn('unshare', [...UNSHARE, process.execPath, import.meta.filename, 'inside', await scratch(t)], { skip });
} else {
  const disk = process.argv[3];
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=100m', 'tmpfs', disk]);

  async function withFree(bytes, engine, job) {
    const directory = mkdtempSync(join(disk, 'work-'));
    const { bavail, bsize } = statfsSync(disk);
    writeFileSync(join(directory, 'ballast'), Buffer.alloc(Math.max(0, bavail * bsize - job.bytes.length - bytes)));
    const result = await attempt(engine, directory, job);
    rmSync(directory, { recursive: true });
    return result;
  }

  async function started(t, startEngine) {
    const engine = await startEngine({ home: mkdtempSync(join(disk, 'home-')), threads: 2, warm: false });
    t.teardown(() => engine.close?.());
    return engine;
  }

  t.test('a sheet comes out whole, or its attempt is interrupted', async (t) => {
    const csv = Buffer.from(
      Array.from({ length: 2000 }, (_, row) => `${row}${`,${'word '.repeat(9)}end`.repeat(20)}\n`).join(''),
    );
    const { convert } = await useEngine(t, startDocuments);
    const job = { bytes: readFileSync(await convert(csv, 'csv', 'xlsx')), source: 'xlsx', target: 'csv' };
    const engine = await started(t, startDocuments);
    t.ok((await withFree(80e6, engine, job)).stored.equals(csv));
    for (const free of [0.3e6, 3e6, 17e6])
      t.match(await withFree(free, engine, job), INTERRUPTED, `${free} bytes free`);
  });

  t.test('no engine blames the file', async (t) => {
    const noise = { width: 800, height: 800, channels: 3, background: 'grey', noise: { type: 'gaussian' } };
    const picture = { bytes: await sharp({ create: noise }).jpeg().toBuffer(), source: 'jpg', target: 'png' };
    t.match(await withFree(0.1e6, await started(t, startImages), picture), INTERRUPTED);
    const archive = { bytes: buildTar([{ name: 'a', text: 'x'.repeat(3e6) }]), source: 'tar', target: 'zip' };
    t.match(await withFree(1e6, await started(t, startArchives), archive), INTERRUPTED);
  });

  t.test('an engine that fills the disk, cleans up and claims success is not believed', async (t) => {
    async function convert({ directory, output }) {
      try {
        for (;;) await sleep(10).then(() => appendFileSync(join(directory, 'spool'), Buffer.alloc(1e6)));
      } catch {
        rmSync(join(directory, 'spool'));
        writeFileSync(output, 'Half of it.');
      }
    }
    t.match(
      await withFree(30e6, { convert }, { bytes: Buffer.from('All.'), source: 'txt', target: 'txt' }),
      INTERRUPTED,
    );
  });
}
