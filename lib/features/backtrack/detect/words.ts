// How alike two commands, patterns or pieces of code are, by the words they share.

/** The shares at which two texts are about the same thing, and are the same but for a correction. */
export const ALIKE = 0.6;
export const SAME = 0.8;

/** The start of a long script says enough about what it is for. */
const MAX_READ = 4000;

export function wordsOf(text: string): Set<string> {
  const start = text.slice(0, MAX_READ).toLowerCase();
  return new Set(start.match(/[\p{L}\d_]{2,}/gu));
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

/** The last named part of a path, which stays the same when a wrong folder is corrected. */
export function lastPart(path: string): string {
  return path.split(/[\\/]/).findLast((part) => part && !/^[.*]+$/.test(part)) ?? "";
}
