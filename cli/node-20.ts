/** Adds the few standard functions that the command uses and Node 20 lacks, in the forms that it uses. */
// oxlint-disable typescript/unbound-method -- They are assigned, not passed on.

Map.groupBy ??= <Key, Item>(items: Iterable<Item>, keyOf: (item: Item, index: number) => Key) => {
  const groups = new Map<Key, Item[]>();
  for (const [index, item] of [...items].entries()) {
    const key = keyOf(item, index);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
};

Promise.withResolvers ??= <Value>() => {
  const parts = {} as PromiseWithResolvers<Value>;
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
};

Array.fromAsync ??= async <Item>(items: AsyncIterable<Item>) => {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
};
