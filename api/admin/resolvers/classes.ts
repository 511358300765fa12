import { type Catalog, classOf } from '../../../core/catalog/index.ts';
import { LEASE_NAME } from '../../../core/kube/client.ts';
import { plusSeconds } from '../../../core/time.ts';
import type { ConverterClass } from '../../../crds/types.ts';
import { audited } from '../audited.ts';
import { found } from '../errors.ts';
import type { ConverterClass as Described, Pair, Resolvers } from '../schema.generated.ts';

function describe({ metadata, spec, status }: ConverterClass, catalog: Catalog): Described {
  const readiness = status?.conditions?.find((condition) => condition.type === 'Ready');
  const ready = readiness?.status === 'True' && readiness.reason !== 'Paused';
  return {
    ...spec,
    name: metadata.name,
    paused: spec.paused ?? false,
    maxConversionsPerSharedJob: spec.maxConversionsPerSharedJob ?? 1,
    queued: status?.queued ?? 0,
    backlog: status?.backlog ?? 0,
    running: status?.running ?? 0,
    standbyReady: status?.standby ?? 0,
    ready,
    notReadyMessage: ready ? null : (readiness?.message ?? 'The controller has not seen it yet.'),
    isCustom: spec.converts !== undefined,
    pairs: pairsOf(metadata.name, catalog),
  };
}

function pairsOf(name: string, catalog: Catalog): Pair[] {
  return catalog.pairs.flatMap((pair) => {
    const presets = pair.presets.filter((preset) => classOf(pair, preset) === name).map(({ id }) => id);
    return presets.length > 0 ? [{ source: pair.source, target: pair.target, presets }] : [];
  });
}

export const classes: Resolvers = {
  Query: {
    converterClasses: async (_, __, { kube, catalog }) =>
      (await kube.classes.list()).items.map((item) => describe(item, catalog.current)),
    async controller(_, __, { kube }) {
      const { holderIdentity, renewTime, leaseDurationSeconds = 0 } = (await kube.leases.get(LEASE_NAME))?.spec ?? {};
      if (!renewTime) return { hasLeader: false };
      const lastSeenAt = new Date(renewTime);
      const isFresh = plusSeconds(lastSeenAt, leaseDurationSeconds) > new Date();
      return { hasLeader: Boolean(holderIdentity) && isFresh, lastSeenAt };
    },
  },

  Mutation: {
    async setClassPaused(_, { name, paused }, { kube, database, catalog }) {
      found(
        (await kube.classes.list()).items.find(({ metadata }) => metadata.name === name),
        'converter class',
        name,
      );
      // The entry is written first and committed last: without MongoDB nothing changes, and a refusal leaves no entry.
      return audited(database, async (_session, note) => {
        await note({ action: paused ? 'class.paused' : 'class.resumed', subject: name });
        return describe(await kube.classes.patch(name, { spec: { paused } }), catalog.current);
      });
    },
  },
};
