/** Puts a dump into a stack whose API and controller have not run yet. */
import { CreateBucketCommand, PutObjectCommand } from '@aws-sdk/client-s3';
import { getJson } from '../support/classes.ts';

export async function restore(dump, stack, stored) {
  const uids = await restoreResources(dump, stack);
  uids.set(dump.namespaceUid[0], (await getJson(stack, 'namespace', stack.namespace)).metadata.uid);
  await Promise.all([restoreDatabase(dump, stored.db, uids), restoreObjects(dump, stored.s3, stack.s3.bucket)]);
}

/** Kubernetes gives every object a new uid. This gives each by the old one. */
async function restoreResources({ resources }, stack) {
  const send = async (items, ...verb) => {
    const list = { apiVersion: 'v1', kind: 'List', items };
    await stack.kubectl(...verb, '--validate=strict', '--filename=-', list);
  };
  const items = resources.map(({ metadata: { name, labels, annotations }, ...rest }) => ({
    ...rest,
    metadata: { name, labels, annotations },
  }));
  await stack.kubectl('delete', 'converterclasses', '--all');
  await send(items, 'create');
  await send(items, 'replace', '--subresource=status');
  const made = (await getJson(stack, 'conversions')).items.map(({ metadata }) => metadata);
  return new Map(resources.map(({ metadata }) => [metadata.uid, made.find(({ name }) => name === metadata.name)?.uid]));
}

async function restoreDatabase({ indexes, documents }, db, uids) {
  // The old indexes are there too, as a new one may clash with them.
  for (const { collection, indexes: old } of indexes) await db.command({ createIndexes: collection, indexes: old });
  for (const { collection, document } of documents) {
    const { resource: old } = document;
    const resource = old && { ...old, uid: uids.get(old.uid), namespaceUid: uids.get(old.namespaceUid) };
    await db.collection(collection).insertOne({ ...document, resource }, { ignoreUndefined: true });
  }
}

async function restoreObjects({ objects }, s3, Bucket) {
  await s3.send(new CreateBucketCommand({ Bucket }));
  for (const { base64, ...object } of objects)
    await s3.send(new PutObjectCommand({ Bucket, ...object, Body: Buffer.from(base64, 'base64') }));
}
