/** Finds what an assignment asks of this worker's engine. */
import type { FormatName } from '../core/catalog/formats.ts';
import { buildCatalog, SECRET_KEYS } from '../core/catalog/index.ts';
import { planConversion } from '../core/catalog/plan.ts';
import type { Assignment } from '../core/worker-protocol.ts';
import { Interruption, type Task } from './engine.ts';

export function secretsOf({ options }: Assignment): Record<string, string> {
  const secrets = Object.entries(options).filter(([key]) => SECRET_KEYS.has(key));
  return Object.fromEntries(secrets.map(([key, value]) => [key, String(value)]));
}

/** The formats of an operator's class are no `FormatName`, and only the command engine ever sees them. */
export function workOf(
  assignment: Assignment,
  className: string,
): Pick<Task, 'source' | 'target' | 'params' | 'program'> {
  const { resolved } = assignment;
  const { source, params, program } = resolved?.className === className ? resolved : planAgain(assignment, className);
  const formats = { source: source as FormatName, target: assignment.target as FormatName };
  return { ...formats, params: { ...params, ...secretsOf(assignment) }, program };
}

/** An older API or gateway passes on only what the client sent, and an older leader places work by its worker type. */
function planAgain(assignment: Assignment, className: string): Pick<Task, 'params' | 'program'> & { source: string } {
  const plan = planConversion(
    { ...assignment, sourceMime: assignment.input.mime },
    buildCatalog([{ name: className }]),
  );
  if (plan.className !== className) throw new Interruption(`it belongs to the class ${plan.className}`);
  return { source: plan.pair.source, params: plan.params };
}
