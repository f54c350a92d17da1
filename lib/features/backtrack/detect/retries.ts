// Detects retries and debugging loops: picks the failures for which work was redone, and the calls spent on each.
import { causeLineOf } from "../../../session/causes.ts";
import type { Call } from "../../../session/model.ts";
import { readable } from "../../../shell/signs.ts";
import { groupBy } from "../../../util/collections.ts";
import { lastPathPart } from "./aim.ts";
import { followFailures } from "./attempts.ts";
import { commandLineOf, isMilestone, mayChange } from "./command-line.ts";
import { type Detection, endOf, type ThreadView } from "./detection.ts";
import {
  wasLeftAsFound,
  wasOnlyRead,
  wasPartOfSurvey,
  wasPolling,
  wasRoutineConflict,
  wasStartingPoint,
} from "./intent.ts";
import { mergeRelated } from "./merging.ts";
import { doubtAboutLeaving } from "./proof.ts";

/** Errors of one kind start alike, and go on to name what each was about. */
const CAUSE_PREFIX_LENGTH = 24;

/** In a longer stretch than this, a call has to show that it belongs. */
const SHORT_STRETCH = 12;
/** The calls right after a failure are the agent's answer to it. */
const FIRST_REACTION = 5;
const FILE_NAME = /(?<![\w.-])[\w-][\w.-]{0,80}\.[A-Za-z]\w{0,5}\b/g;

export function detectRetries(view: ThreadView): Detection[] {
  const redone = followFailures(view).flatMap((detection) => redonePartOf(detection, view) ?? []);
  redone.sort((a, b) => a.attempts[0].order - b.attempts[0].order);
  const earlierAttempts = new Set<Call>();
  const detections = mergeRelated(redone, view).map((detection): Detection => {
    const { attempts, resolvedBy } = detection;
    const doubt = resolvedBy ? detection.doubt : doubtAboutLeaving(attempts, view);
    const type = attempts.filter(({ kind }) => kind === "shell").length > 1 ? "debugging_loop" : "failure_retry";
    const calls = callsSpentOn(detection, earlierAttempts, view);
    for (const attempt of attempts) if (attempt.kind === "shell") earlierAttempts.add(attempt);
    return { type, attempts, resolvedBy, doubt, calls, file: attempts[0].file };
  });
  return mergeParallel(detections);
}

/** The detection without a failure that was only its starting point, or nothing when no work was redone. */
function redonePartOf(detection: Detection, view: ThreadView): Detection | undefined {
  const { attempts, resolvedBy, doubt } = detection;
  const next = attempts[1] ?? resolvedBy;
  if (!next || wasPolling(attempts[0], endOf(detection), view)) return undefined;
  if (wasLeftAsFound(detection, view) || wasRoutineConflict(detection, view)) return undefined;
  if ((!resolvedBy || (doubt && doubt !== "asks-less")) && wasOnlyRead(attempts[0], endOf(detection), view))
    return undefined;
  if (doubt === "other-aim" && attempts.length === 1 && wasPartOfSurvey(attempts[0], view)) return undefined;
  const [first, ...rest] = attempts.slice(wasStartingPoint(attempts[0], next, view) ? 1 : 0);
  return first && (rest.length > 0 || resolvedBy) ? { ...detection, attempts: [first, ...rest] } : undefined;
}

/** Calls that were made together and failed for one reason are one mistake. */
function mergeParallel(detections: Detection[]): Detection[] {
  const groups = groupBy(detections, (detection) => {
    const [first] = detection.attempts;
    return detection.type === "failure_retry" ? `${first.cite} ${mistakeOf(first)}` : detection;
  });
  return [...groups.values()].map((group) => (group.length === 1 ? group[0] : mergeGroup(group)));
}

function mistakeOf(call: Call): string {
  const { kind, reason, file } = call;
  if (kind === "edit" && reason !== "not-read") return file ?? "";
  return reason ?? causeLineOf(call).slice(0, CAUSE_PREFIX_LENGTH);
}

function mergeGroup(group: [Detection, ...Detection[]]): Detection {
  const [first] = group;
  const inOrder = (calls: Call[]): Call[] => [...new Set(calls)].sort((a, b) => a.order - b.order);
  const resolvers = group.flatMap(({ resolvedBy }) => resolvedBy ?? []);
  return {
    ...first,
    attempts: [first.attempts[0], ...inOrder(group.flatMap(({ attempts }) => attempts)).slice(1)],
    resolvedBy: resolvers.length === group.length ? inOrder(resolvers).at(-1) : undefined,
    doubt: group.find(({ doubt }) => doubt)?.doubt,
    calls: inOrder(group.flatMap(({ calls }) => calls)),
  };
}

/** Its attempts, the call that resolved it, and those of the calls between them that were made for it. */
function callsSpentOn({ attempts, resolvedBy }: Detection, earlierAttempts: Set<Call>, view: ThreadView): Call[] {
  const anchors = resolvedBy ? [...attempts, resolvedBy] : attempts;
  const files = new Set<string>();
  return anchors.flatMap((attempt, at) => {
    const next = anchors[at + 1];
    if (!next) return [attempt];
    for (const name of fileNamesIn(`${attempt.subject}\n${readable(attempt.output)}`)) files.add(name);
    const stretch = view.between(attempt, next).filter((call) => call.cite !== attempt.cite && call.cite !== next.cite);
    // From there on, the agent is back at the trouble that it had before this one.
    const resumed = stretch.findIndex((call) => earlierAttempts.has(call));
    if (resumed >= 0) stretch.length = resumed;
    const spent = attempt.kind === "shell" ? spentOnCommand(attempt, stretch, files) : spentOnTool(attempt, stretch);
    return [attempt, ...spent];
  });
}

function spentOnCommand(attempt: Call, stretch: Call[], files: Set<string>): Call[] {
  const work = stretch.filter(({ kind }) => kind !== "notes");
  const turnsAway = work.findIndex((call) => call.turn !== attempt.turn || isMilestone(call));
  const unbroken = turnsAway < 0 ? work.length : turnsAway;
  const reaction = turnsAway < 0 && work.length <= SHORT_STRETCH ? work.length : Math.min(unbroken, FIRST_REACTION);
  return work.filter((call, at) => {
    const names = fileNamesIn(call.subject);
    if (at >= reaction) return at < unbroken && names.some((name) => files.has(name));
    if (call.kind === "edit") for (const name of names) files.add(name);
    return !isOtherCheck(call, attempt);
  });
}

/** A failed edit or read is fixed by looking at that file again, or by looking for it. */
function spentOnTool({ file, turn }: Call, stretch: Call[]): Call[] {
  const stem = lastPathPart(file ?? "").replace(/\.\w+$/, "");
  return stretch.filter((call, at) => {
    if (call.turn !== turn || call.kind === "notes" || (file && mayChange(call))) return false;
    if (stem && call.subject.includes(stem)) return true;
    return at < FIRST_REACTION && (file ? call.kind === "search" : call.kind !== "edit");
  });
}

/** Linting while the tests are red would have been done anyway. */
function isOtherCheck(call: Call, attempt: Call): boolean {
  if (call.kind !== "shell" || mayChange(call)) return false;
  const [{ checks }, aimed] = [commandLineOf(call), commandLineOf(attempt).checks];
  return aimed.length > 0 && checks.length > 0 && !checks.some(({ kind }) => aimed.some((aim) => aim.kind === kind));
}

function fileNamesIn(text: string): string[] {
  return text.match(FILE_NAME) ?? [];
}
