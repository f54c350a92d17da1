/** Works a function out once for each object. Calls and segments are shared, and asked about again and again. */
export function memoize<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined) {
      value = compute(key);
      known.set(key, value);
    }
    return value;
  };
}

/** Works a value out when it is first asked for. */
export function once<Value>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= compute();
    return value;
  };
}

/**
 * Works a function out once for each of the latest keys. The older half is forgotten at a time, since forgetting all
 * would lose what the session at hand is about to ask for again.
 */
export function memoizeLatest<Value, Key = string>(howMany: number, compute: (key: Key) => Value): (key: Key) => Value {
  let newer = new Map<Key, Value>();
  let older = new Map<Key, Value>();
  return (key) => {
    const known = newer.get(key) ?? older.get(key);
    if (known !== undefined) return known;
    if (newer.size >= howMany / 2) [older, newer] = [newer, new Map()];
    const value = compute(key);
    newer.set(key, value);
    return value;
  };
}
