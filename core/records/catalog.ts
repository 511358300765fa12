/** The catalog in MongoDB. The leader writes it and the API reads it, so creates go on while Kubernetes is away. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Collection } from 'mongodb';
import { ABILITIES, BASE_CATALOG, buildCatalog, type Catalog, type OfferedClass } from '../catalog/index.ts';
import type { Database } from './database.ts';

const REFRESH_MS = 1000;

interface CatalogDocument {
  _id: 'catalog';
  /** Rises with every write. */
  rev: number;
  classes: OfferedClass[];
  abilities: string[];
  /** Of every class of the operator's that was ever on offer, as records outlive their class. */
  ownWorkerTypes: string[];
}

function collectionOf({ db }: Database): Collection<CatalogDocument> {
  return db.collection('meta');
}

/** Gives no class until a leader that knows of the catalog has written it. */
export async function readOfferedClasses(database: Database): Promise<OfferedClass[]> {
  return (await collectionOf(database).findOne({ _id: 'catalog' }))?.classes ?? [];
}

export async function publishCatalog(database: Database, classes: OfferedClass[]): Promise<void> {
  const ownWorkerTypes = { $each: classes.filter(({ pairs }) => pairs).map(({ name }) => name) };
  await collectionOf(database).updateOne(
    { _id: 'catalog' },
    { $set: { classes, abilities: [...ABILITIES] }, $addToSet: { ownWorkerTypes }, $inc: { rev: 1 } },
    { upsert: true },
  );
}

/** A replica's copy of the published catalog. While MongoDB is away, the last one holds. */
export class PublishedCatalog {
  current: Catalog = BASE_CATALOG;
  ownWorkerTypes: string[] = [];
  #rev = 0;

  async refresh(database: Database): Promise<void> {
    const changed = await collectionOf(database).findOne({ _id: 'catalog', rev: { $ne: this.#rev } });
    if (!changed) return;
    this.current = buildCatalog(changed.classes, changed.abilities);
    this.ownWorkerTypes = changed.ownWorkerTypes;
    this.#rev = changed.rev;
  }

  async follow(database: Database, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await sleep(REFRESH_MS, undefined, { ref: false });
      // The change stream logs an outage already.
      await this.refresh(database).catch(() => {});
    }
  }
}
