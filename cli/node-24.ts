import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const TOOLCHAIN = fileURLToPath(new URL('toolchain.sh', import.meta.url));

/** Under an older Node it never returns: it installs the stack's tools, and runs the same command under their Node. */
export async function needNode24(): Promise<void> {
  if (Number.parseInt(process.versions.node) >= 24) return;
  const setUp = spawnSync('sh', [TOOLCHAIN], { stdio: ['ignore', 'pipe', 'inherit'] });
  if (setUp.status !== 0) {
    console.error(`remold needs Node 24 for this, and could not install it. This is Node ${process.versions.node}.`);
    process.exit(1);
  }
  const child = spawn(join(setUp.stdout.toString().trim(), 'bin/node'), process.argv.slice(1), { stdio: 'inherit' });
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const) process.on(name, () => child.kill(name));
  const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals | null];
  if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
  process.exit(signal ? 128 + constants.signals[signal] : (code ?? 1));
}
