// How alike two commands, patterns or pieces of code are, by the words they share.

/** The start of a long script says enough about what it is for. */
const MAX_READ = 4000;

export function wordsOf(text: string): Set<string> {
  return new Set(
    text
      .slice(0, MAX_READ)
      .toLowerCase()
      .match(/[\p{L}\d_]{2,}/gu),
  );
}

/** The share of the first set's words that are in the second. */
export function shareKept(words: Set<string>, later: Set<string>): number {
  let kept = 0;
  for (const word of words) if (later.has(word)) kept++;
  return words.size === 0 ? 0 : kept / words.size;
}

/** The share of the smaller set's words that are in the other. */
export function likeness(a: Set<string>, b: Set<string>): number {
  return a.size <= b.size ? shareKept(a, b) : shareKept(b, a);
}

/** The last part of a path, which is what stays the same when a wrong folder is corrected. */
export function lastPart(path: string): string {
  return path.split(/[\\/]/).findLast((part) => part && !/^[.*]+$/.test(part)) ?? "";
}
