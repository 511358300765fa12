/** What a stack holds, read straight from MongoDB, the store and Kubernetes. */
import { paginateListObjectsV2, S3Client } from '@aws-sdk/client-s3';
import { MongoClient } from 'mongodb';
import { Kubernetes } from '../../cli/stack/kubernetes.ts';
import { readStack } from '../../cli/stack/home.ts';

const GROUPS = { conversions: '/apis/remold.dev/v1alpha1', jobs: '/apis/batch/v1', pods: '/api/v1' };

/** `t` may be undefined; call `close()` then. */
export function openStored(t, stack) {
  const mongo = new MongoClient(stack.mongodbUrl, { appName: 'test', heartbeatFrequencyMS: 1000 });
  const db = mongo.db();
  const s3 = new S3Client(stack.s3);
  const kubernetes = new Kubernetes(readStack(stack.home));
  const pathOf = (kind) => `${GROUPS[kind]}/namespaces/${stack.namespace}/${kind}`;
  const close = async () => {
    s3.destroy();
    kubernetes.close();
    await mongo.close();
  };
  t?.teardown(close);
  return {
    db,
    s3,
    close,
    records: db.collection('conversions'),
    files: db.collection('files'),
    record: (_id) => db.collection('conversions').findOne({ _id }),
    resource: (name) => kubernetes.call('GET', `${pathOf('conversions')}/${name}`),
    /** `conversions`, `jobs` or `pods`. */
    list: async (kind, labelSelector = '') =>
      (await kubernetes.call('GET', `${pathOf(kind)}?${new URLSearchParams({ labelSelector }).toString()}`)).items,
    async keys() {
      const pages = await Array.fromAsync(paginateListObjectsV2({ client: s3 }, { Bucket: stack.s3.bucket }));
      return pages.flatMap(({ Contents = [] }) => Contents.map(({ Key }) => Key));
    },
  };
}

/** Names all that is left of files and conversions. Standbys, which belong to no account, are meant to stay. */
export async function leftovers(stored) {
  const [jobs, pods, resources] = await Promise.all(['jobs', 'pods', 'conversions'].map((kind) => stored.list(kind)));
  const isStandby = ({ metadata, status }) => !metadata.labels['remold.dev/account'] && !status.conditions?.length;
  const standbys = new Set(jobs.filter(isStandby).map(({ metadata }) => metadata.uid));
  const named = (kind, items) => items.map(({ metadata }) => `${kind} ${metadata.name}`);
  const strayJobs = jobs.filter(({ metadata }) => !standbys.has(metadata.uid));
  const strayPods = pods.filter(({ metadata }) => !standbys.has(metadata.ownerReferences?.[0].uid));
  return [
    ...(await stored.keys()).map((key) => `object ${key}`),
    ...(await stored.files.distinct('_id')).map((id) => `file ${id}`),
    ...(await stored.records.distinct('_id')).map((id) => `record ${id}`),
    ...(await stored.db.collection('pipelines').distinct('_id')).map((id) => `pipeline ${id}`),
    ...named('Conversion', resources),
    ...named('Job', strayJobs),
    ...named('pod', strayPods),
  ];
}

/** Gives a function that reads from MongoDB's own log every state that each record has had since now. */
export async function keepHistory({ db, records }) {
  const { operationTime } = await db.command({ ping: 1 });
  return async () => {
    const history = new Map();
    // The stream may pause before its end, so a write of our own marks that.
    const { insertedId } = await db.collection('marks').insertOne({});
    for await (const { ns, fullDocument: state } of db.watch([], { startAtOperationTime: operationTime })) {
      if (insertedId.equals(state?._id)) break;
      if (ns.coll === records.collectionName && state)
        history.set(state._id, [...(history.get(state._id) ?? []), state]);
    }
    return history;
  };
}

const ORDER = ['queued', 'scanning', 'processing'];

/** Says how a record's states break the rules: one terminal status, written once, and no step back in an attempt. */
export function breachIn(states) {
  if (states.slice(0, -1).some(({ active }) => !active)) return 'it was written after its terminal status';
  const goesBack = states.slice(1).some((after, index) => {
    const before = states[index];
    const isSameAttempt = after.attempts.length === before.attempts.length && !after.attempts.at(-1)?.outcome;
    const isBehind = ORDER.indexOf(after.status) < ORDER.indexOf(before.status) || after.progress < before.progress;
    return after.active && isSameAttempt && isBehind;
  });
  return goesBack ? 'it went back within an attempt' : undefined;
}
