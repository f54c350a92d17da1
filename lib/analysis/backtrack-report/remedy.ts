// How the call that worked differs from the ones that failed, and what was done in between.
import type { Call } from "../../session/model.ts";
import { filesEdited } from "../../session/query.ts";
import { actionOf } from "../../shell/action.ts";
import { gistOf } from "../../shell/gist.ts";
import { isPlumbing } from "../../shell/roles.ts";
import { type Segment, segmentsOf } from "../../shell/segments.ts";
import { clean } from "../../text/clean.ts";
import type { Measured } from "../backtrack-measure.ts";
import { mayChange } from "../backtracks/command-line.ts";

export type Difference =
  | { kind: "none" | "plumbing" | "tool" | "file" | "whitespace" | "more-context" | "match-text" | "command" }
  | { kind: "words"; dropped: string[]; added: string[] }
  | { kind: "inputs"; names: string[] };

export interface Remedy {
  call: Call;
  /** The last try of the same thing that failed, which `difference` compares with. */
  failed: Call;
  difference: Difference;
  /** Between those two calls. */
  edited: string[];
  read: string[];
  /** The commands that may have changed something. */
  ran: Call[];
}

/** With more changed than this, it is simply another command. */
const MAX_CHANGED_WORDS = 8;
const MAX_CHANGED_CHARACTERS = 100;

export function remedyOf({ resolvedBy: call, wasted, calls }: Measured): Remedy | undefined {
  const latest = wasted.at(-1);
  if (!call || !latest) return undefined;
  const aim = aimOf(call);
  const failed = wasted.findLast((attempt) => aimOf(attempt) === aim) ?? latest;
  const between = calls.filter(({ order, outcome }) => order > failed.order && order < call.order && outcome === "ok");
  return {
    call,
    failed,
    difference: differenceOf(failed, call),
    edited: filesEdited(between),
    read: [...new Set(between.flatMap(({ kind, file }) => (kind === "read" && file ? file : [])))],
    ran: between.filter((other) => other.kind === "shell" && mayChange(other)),
  };
}

function aimOf(call: Call): string {
  const last = call.command ? partsOf(call).at(-1) : undefined;
  return last ? actionOf(last).name : call.tool;
}

function differenceOf(failed: Call, worked: Call): Difference {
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
  const [before, after] = [partsOf(failed), partsOf(worked)];
  // Of a line with several commands, those that the other line does not run at all are beside the point.
  const shared = (parts: Segment[], others: Segment[]): Segment[] => {
    const names = new Set(others.map((part) => actionOf(part).name));
    const both = parts.filter((part) => names.has(actionOf(part).name));
    return both.length ? both : parts;
  };
  const [was, is] = [shared(before, after), shared(after, before)];
  const alike = (a: Segment[], b: Segment[]): boolean => [...wordsOf(a)].join() === [...wordsOf(b)].join();
  if (alike(before, after)) return { kind: "plumbing" };
  return changedWords(was, is) ?? changedWords(before, after) ?? { kind: "command" };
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

// Cleaned before it is split, since a secret is often known by the word in front of it.
function partsOf({ command = "", dialect }: Call): Segment[] {
  const segments = segmentsOf(gistOf(clean(command)), dialect);
  // What its output is piped through did not make it work.
  return segments.filter((segment) => segment.program === "cd" || !isPlumbing(segment) || segment === segments[0]);
}

function wordsOf(segments: Segment[]): Set<string> {
  const words = segments.flatMap(({ text }) => text.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? []);
  return new Set(words.filter((word) => word !== "2>&1"));
}
