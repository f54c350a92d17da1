// Wildcards and path globs, matched without regular expressions: a pattern from a cloned repository takes at most
// its length times the text's, however it is written.

/** Bounds what `{a,b}{c,d}…` can multiply into. */
export const MAX_ALTERNATIVES = 64;

/** `*` stands for any characters. */
export function matchesWord(pattern: string, word: string): boolean {
  return pattern.includes("*") ? fits(pattern, word, "*", (a, b) => a === b) : pattern === word;
}

/**
 * Reads like a line of `.gitignore`, plus `{a,b}`: a pattern without an inner slash applies at any depth, and one that
 * names a folder takes in all below it. Brackets are literal, as in `app/[id]/page.tsx`.
 */
export function matchesPath(glob: string, path: string): boolean {
  const names = path.split("/");
  return expandBraces(glob).some((alternative) => {
    const parts = alternative.split("/").filter(Boolean);
    const anchored = parts.length > 1 ? parts.filter((part) => part !== ".") : ["**", ...parts];
    return fits([...anchored, "**"], names, "**", matchesName);
  });
}

/** `{a,b}.ts` as `a.ts` and `b.ts`. It stops at one more than `MAX_ALTERNATIVES`. */
export function expandBraces(glob: string): string[] {
  let heads = [""];
  for (const [index, part] of glob.split(/\{([^{}]*)\}/).entries()) {
    const options = index % 2 ? part.split(",") : [part];
    heads = heads.flatMap((head) => options.map((option) => head + option)).slice(0, MAX_ALTERNATIVES + 1);
  }
  return heads;
}

/** Whether `items` fit `pattern`, where `any` stands for any run of items. Only the latest `any` is ever retried. */
function fits(
  pattern: ArrayLike<string>,
  items: ArrayLike<string>,
  any: string,
  same: (expected: string, item: string) => boolean,
): boolean {
  let next = 0;
  let retry: { next: number; item: number } | undefined;
  for (let item = 0; item < items.length; ) {
    const expected = pattern[next];
    if (expected === any) retry = { next: ++next, item };
    else if (expected !== undefined && same(expected, items[item] ?? "")) {
      next++;
      item++;
    } else if (retry) {
      next = retry.next;
      item = ++retry.item;
    } else return false;
  }
  while (pattern[next] === any) next++;
  return next === pattern.length;
}

function matchesName(pattern: string, name: string): boolean {
  return fits(pattern, name, "*", (expected, character) => expected === "?" || expected === character);
}
