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
