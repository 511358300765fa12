/** What a worker can find out about its own limits. */
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';

/** Of cgroup v2 and of cgroup v1. */
const MEMORY_EVENTS = ['/sys/fs/cgroup/memory.events', '/sys/fs/cgroup/memory/memory.oom_control'];

/** `cpuLimit` is a Kubernetes quantity, such as `2` or `1500m`, or empty for no limit. */
export function threadsFor(cpuLimit: string, cores = availableParallelism()): number {
  const limit = Number.parseFloat(cpuLimit) / (cpuLimit.endsWith('m') ? 1000 : 1);
  return limit > 0 ? Math.min(Math.ceil(limit), cores) : cores;
}

/** The kernel may kill only the engine's process, and then Kubernetes does not see that memory ran out. */
export function outOfMemoryKills(): number {
  for (const path of MEMORY_EVENTS) {
    try {
      return Number(/^oom_kill (\d+)/m.exec(readFileSync(path, 'utf8'))?.[1] ?? 0);
    } catch {
      // The other cgroup version, or none.
    }
  }
  return 0;
}
