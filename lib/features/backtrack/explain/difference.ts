// How a call that worked differs from one that failed.

import { causeLinesOf } from "../../../session/causes.ts";
import type { Call } from "../../../session/model.ts";
import { actionOf, hasRole } from "../../../shell/action.ts";
import { isPlumbing } from "../../../shell/roles.ts";
import { gistOf } from "../../../shell/segment.ts";
import { type Segment, segmentsOf } from "../../../shell/segments.ts";
import { flatMap } from "../../../util/collections.ts";
import { clean } from "../../../util/text.ts";

export type Difference =
  | { kind: "none" | "plumbing" | "tool" | "file" | "whitespace" | "more-context" | "match-text" | "command" }
  | { kind: "words"; dropped: string[]; added: string[] }
  | { kind: "inputs"; names: string[] };

/** With more changed than this, it is simply another command. */
const MAX_CHANGED_WORDS = 8;
const MAX_CHANGED_CHARACTERS = 100;

/** What a call is for, in a word or two: tries with the same aim are the ones to compare. */
export function aimOf(call: Call): string {
  const last = call.command ? partsOf(call).at(-1) : undefined;
  return last ? actionOf(last).name : call.tool;
}

export function differenceOf(failed: Call, worked: Call): Difference {
  if (failed.tool !== worked.tool) return { kind: "tool" };
  if (failed.command !== undefined) return commandDifference(failed, worked);
  if (failed.file !== worked.file) return { kind: "file" };
  const [was, is] = [failed, worked].map((call) => call.edits?.map(({ before }) => before).join("\n") ?? "");
  if (was && is && was !== is) {
    if (was.replace(/\s+/g, "") === is.replace(/\s+/g, "")) return { kind: "whitespace" };
    return { kind: is.includes(was) ? "more-context" : "match-text" };
  }
  const names = Object.keys({ ...failed.input, ...worked.input }).filter(
    (name) => JSON.stringify(failed.input[name] ?? false) !== JSON.stringify(worked.input[name] ?? false),
  );
  return names.length ? { kind: "inputs", names } : { kind: "none" };
}

function commandDifference(failed: Call, worked: Call): Difference {
  if (failed.command === worked.command) return { kind: "none" };
  // In `git log | grep -P …`, an error that opens with `grep:` makes the filter part of the matter.
  const [blamed] = causeLinesOf(failed)[0]?.split(":") ?? [];
  const [before, after] = [partsOf(failed, blamed), partsOf(worked, blamed)];
  if ([...wordsOf(before)].join() === [...wordsOf(after)].join()) return { kind: "plumbing" };
  const isBlamed = ({ program }: Segment): boolean => program === blamed;
  const inBlamed = after.some(isBlamed) ? changedWords(before.filter(isBlamed), after.filter(isBlamed)) : undefined;
  const inShared = changedWords(alsoRunIn(after, before), alsoRunIn(before, after));
  return inBlamed ?? inShared ?? changedWords(before, after) ?? { kind: "command" };
}

/** Of a line with several commands, those that the other line does not run at all are beside the point. */
function alsoRunIn(otherLine: Segment[], parts: Segment[]): Segment[] {
  const names = new Set(otherLine.map((part) => actionOf(part).name));
  const shared = parts.filter((part) => names.has(actionOf(part).name));
  return shared.length ? shared : parts;
}

function changedWords(before: Segment[], after: Segment[]): Difference | undefined {
  const [was, is] = [wordsOf(before), wordsOf(after)];
  const dropped = [...was].filter((word) => !is.has(word));
  const added = [...is].filter((word) => !was.has(word));
  const changed = dropped.length + added.length;
  const short = [...dropped, ...added].join("").length <= MAX_CHANGED_CHARACTERS;
  const comparable = changed > 0 && changed <= MAX_CHANGED_WORDS && short && dropped.length < was.size;
  return comparable ? { kind: "words", dropped, added } : undefined;
}

/** The commands of a line without its plumbing: a pause before it or `| tail` after it did not make it work. */
function partsOf({ command = "", dialect }: Call, blamed?: string): Segment[] {
  // Cleaned before it is split, since a secret is often known by the word in front of it.
  const segments = segmentsOf(gistOf(clean(command)), dialect);
  const parts = segments.filter((segment) => !isPlumbing(segment) || prepares(segment) || segment.program === blamed);
  return parts.length ? parts : segments.slice(0, 1);
}

/** Plumbing that can decide whether a command works. A bare assignment has no program. */
function prepares(segment: Segment): boolean {
  return segment.program === "" || hasRole(segment, "environment");
}

function wordsOf(segments: Segment[]): Set<string> {
  const words = flatMap(segments, ({ text }) => text.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? []);
  return new Set(words.filter((word) => word !== "2>&1"));
}
