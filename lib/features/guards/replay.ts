// What a guard would have done in the sessions on record.

import { matchesSegment } from "../../match/command.ts";
import { isTheCheck } from "../../match/match.ts";
import type { Matcher, UnverifiedMatcher } from "../../match/schema.ts";
import type { Cited } from "../../session/citation.ts";
import type { Call, Outcome, Placed, Session } from "../../session/model.ts";
import { relativePath } from "../../session/query.ts";
import { causeLines } from "../../shell/cause.ts";
import { workIn } from "../../shell/roles.ts";
import { type Segment, segmentsIn } from "../../shell/segments.ts";
import { excerpt } from "../../util/text.ts";

import { canJudge, type Fire, firesIn, type PastSession, type Recording } from "./recording.ts";

/** How the call ended that a guard fired on. `other` is a stop, or a call that never finished. */
export const FIRE_GROUPS = ["failed", "ok", "other"] as const;
const EXAMPLES_PER_GROUP = 6;
const MAX_EXAMPLE = 200;

type FireGroup = (typeof FIRE_GROUPS)[number];

export interface Example {
  group: FireGroup;
  session: string;
  cite: string;
  /** The part of the command that matched, or the file. Absent for a stop. */
  subject?: string;
  /** The line did other work too, so its outcome need not be this part's. */
  inLongerLine?: boolean;
  outcome?: Outcome;
  cause?: string;
}

export interface Replay {
  fires: Record<FireGroup, number>;
  /** Those that were replayed, and those in which it fired. */
  sessions: number;
  sessionsFired: number;
  /** Left out of `sessions`, since their record cannot show whether it would have fired. */
  unjudged: number;
  /** Of a missing check: the fires after which that check failed when it was next run. */
  borneOut: number;
  /** Of a missing check: the other fires that are on what the finding cites as a fault. */
  cited: number;
  /** The latest few of each group, one to a session. */
  examples: Example[];
}

interface Replayer {
  add(past: PastSession): void;
  result(): Replay;
}

export function totalFires({ fires }: Replay): number {
  return fires.failed + fires.ok + fires.other;
}

/** Replays a guard over the sessions that it is given, oldest first. */
export function replayerOf(guard: Matcher, evidence: { session: Session; cited: Cited }[] = []): Replayer {
  const fires = { failed: 0, ok: 0, other: 0 };
  const counts = { fires, sessions: 0, sessionsFired: 0, unjudged: 0, borneOut: 0, cited: 0 };
  let latest: { group: FireGroup; fire: Fire; session: Session }[] = [];
  function add(past: PastSession): void {
    const fired = firesIn(guard, past).filter(({ place }) => past.isNew(place));
    if (fired.length === 0 && !canJudge(guard, past)) counts.unjudged++;
    else if (past.holdsWork || fired.length) counts.sessions++;
    if (guard.on === "unverified") {
      const runs = fired.length ? checkRunsIn(guard, past) : [];
      const incidents = evidence
        .filter(({ session }) => session.id === past.session.id)
        .map(({ session, cited }) => incidentTest(guard, session, cited));
      for (const { at, place } of fired) {
        if (runs.find((run) => run.at > at)?.outcome === "failed") counts.borneOut++;
        else if (incidents.some((isCited) => isCited(place))) counts.cited++;
      }
    }
    if (fired.length) counts.sessionsFired++;
    for (const group of FIRE_GROUPS) {
      const ofGroup = fired.filter((fire) => groupOf(fire) === group);
      fires[group] += ofGroup.length;
      if (ofGroup[0]) latest.push({ group, fire: ofGroup[0], session: past.session });
      const dropped = latest.filter((one) => one.group === group).at(-1 - EXAMPLES_PER_GROUP);
      latest = latest.filter((one) => one !== dropped);
    }
  }
  const examples = (): Example[] => latest.map(({ group, fire, session }) => exampleOf(guard, group, fire, session));
  return { add, result: () => ({ ...counts, examples: examples() }) };
}

/** Whether a guard fires on what a piece of evidence cites. */
export function firesOnIncident(guard: Matcher, recording: Recording, cited: Cited): boolean {
  const isCited = incidentTest(guard, recording.session, cited);
  return firesIn(guard, recording).some(({ place }) => isCited(place));
}

/**
 * A person's words are about what went before them, and a missing check is a fault of a whole turn, so those take in
 * more than the cited steps.
 */
function incidentTest(guard: Matcher, session: Session, { prompts, steps }: Cited): (place: Placed) => boolean {
  const cites = new Set(steps.map(({ cite }) => cite));
  const remarks = session.human.filter(({ cite }) => cites.has(cite));
  return ({ cite, turn, at }) =>
    cites.has(cite) ||
    cites.has(cite.split("/")[0] ?? "") ||
    prompts.some((prompt) => turn === prompt.turn || turn === turnWithWorkBefore(prompt, session)) ||
    remarks.some((remark) => turn === remark.turn && at <= remark.at) ||
    (guard.on === "unverified" && steps.some((step) => step.turn === turn));
}

/** The calls that ran one of the matcher's checks to an end, in order of time. */
export function checkRunsIn(matcher: UnverifiedMatcher, { moments }: Recording): Call[] {
  return moments.flatMap(({ occasion, call }) =>
    call && occasion.moment === "after" && segmentsIn(call).some((part) => isTheCheck(matcher, part, call)) ? call : [],
  );
}

function groupOf({ call }: Fire): FireGroup {
  if (call?.outcome === "failed") return "failed";
  return call?.outcome === "ok" || call?.outcome === "probe" ? "ok" : "other";
}

function exampleOf(guard: Matcher, group: FireGroup, { place, call }: Fire, session: Session): Example {
  const part = call && matchedPart(guard, call);
  return {
    group,
    session: session.id,
    cite: place.cite,
    subject: call && excerpt(part?.text ?? relativePath(session, call.subject), MAX_EXAMPLE),
    inLongerLine: part && workIn(segmentsIn(call)).length > 1,
    outcome: call?.outcome,
    cause: call?.outcome === "failed" ? causeLines(call.output, 1)[0] : undefined,
  };
}

export function matchedPart(guard: Matcher, call: Call): Segment | undefined {
  const pattern = guard.on === "command" ? guard : guard.on === "unverified" ? guard.before : undefined;
  return typeof pattern === "object" ? segmentsIn(call).find((part) => matchesSegment(pattern, part)) : undefined;
}

function turnWithWorkBefore(prompt: Placed, { turns }: Session): number | undefined {
  return turns.findLast(({ turn, steps }) => turn < prompt.turn && steps.some(({ calls }) => calls.length))?.turn;
}
