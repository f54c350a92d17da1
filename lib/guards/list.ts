/** A field that holds one item, a list or nothing, as a list. */
export function listOf<Item>(value: Item | Item[] | undefined): Item[] {
  return Array.isArray(value) ? value : value === undefined ? [] : [value];
}
