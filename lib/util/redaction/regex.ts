// What the searches for secrets share.

/** Where a secret starts and ends in a text. */
export type Span = [start: number, end: number];

export const anyOf = (patterns: RegExp[]): string => `(?:${patterns.map(({ source }) => source).join("|")})`;

/** A line end, plain or escaped, and what Read, `grep -n`, a diff or an indent puts before the next line. */
export const NEXT_LINE =
  /(?:\r?\n|(?:\\{1,4}r)?\\{1,4}n)(?: {0,8}\d{1,6}(?:\t|\\t|→|[:-]| ?[|│])|[\w./-]{1,120}[:-]\d{1,6}[:-]|[+>-])?[ \t]{0,40}/
    .source;

/** A quotation mark, plain or escaped for JSON or HTML. */
export const QUOTE = /(?:\\{0,7}["'`]|&quot;)/.source;

/** As `matchAll`, which copies its pattern on every call and so costs more than the search of a short text. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

/** The match of a sticky pattern at one place. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
