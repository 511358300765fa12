import { WORKER_TYPES } from '../../../core/catalog/types.ts';
import type { ConverterClass } from '../../../crds/types.ts';
import { audited } from '../audited.ts';
import { found } from '../errors.ts';
import type { ConverterClass as Described, Resolvers } from '../schema.generated.ts';

function describe({ metadata, spec, status }: ConverterClass): Described {
  const readiness = status?.conditions?.find((condition) => condition.type === 'Ready');
  const ready = readiness?.status === 'True' && readiness.reason !== 'Paused';
  return {
    ...spec,
    name: metadata.name,
    paused: spec.paused ?? false,
    queued: status?.queued ?? 0,
    backlog: status?.backlog ?? 0,
    running: status?.running ?? 0,
    standbyReady: status?.standby ?? 0,
    ready,
    notReadyMessage: ready ? null : (readiness?.message ?? 'The controller has not seen it yet.'),
  };
}

export const classes: Resolvers = {
  Query: {
    converterClasses: async (_, __, { kube }) => (await kube.classes.list()).items.map(describe),
  },

  Mutation: {
    async setClassPaused(_, { name, paused }, { kube, database }) {
      const isWorkerType = WORKER_TYPES.some((type) => type === name);
      found(isWorkerType ? await kube.classes.get(name) : undefined, 'converter class', name);
      // The entry is written first and committed last: without MongoDB nothing changes, and a refusal leaves no entry.
      return audited(database, async (_session, note) => {
        await note({ action: paused ? 'class.paused' : 'class.resumed', subject: name });
        return describe(await kube.classes.patch(name, { spec: { paused } }));
      });
    },
  },
};
