// How a lesson could watch for a pattern, in the terms of a proposal's `watch`.
import type { Pattern } from "./pattern.ts";

/** Less text than this would match unrelated output. */
const MIN_TEXT = 12;
/** A word that may read otherwise in the output itself: a path that was made relative, or text that was cut. */
const ALTERED = /\/.*[/.]|…|\[REDACTED\]/;

export type SuggestedWatch = Record<string, string | string[]>;

export function watchFor({ kind, key, cause, occurrences, subjects }: Pattern): SuggestedWatch | undefined {
  if (kind === "claim") return { on: "claim", status: cause };
  if (kind === "missing-path") return cause.length > 3 ? { on: "failure", contains: cause } : undefined;
  if (key === "bypass hooks") return { on: "command", program: "git", flags: "--no-verify" };
  if (kind === "refused" || kind === "interrupted") {
    const [program = "", ...args] = cause.split(" ");
    const typedSo = occurrences[0]?.incident.wrappers && subjects.every(({ text }) => text.includes(cause));
    return typedSo ? { on: "command", program, args } : undefined;
  }
  const contains = sharedWords(cause, [...new Set(occurrences.map(({ sign }) => sign.shown))]);
  return (kind === "failure" || kind === "slip") && contains.length >= MIN_TEXT
    ? { on: "failure", contains }
    : undefined;
}

/** The longest run of the line's words that all the lines hold. */
function sharedWords(line: string, lines: string[]): string {
  let longest = "";
  let run: string[] = [];
  for (const word of line.replace(/^[^\p{L}]+ /u, "").split(" ")) {
    run = ALTERED.test(word) ? [] : [...run, word];
    while (run.length && !lines.every((other) => other.includes(run.join(" ")))) run.shift();
    if (run.join(" ").length > longest.length) longest = run.join(" ");
  }
  return longest;
}
