const MAX_TYPOS = 2;
const MAX_WORD = 40;

/** " Did you mean `x`?" for the name that a mistyped word most likely stands for, or nothing. */
export function didYouMean(word: string, names: string[]): string {
  const typed = word.toLowerCase().slice(0, MAX_WORD);
  const allowed = typed.length > 4 ? MAX_TYPOS : 1;
  const [nearest] = names.toSorted((a, b) => typosBetween(typed, a) - typosBetween(typed, b));
  const meant =
    nearest && typosBetween(typed, nearest) <= allowed
      ? nearest
      : names.find((name) => typed.includes(name) || (typed.length > 2 && name.startsWith(typed)));
  return meant ? ` Did you mean \`${meant}\`?` : "";
}

/** A letter added, dropped or changed is one typo, and so are two letters swapped. */
function typosBetween(a: string, b: string): number {
  const table: number[][] = [];
  const at = (i: number, j: number): number => (i && j ? (table[i - 1]?.[j - 1] ?? 0) : i + j);
  for (let i = 1; i <= a.length; i++) {
    const row: number[] = [];
    table.push(row);
    for (let j = 1; j <= b.length; j++) {
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const changed = at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]);
      row.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, changed, swapped ? at(i - 2, j - 2) + 1 : Infinity));
    }
  }
  return at(a.length, b.length);
}
