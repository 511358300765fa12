import t from 'tap';
import { threadsFor } from './container.ts';

for (const [limit, threads] of [
  ['', 8],
  ['2', 2],
  ['500m', 1],
  ['1500m', 2],
  ['64', 8],
]) {
  t.equal(threadsFor(limit, 8), threads, `a CPU limit of "${limit}" on 8 cores gives ${threads} threads`);
}
