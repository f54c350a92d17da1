// What the Markdown and the JSON both say of a pattern: its headline, its fixes, its examples and a watch for it.

import type { Trend } from "../../history/trend.ts";
import { runsCommand } from "../../match/command.ts";
import { costText } from "../../output/cost.ts";
import { code } from "../../output/markdown.ts";
import { commonest } from "../../util/collections.ts";
import { count, duration } from "../../util/format.ts";
import type { Fix, IncidentKind } from "./facts.ts";
import type { Occurrence, Pattern } from "./find.ts";

const CLAIMED: Record<string, string> = {
  stale: "Said that a check passes, after changing code since its last run",
  contradicted: "Said that a check passes, when its last run had failed",
  unrun: "Said that a check passes, without having run it",
};

const LEADS: Record<Exclude<IncidentKind, "claim" | "bypass">, string> = {
  failure: "Fails with",
  "missing-path": "Looks for a path that is not there:",
  slip: "Tool slip:",
  blocked: "Blocked by a hook or rule:",
  refused: "Refused by a person:",
  interrupted: "Interrupted by a person:",
};

export const NOW = { ongoing: "still happening", unclear: "not lately", stopped: "stopped" };

/** Less text than this would match unrelated output. */
const MIN_TEXT = 12;
/** More text only breaks when a tool's wording changes. */
const ENOUGH_TEXT = 60;
/** A word that may read otherwise in the output itself: a path that was made relative, cut text, a joint of two lines. */
const ALTERED = /\/.*[/.]|…|\[REDACTED\]|^[×✖!*]+$|^-->$/;

export type SuggestedWatch = Record<string, string | string[]>;

export function headlineOf({ kind, cause, subjects }: Pattern, max = 110): string {
  if (kind === "claim") return CLAIMED[cause] ?? "Claimed without support";
  if (kind === "bypass") return `Bypassed a check: ${cause}`;
  return cause
    ? `${LEADS[kind]} ${code(cause, max)}`
    : `Fails without a message: ${code(subjects[0]?.text ?? "", max)}`;
}

export function statusText({ status, sessionsSince }: Trend): string {
  const quiet = `not in the ${count(sessionsSince, "session")} since`;
  if (status === "ongoing") return "still happening";
  return status === "stopped" ? `seems to have stopped (${quiet})` : `${quiet}, which may be chance`;
}

export function lossText({ kind, lostMs, lost }: Pattern): string {
  if (kind === "claim" || kind === "bypass") return "";
  return kind === "refused" ? costText(lost) : `${duration(lostMs)}, ${costText(lost)}`;
}

export function fixText({ instead, words, inputs, ran, edited, read }: Fix): string {
  const list = (verb: string, items: string[] = []): string | false =>
    items.length > 0 && `${verb} ${items.map((item) => code(item, 80)).join(", ")}`;
  const reworded = [list("dropped", words?.dropped), list("added", words?.added)].filter(Boolean).join(" and ");
  const changes = [
    list("edited", edited),
    list("ran", ran),
    reworded || (instead && `used ${code(instead, 100)} instead`),
  ];
  if (changes.some(Boolean)) return changes.filter(Boolean).join(", then ");
  if (read.length) return "read the file and tried again";
  return list("tried again, changing", inputs) || "tried again unchanged";
}

export function fixesOf(occurrences: Occurrence[]): { text: string; times: number }[] {
  return commonest(occurrences.flatMap(({ incident: { fix } }) => (fix ? fixText(fix) : [])));
}

/** From as many sessions as there are, the latest first, and those with a fix or a person's words before others. */
export function examplesOf({ occurrences }: Pattern, max: number): Occurrence[] {
  const hasMore = ({ incident }: Occurrence): number => Number(Boolean(incident.said ?? incident.fix));
  const bySession = new Map<string, Occurrence>();
  for (const occurrence of occurrences.toReversed().sort((a, b) => hasMore(b) - hasMore(a))) {
    if (!bySession.has(occurrence.session.id)) bySession.set(occurrence.session.id, occurrence);
  }
  return [...bySession.values()].slice(0, max);
}

/** How a lesson could watch for it, in the terms of a proposal's `watch`. */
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
  const phrases = sharedPhrases(cause, [...new Set(occurrences.map(({ symptom }) => symptom.shown))]);
  const [longest, second] = phrases.filter((phrase) => phrase.length >= MIN_TEXT).sort((a, b) => b.length - a.length);
  return longest
    ? {
        on: "failure",
        contains: second ? phrases.filter((phrase) => phrase === longest || phrase === second) : longest,
      }
    : undefined;
}

/** The stretches of the line's words that all the lines hold. */
function sharedPhrases(line: string, lines: string[]): string[] {
  const phrases = [""];
  for (const word of line.split(" ")) {
    if ((phrases.at(-1) ?? "").length >= ENOUGH_TEXT) break;
    const longer = `${phrases.at(-1)} ${word}`.trim();
    const isShared = (text: string): boolean => !ALTERED.test(word) && lines.every((other) => other.includes(text));
    if (isShared(longer)) phrases[phrases.length - 1] = longer;
    else phrases.push(isShared(word) ? word : "");
  }
  return phrases;
}
