import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { canonical, isHome } from './home.ts';
import { end, endMarked, findMarked, POD_MARKS, reaped } from './processes.ts';
import { markOf, SUPERVISOR } from './programs.ts';

const SUPERVISOR_GRACE_MS = 20_000;
const GRACE_MS = 3000;

/** Ends every process of a stack and keeps its data. Says whether anything ran. */
export async function down(path: string): Promise<boolean> {
  const home = canonical(path);
  const pids = [...findMarked(join(home, 'run')), ...findMarked(join(home, 'pods'), POD_MARKS)];
  // The supervisor ends its programs itself, unless it is dead or stuck.
  await endMarked(markOf(home, SUPERVISOR), { graceMs: SUPERVISOR_GRACE_MS });
  await endPrograms(home);
  await reaped(pids, GRACE_MS);
  return pids.length > 0;
}

export async function endPrograms(home: string): Promise<void> {
  const pidsOf = (...names: string[]): number[] => names.flatMap((name) => findMarked(markOf(home, name)));
  // These go while the servers still answer: the API finishes its calls, and the controller gives up its Lease.
  await end(pidsOf('api', 'controller', 'pod-runner'), GRACE_MS);
  await endMarked(join(home, 'pods'), { variables: POD_MARKS });
  // These hold no state, and would wait for their watches to close.
  await end(pidsOf('kube-controller-manager', 'kube-apiserver'));
  // SeaweedFS closes its volumes at once, and then lingers for 15 s.
  await Promise.all([end(pidsOf('s3'), GRACE_MS / 3), endMarked(join(home, 'run'), { graceMs: GRACE_MS })]);
  if (isHome(home)) for (const folder of ['run', 'pods']) rmSync(join(home, folder), { recursive: true, force: true });
}
