// How a lesson could watch for a pattern, in the terms of a proposal's `watch`.
import { runsCommand } from "../../match/command.ts";
import type { Pattern } from "./pattern.ts";

/** Less text than this would match unrelated output. */
const MIN_TEXT = 12;
/** More text only breaks when a tool's wording changes. */
const ENOUGH_TEXT = 60;
/** A word that may read otherwise in the output itself: a path that was made relative, cut text, a joint of two lines. */
const ALTERED = /\/.*[/.]|…|\[REDACTED\]|^[×✖!*]+$|^-->$/;

export type SuggestedWatch = Record<string, string | string[]>;

export function watchFor({ kind, key, cause, occurrences, subjects }: Pattern): SuggestedWatch | undefined {
  if (kind === "claim") return { on: "claim", status: cause };
  if (kind === "missing-path") return /.[./]../.test(cause) ? { on: "failure", contains: cause } : undefined;
  if (key === "bypass hooks") return { on: "command", program: "git", flags: "--no-verify" };
  if (kind === "refused" || kind === "interrupted") {
    const [program = "", ...words] = cause.split(" ");
    const [args, flags] = [words.filter((word) => !word.startsWith("-")), words.find((word) => word.startsWith("-"))];
    const pattern = { program, args, ...(flags && { flags }) };
    const fitsAll =
      occurrences[0]?.incident.wrappers && subjects.every(({ text }) => runsCommand(pattern, { command: text }));
    return fitsAll ? { on: "command", ...pattern } : undefined;
  }
  if (kind !== "failure" && kind !== "slip") return undefined;
  const runs = sharedRuns(cause, [...new Set(occurrences.map(({ sign }) => sign.shown))]);
  const [longest, second] = runs.filter((run) => run.length >= MIN_TEXT).sort((a, b) => b.length - a.length);
  return longest
    ? { on: "failure", contains: second ? runs.filter((run) => run === longest || run === second) : longest }
    : undefined;
}

/** The runs of the line's words that all the lines hold. */
function sharedRuns(line: string, lines: string[]): string[] {
  const runs = [""];
  for (const word of line.split(" ")) {
    if ((runs.at(-1) ?? "").length >= ENOUGH_TEXT) break;
    const longer = `${runs.at(-1)} ${word}`.trim();
    const isShared = (text: string): boolean => !ALTERED.test(word) && lines.every((other) => other.includes(text));
    if (isShared(longer)) runs[runs.length - 1] = longer;
    else runs.push(isShared(word) ? word : "");
  }
  return runs;
}
