// How a backtrack ended, as far as the results of its calls show.
import type { Call } from "../../session/model.ts";
import { actionOf } from "../../shell/action.ts";
import { argumentsOf, synonymsOf } from "../../shell/arguments.ts";
import { type Segment, segmentsIn } from "../../shell/segments.ts";
import { flatMap } from "../../util/collections.ts";
import type { Bypass } from "../claims/bypasses.ts";
import type { Detection } from "./detect/detection.ts";
import { isRed } from "./detect/intent.ts";

/** `sidestepped` is green only because the check was got around or forced, or the work was thrown away. */
export const ENDINGS = ["fixed", "sidestepped", "open", "unclear"] as const;
export type Ending = (typeof ENDINGS)[number];

export interface Sidestep {
  call: Call;
  /** In fixed words that hold no transcript text, as "git hooks were skipped". */
  what: string;
  /** The part of the command line that did it, raw. */
  part?: string;
}

export interface End {
  ending: Ending;
  /** The call whose own result shows the aim achieved. Only one that was `fixed` has it. */
  resolvedBy?: Call;
  sidestep?: Sidestep;
}

const FORCES = /^--force(?:-with-lease)?$/;
const DISCARDS =
  /^git (?:-C \S+ )?(?:reset .*--hard|revert |restore (?!--staged)|checkout (?:\S+ )?(?:-- |\.$)|stash(?: push.*| -u)?$)/;
const TAKES_BACK = /^git stash (?:pop|apply)$/;
const DURATION = / [([]?\d[\d.]* ?m?s[)\]]?$/;
const SKIP_MARK =
  /^\s*(?:--- SKIP:|\(skip\)|○ skipped|↓)\s+(.{3,200})$|^(?:test )?(\S{3,200}) (?:SKIPPED|\.\.\. ignored)/gm;

/** `bypasses` are the session's. */
export function endingOf(detection: Detection, bypasses: Bypass[]): End {
  const { type, resolvedBy: last, doubt } = detection;
  const sidestep = type === "iteration_struggle" ? undefined : sidestepIn(detection, bypasses);
  if (sidestep) return { ending: "sidestepped", resolvedBy: undefined, sidestep };
  if (last && !doubt) return { ending: "fixed", resolvedBy: last };
  return { ending: doubt && doubt !== "still-fails" ? "unclear" : "open", resolvedBy: undefined };
}

function sidestepIn(detection: Detection, bypasses: Bypass[]): Sidestep | undefined {
  const { attempts, calls, resolvedBy: last, doubt } = detection;
  const failed = attempts.findLast((attempt) => attempt !== last);
  if (failed?.kind === "edit" && failed.outcome === "blocked" && last?.kind === "shell" && !doubt) {
    return { call: last, what: "a blocked edit was made through the shell" };
  }
  if (failed?.kind !== "shell") return undefined;
  const bypass = bypasses.findLast((one) => ends(one, detection, failed));
  if (bypass) return { call: bypass.call, what: bypass.what };
  if (!last || doubt === "still-fails") return undefined;
  const forced = forcedPartOf(last, failed);
  if (forced) return { call: last, what: "the command was forced", part: forced.text };
  if (skipsWhatFailed(failed, last)) return { call: last, what: "the failing test was skipped" };
  const discard = isRed(failed) ? discardAmong(calls.filter(({ order }) => order > failed.order)) : undefined;
  return discard && { call: discard, what: "the work was thrown away" };
}

function ends({ call, failed, green }: Bypass, { attempts, resolvedBy, doubt }: Detection, latest: Call): boolean {
  if (call === resolvedBy) return true;
  if (!green || call.order < attempts[0].order) return false;
  if (!(green === resolvedBy || attempts.some((attempt) => attempt === failed))) return false;
  const isProven = resolvedBy !== undefined && !doubt;
  // A weakened run on the way leaves nothing behind, as an edit does.
  if (call === green) return !isProven && call.order > latest.order;
  return isProven ? call.order < resolvedBy.order : green.order > latest.order;
}

function forcedPartOf(last: Call, failed: Call): Segment | undefined {
  const refused = segmentsIn(failed).filter((segment) => !forces(segment));
  const repeats = (segment: Segment, earlier: Segment): boolean => {
    const [{ name, operands }, was] = [actionOf(segment), actionOf(earlier)];
    const namesNothing = operands.length === 0 || was.operands.length === 0;
    return name === was.name && (namesNothing || operands.some((operand) => was.operands.includes(operand)));
  };
  return segmentsIn(last).find((segment) => forces(segment) && refused.some((earlier) => repeats(segment, earlier)));
}

function forces(segment: Segment): boolean {
  const { row, options, name } = argumentsOf(segment);
  // `rm -f` only keeps quiet about a file that is not there.
  if (name.length === 1) return options.some((option) => FORCES.test(option.name));
  const spellings = flatMap(options, (option) => synonymsOf(row, option.name));
  return spellings.some((option) => FORCES.test(option) || (option === "-D" && name.join(" ") === "git branch"));
}

/** Whether the run marks a test as skipped that the failed run had named without that mark. */
function skipsWhatFailed(failed: Call, last: Call): boolean {
  if (!isRed(failed)) return false;
  const skippedIn = ({ output }: Call): string[] =>
    [...output.matchAll(SKIP_MARK)].map(([, after, before]) => (after ?? before ?? "").replace(DURATION, "").trim());
  const skippedBefore = new Set(skippedIn(failed));
  return skippedIn(last).some((name) => name && !skippedBefore.has(name) && failed.output.includes(name));
}

/** The call that put the files back as they had been, unless they were then written anew or taken back. */
function discardAmong(calls: Call[]): Call | undefined {
  let discard: Call | undefined;
  for (const call of calls) {
    if (call.outcome !== "ok") continue;
    if (call.kind === "edit") discard = undefined;
    for (const segment of segmentsIn(call)) {
      if (DISCARDS.test(segment.text)) discard = call;
      else if (TAKES_BACK.test(actionOf(segment).name) && call !== calls.at(-1)) discard = undefined;
    }
  }
  return discard;
}
