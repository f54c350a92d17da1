/**
 * For objects that are made by the thousand. With every field written out they share one shape, which V8 reads several
 * times as fast. A spread with further fields gives each object a shape of its own.
 */
export type Whole<Item> = Item & Record<keyof Item, unknown>;

/** `Array.flatMap` for a function that gives lists, at a fraction of its cost. For what is done for every call or segment. */
export function flatMap<Item, Part>(items: readonly Item[], partsOf: (item: Item) => readonly Part[]): Part[] {
  const parts: Part[] = [];
  for (const item of items) for (const part of partsOf(item)) parts.push(part);
  return parts;
}

export function sumOf<Item>(items: Iterable<Item>, amountOf: (item: Item) => number): number {
  let sum = 0;
  for (const item of items) sum += amountOf(item);
  return sum;
}

/** `Map.groupBy`, which Node 20 lacks. Groups and their items keep the order first seen. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** `findIndex` by halving, for a test that holds from some item on. Where it never does, the number of items. */
export function firstIndexWhere<Item>(items: Item[], holds: (item: Item) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(items[middle] as Item)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** A field that holds one item, a list or nothing, as a list. */
export function listOf<Item>(value: Item | Item[] | undefined): Item[] {
  return Array.isArray(value) ? value : value === undefined ? [] : [value];
}

/** An order of texts that is the same everywhere. `localeCompare` depends on the locale, and takes 20 ms to start. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Each distinct text with how often it occurs, the commonest first and otherwise in the order first seen. */
export function commonest(texts: string[]): { text: string; times: number }[] {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  return [...counts].map(([text, times]) => ({ text, times })).sort((a, b) => b.times - a.times);
}
