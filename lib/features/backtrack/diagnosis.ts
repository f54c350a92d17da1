// Why a backtrack happened and what ended it: its kind of fault, as far as the client's answer or the error's wording
// tells, and its remedy, with how the call that worked differs from the one that failed.
import { causeLineOf, causeLinesOf, showsRed } from "../../session/causes.ts";
import type { Call, Reason } from "../../session/model.ts";
import { actionOf, hasRole } from "../../shell/action.ts";
import { isPlumbing } from "../../shell/roles.ts";
import { gistOf } from "../../shell/segment.ts";
import { type Segment, segmentsIn, segmentsOf } from "../../shell/segments.ts";
import { foldersOf } from "../../shell/writes.ts";
import { flatMap } from "../../util/collections.ts";
import { clean } from "../../util/text.ts";
import { checksRunBy, hookedActionOf } from "../claims/runs.ts";
import { editsAddressing } from "./addressed.ts";
import type { Cause } from "./cause.ts";
import { isMilestone, mayChange, NO_SUCH_COMMAND } from "./detect/command-line.ts";
import type { Detection } from "./detect/detection.ts";

export type Fault =
  | "unread-file"
  | "stale-text"
  | "wrong-whitespace"
  | "ambiguous-text"
  | "wrong-path"
  | "wrong-syntax"
  | "environment"
  | "forbidden"
  | "failing-check"
  | "rework"
  | "unclear";

/** The part of a backtrack that a remedy is read from. */
export interface Retry {
  resolvedBy?: Call;
  wasted: Call[];
  calls: Call[];
}

/** The call that worked, and what was done between it and the last one that failed. */
export interface Remedy {
  call: Call;
  /** The last try of the same thing that failed, which `difference` compares with. */
  failed: Call;
  difference: Difference;
  /** The edited files that the last error or the cause points to; where they point to none, all between those calls. */
  edited: string[];
  read: string[];
  /** The commands that may have changed something. */
  ran: Call[];
}

type Difference =
  | { kind: "none" | "plumbing" | "tool" | "file" | "whitespace" | "more-context" | "match-text" | "command" }
  | { kind: "as-before"; call: Call }
  | { kind: "words"; dropped: string[]; added: string[] }
  | { kind: "inputs"; names: string[] };

const FAULT_OF_REASON: Record<Reason, Fault> = {
  "not-read": "unread-file",
  "changed-since-read": "stale-text",
  "text-not-found": "stale-text",
  "no-change": "unclear",
  "text-repeated": "ambiguous-text",
  "file-not-found": "wrong-path",
  "bad-input": "wrong-syntax",
  hook: "forbidden",
  rule: "forbidden",
  mode: "forbidden",
};

const NOT_PERMITTED = /^(?!.*(?:assert|expect)).*(?:operation not permitted|\bEPERM\b|read-only file system)/i;

/** The first row that matches the cause wins. */
const FAULT_IN_WORDS: [RegExp, Fault][] = [
  [NO_SUCH_COMMAND, "environment"],
  [
    /executable file not found|no such command|no module named|address already in use|connection refused/i,
    "environment",
  ],
  [
    /(?:unknown|unrecognized|illegal|invalid|unexpected) (?:option|flag|argument|(?:sub)?command)|^usage:/im,
    "wrong-syntax",
  ],
  [/syntax error near|parse error near|unexpected EOF while|bad substitution|no matches found/i, "wrong-syntax"],
  [
    /no such file or directory|did not match any file|(?:file|directory) not found|cannot find (?:the )?path/i,
    "wrong-path",
  ],
  [
    /ambiguous argument '[^'.]+\/[^']+\.[a-z]+'|ERROR: not found: |no test files found|did not match any test files/i,
    "wrong-path",
  ],
];

/** As in `lint:fix` and `prettier --write`: a check that also rewrites files. */
const FIXES = /[:-]fix\b|--write\b/;

/** The inputs beside a command that can decide whether it works. */
const HOW_IT_RUNS = /sandbox|escalat|workdir/i;

/** With more changed than this, it is simply another command. */
const MAX_CHANGED_WORDS = 8;
const MAX_CHANGED_CHARACTERS = 100;

export function faultOfCall(call: Call): Fault {
  if (call.reason) return FAULT_OF_REASON[call.reason];
  if (wasNotPermitted(call)) return "environment";
  // What a failing test or a compiler says of a path or an option is about the code, and not about the command.
  if (showsRed(call) && (runsCheck(call) || hookedActionOf(call))) return "failing-check";
  // What a skill or a subagent says of a path or an option is about its own insides.
  if (call.kind === "skill" || call.kind === "agent") return "unclear";
  const cause = causeLineOf(call);
  const inWords = FAULT_IN_WORDS.find(([pattern]) => pattern.test(cause))?.[1];
  return inWords ?? (checksRunBy(call).some(({ status }) => status === "failed") ? "failing-check" : "unclear");
}

/** The fault of the attempt that shows the cause, so that the two agree. The remedy can make it more exact. */
export function faultOf({ type, attempts }: Detection, cause?: Cause, remedy?: Remedy): Fault {
  if (type === "iteration_struggle") return "rework";
  const fault = faultOfCall(attempts.find((attempt) => attempt === cause?.call) ?? attempts[0]);
  return fault === "stale-text" && remedy?.difference.kind === "whitespace" ? "wrong-whitespace" : fault;
}

/** Whether what it asked for does not exist here, so that its failure says nothing about the code. */
export function neverStarted(call: Call): boolean {
  return call.outcome === "failed" && NO_SUCH_COMMAND.test(causeLineOf(call));
}

/** Whether the system, most often a sandbox, stopped it, so that its failure says nothing about the code either. */
export function wasNotPermitted(call: Call): boolean {
  return call.outcome === "failed" && NOT_PERMITTED.test(causeLineOf(call));
}

export function runsCheck(call: Call): boolean {
  return checksRunBy(call).length > 0;
}

export function remedyOf({ resolvedBy: call, wasted, calls }: Retry, cause?: Cause): Remedy | undefined {
  const latest = wasted.at(-1);
  if (!call || !latest) return undefined;
  const aim = actionNameOf(call);
  const alike = wasted.filter((attempt) => actionNameOf(attempt) === aim);
  const failed = alike.findLast(({ file }) => file === call.file) ?? alike.at(-1) ?? latest;
  const between = calls.filter(({ order, outcome }) => order > failed.order && order < call.order && outcome === "ok");
  const { edited, areNamed } = editsAddressing(failed, between);
  const earlier = cause && cause.call.order < failed.order ? editsAgainst(cause.call, wasted, calls) : [];
  // Beside an edit to what the error names, other commands only lay between.
  const mayHaveHelped = (other: Call): boolean =>
    FIXES.test(other.subject) || (!areNamed && mayChange(other) && !(isMilestone(other) && runsCheck(failed)));
  // No other file bears on a failed edit or read.
  const bears = (file: string): boolean => !failed.file || file === call.file;
  return {
    call,
    failed,
    difference: differenceOf(failed, call, wasted),
    edited: [...new Set([...earlier, ...edited.filter(bears)])],
    read: [...new Set(between.flatMap(({ kind, file }) => (kind === "read" && file && bears(file) ? file : [])))],
    ran: between.filter((other) => other.kind === "shell" && mayHaveHelped(other)),
  };
}

/** In a loop, the error that is given as its cause may have been put right before the last one was. */
function editsAgainst(shown: Call, wasted: Call[], calls: Call[]): string[] {
  const lastShown = wasted.findLast((attempt) => causeLineOf(attempt) === causeLineOf(shown)) ?? shown;
  const until = wasted.find(({ order }) => order > lastShown.order)?.order ?? 0;
  const between = calls.filter(({ order, outcome }) => order > lastShown.order && order < until && outcome === "ok");
  const { edited, areNamed } = editsAddressing(lastShown, between);
  return areNamed ? edited : [];
}

/** What a call is for, in a word or two: tries with the same aim are the ones to compare. */
function actionNameOf(call: Call): string {
  const last = call.command ? partsOf(call).at(-1) : undefined;
  return last ? actionOf(last).name : call.tool;
}

function differenceOf(failed: Call, worked: Call, wasted: Call[]): Difference {
  if (failed.tool !== worked.tool) return { kind: "tool" };
  if (failed.command !== undefined) {
    const difference = commandDifference(failed, worked);
    if (difference.kind !== "command" && difference.kind !== "words") return difference;
    // A loop narrows its command to look closer, and goes back to the first in the end.
    const call = wasted.find((earlier) => /^(?:none|plumbing)$/.test(commandDifference(earlier, worked).kind));
    return call ? { kind: "as-before", call } : difference;
  }
  if (failed.file !== worked.file) return { kind: "file" };
  const [was, is] = [failed, worked].map((call) => call.edits?.map(({ before }) => before).join("\n") ?? "");
  if (was && is && was !== is) {
    if (was.replace(/\s+/g, "") === is.replace(/\s+/g, "")) return { kind: "whitespace" };
    return { kind: is.includes(was) ? "more-context" : "match-text" };
  }
  const names = inputsChanged(failed, worked);
  return names.length ? { kind: "inputs", names } : { kind: "none" };
}

function inputsChanged(failed: Call, worked: Call): string[] {
  return Object.keys({ ...failed.input, ...worked.input }).filter(
    (name) => JSON.stringify(failed.input[name] ?? false) !== JSON.stringify(worked.input[name] ?? false),
  );
}

function commandDifference(failed: Call, worked: Call): Difference {
  if (failed.command === worked.command) {
    const names = inputsChanged(failed, worked).filter((name) => HOW_IT_RUNS.test(name));
    return names.length ? { kind: "inputs", names } : { kind: "none" };
  }
  // In `git log | grep -P …`, an error that opens with `grep:` means that the filter has to be compared too.
  const [blamed] = causeLinesOf(failed)[0]?.split(":") ?? [];
  // The shell stays where a `cd` took it, so the next line can do without.
  const isCd = (part: Segment): boolean => hasRole(part, "cd");
  const hasStayed = !segmentsIn(worked).some(isCd) && folderOf(failed) === folderOf(worked);
  const compared = (call: Call): Segment[] => partsOf(call, blamed).filter((part) => !(hasStayed && isCd(part)));
  const [before, after] = [compared(failed), compared(worked)];
  if ([...shellWordsOf(before)].join() === [...shellWordsOf(after)].join()) return { kind: "plumbing" };
  const isBlamed = ({ program }: Segment): boolean => program === blamed;
  const inBlamed = after.some(isBlamed) ? changedWords(before.filter(isBlamed), after.filter(isBlamed)) : undefined;
  const inShared = changedWords(alsoRunIn(after, before), alsoRunIn(before, after));
  return inBlamed ?? inShared ?? changedWords(before, after) ?? { kind: "command" };
}

function folderOf(call: Call): string | undefined {
  return [...foldersOf(segmentsIn(call), call.cwd ?? "").values()].at(-1);
}

/** Of a line with several commands, those that the other line does not run at all are not compared. */
function alsoRunIn(otherLine: Segment[], parts: Segment[]): Segment[] {
  const names = new Set(otherLine.map((part) => actionOf(part).name));
  const shared = parts.filter((part) => names.has(actionOf(part).name));
  return shared.length ? shared : parts;
}

function changedWords(before: Segment[], after: Segment[]): Difference | undefined {
  const [was, is] = [shellWordsOf(before), shellWordsOf(after)];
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

function shellWordsOf(segments: Segment[]): Set<string> {
  const words = flatMap(segments, ({ text }) => text.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? []);
  return new Set(words.filter((word) => word !== "2>&1"));
}
