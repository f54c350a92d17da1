// The sentence that says how a backtrack ended and, where a result shows it, what worked.
import { code } from "../../output/markdown.ts";
import { pathCode } from "../../output/session-frame.ts";
import { showsRed } from "../../session/causes.ts";
import type { Call, Session } from "../../session/model.ts";
import { filesEdited, workOf } from "../../session/query.ts";
import { firstFew } from "../../util/format.ts";
import { isTestFile } from "../claims/changes.ts";
import { unseenWorkIn } from "../claims/unseen-checks.ts";
import { failedAssertion } from "./addressed.ts";
import type { Backtrack } from "./backtrack.ts";
import { callText, toolName } from "./describe.ts";
import { commandLineOf, mayChange } from "./detect/command-line.ts";
import { type Remedy, runsCheck } from "./diagnosis.ts";
import type { BacktrackReport } from "./report.ts";

const UPDATES_SNAPSHOTS = /^(?:-u|--?update(?:-?snapshots?)?|--snapshot-update|UPDATE_\w+=.+|INSTA_UPDATE=always)$/i;

/** "What worked" heads only what did. */
export function endingLabel({ remedy }: Backtrack, worked = "What worked"): string {
  return remedy ? worked : "How it ended";
}

export function endingText({ session, loose }: BacktrackReport, backtrack: Backtrack): string {
  const { remedy, resolvedBy, sidestep, ending, last, type } = backtrack;
  if (remedy) return `${remedyText(session, remedy)}.${caveatText(session, backtrack, remedy)}`;
  if (sidestep) return `It was got around and not fixed: ${sidestep.what} at ${sidestep.call.cite}.`;
  if (type === "iteration_struggle") return `The last of these edits was at ${last.cite}.`;
  if (session.reported) {
    return resolvedBy
      ? `The try at ${resolvedBy.cite} did not fail; ${session.reported.by} records nothing further.`
      : "Not recorded.";
  }
  if (loose) return "Not known: the classic rules do not check how it ended.";
  if (backtrack.doubt === "asks-less") {
    return `Only a run that asked for less passed, at ${last.cite}.`;
  }
  return ending === "open"
    ? "Nothing in this session: no later try achieved it."
    : `The record does not show whether it was fixed. It was last seen at ${last.cite}.`;
}

/** Whether a red check passed as it was, with nothing done by anyone in between as far as the record shows. */
export function passedUnchanged(session: Session, { call, failed, difference, edited, ran }: Remedy): boolean {
  const isRerun = difference.kind === "none" || difference.kind === "plumbing";
  if (!isRerun || edited.length + ran.length > 0 || call.turn !== failed.turn) return false;
  if (!showsRed(failed) || !runsCheck(failed) || commandLineOf(call).work.length > 1) return false;
  const isBetween = (at: number): boolean => at > failed.at && at < call.at;
  const isChange = (other: Call): boolean => other.outcome === "ok" && other.kind !== "agent" && mayChange(other);
  return !unseenWorkIn(session).some(isBetween) && !workOf(session).some((one) => isBetween(one.at) && isChange(one));
}

/** What the reader has to know before taking the green run for a fix of the code. */
function caveatText(session: Session, { calls }: Backtrack, remedy: Remedy): string {
  const { call, failed, edited, ran } = remedy;
  if (passedUnchanged(session, remedy)) return " No change is on record in between.";
  if (!failedAssertion(failed)) return "";
  if ([...ran, ...calls.filter(({ order }) => order > failed.order), call].some(rewritesSnapshots)) {
    return " The snapshots were rewritten to match.";
  }
  const changedOnlyTests = edited.length > 0 && ran.length === 0 && filesEdited(calls).every(isTestFile);
  return changedOnlyTests ? " Only tests were changed, not the code that they test." : "";
}

function rewritesSnapshots(call: Call): boolean {
  if (call.kind !== "shell") return false;
  return commandLineOf(call).checks.some(
    ({ kind, segment }) =>
      kind === "tests" && [...segment.env, ...segment.args].some((word) => UPDATES_SNAPSHOTS.test(word)),
  );
}

function differenceText({ difference, failed }: Remedy): string {
  const words = (list: string[]): string => code(list.join(" "), 100);
  switch (difference.kind) {
    case "none":
      return `the same as at ${failed.cite}`;
    case "plumbing":
      return `as at ${failed.cite}, except for its output handling`;
    case "as-before":
      return `as at ${difference.call.cite}`;
    case "tool":
      return `in place of ${toolName(failed)}`;
    case "file":
      return "another path";
    case "whitespace":
      return "the text to replace differs only in whitespace";
    case "more-context":
      return "more context around the text to replace";
    case "match-text":
      return "other text to replace";
    case "command":
      return "another command";
    case "inputs":
      return `differs in ${firstFew(difference.names.map((name) => code(name, 30)))}`;
    case "words":
      if (!difference.added.length) return `without ${words(difference.dropped)}`;
      if (!difference.dropped.length) return `with ${words(difference.added)} added`;
      return `${words(difference.added)} in place of ${words(difference.dropped)}`;
  }
}

function remedyText(session: Session, remedy: Remedy): string {
  const { call, edited, read, ran } = remedy;
  const latest = ran.slice(-2).map((run) => callText(session, run, 60));
  const paths = (files: string[]): string =>
    firstFew(files.map((file) => (file === call.file ? "it" : pathCode(session, file))));
  const between = [
    call.kind !== "shell" && read.length > 0 && `reading ${paths(read)}`,
    edited.length > 0 && `editing ${paths(edited)}`,
    ran.length > 0 &&
      `running ${ran.length > latest.length ? `${ran.length} commands, last ` : ""}${latest.join(", ")}`,
  ].filter(Boolean);
  const after = between.length ? `, after ${between.join(" and ")}` : "";
  return `${callText(session, call)} at ${call.cite} (${differenceText(remedy)})${after}`;
}
