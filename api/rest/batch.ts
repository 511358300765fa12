import DataLoader from 'dataloader';

/** Reads by key, with one query for all requests of one turn of the event loop. Nothing is cached. */
export function batched<Item>(
  find: (keys: string[]) => Promise<Item[]>,
  keyOf: (item: Item) => string,
): (key: string) => Promise<Item | undefined> {
  const loader = new DataLoader<string, Item | undefined>(
    async (keys) => {
      const found = new Map((await find([...new Set(keys)])).map((item) => [keyOf(item), item]));
      return keys.map((key) => found.get(key));
    },
    { cache: false, maxBatchSize: 100, batchScheduleFn: setImmediate },
  );
  return (key) => loader.load(key);
}
