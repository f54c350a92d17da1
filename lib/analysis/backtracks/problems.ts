// Follows each failure through the calls after it, to the attempts at the same aim and the one that achieved it.
import type { Call } from "../../session/model.ts";
import { type Aim, hasFailed, type Pursuit } from "./aim.ts";
import type { Intent } from "./intent.ts";
import { shellAim } from "./shell-aim.ts";
import { toolAim } from "./tool-aim.ts";

export interface Problem {
  attempts: [Call, ...Call[]];
  /** Further goes at the aim that did not show how they went. */
  reruns: Call[];
  resolvedBy?: Call;
}

interface OpenProblem extends Problem {
  aims: Aim[];
  /** The count of calls when it was last tried. */
  triedAt: number;
}

/** These bound the work for each call. */
const MAX_OPEN = 24;
const MAX_AIMS = 4;
/** After a rough success, an exact one or a new failure still belongs to the problem for this many calls. */
const SECOND_LOOK = 4;
/** A person's new prompt takes the agent this many calls further from what it was doing. */
const CALLS_PER_PROMPT = 8;

export function problemsIn(calls: Call[], intent: Intent): Problem[] {
  const problems: OpenProblem[] = [];
  let open: OpenProblem[] = [];
  let count = 0;
  for (const call of calls) {
    if (call.kind !== "notes" && call.kind !== "poll") count++;
    let claimed = false;
    open = open.filter((problem) => {
      const last = problem.attempts.at(-1) as Call;
      if (call.cite === last.cite || call.order < last.endOrder) {
        problem.triedAt = count;
        return true;
      }
      const distance = count - problem.triedAt;
      const reach = problem.resolvedBy ? SECOND_LOOK : (problem.aims[0] as Aim).reach;
      const prompts = call.turn - (problem.resolvedBy ?? last).turn;
      const isStale =
        distance + prompts * Math.min(CALLS_PER_PROMPT, reach / 3) > reach ||
        (distance > 3 && problem.attempts.length === 1 && problem.aims[0]?.isCheck && intent.wasDisowned(last));
      if (isStale && (problem.resolvedBy || problem.attempts.length === 1)) return false;
      const pursuit = bestPursuit(problem.aims, call, distance);
      if (!pursuit || (isStale && (pursuit.roughly || pursuit.result !== "achieved"))) return true;
      if (pursuit.result === "achieved") {
        if (!pursuit.roughly || !problem.resolvedBy) [problem.resolvedBy, problem.triedAt] = [call, count];
        return pursuit.roughly;
      }
      if (pursuit.result === "unknown") {
        if (!problem.resolvedBy) problem.reruns.push(call);
        return true;
      }
      if (claimed || (problem.resolvedBy && pursuit.roughly)) return true;
      claimed = true;
      problem.attempts.push(call);
      problem.resolvedBy = undefined;
      problem.triedAt = count;
      const aim = aimOf(call);
      if (aim && !pursuit.aside)
        problem.aims = [problem.aims[0] as Aim, ...problem.aims.slice(1).slice(2 - MAX_AIMS), aim];
      return true;
    });
    const aim = hasFailed(call) && !claimed ? aimOf(call) : undefined;
    if (!aim) continue;
    const problem: OpenProblem = { attempts: [call], reruns: [], aims: [aim], triedAt: count };
    problems.push(problem);
    open = [...open.slice(1 - MAX_OPEN), problem];
  }
  return problems;
}

function aimOf(call: Call): Aim | undefined {
  return call.kind === "shell" ? shellAim(call) : toolAim(call);
}

function bestPursuit(aims: Aim[], call: Call, distance: number): Pursuit | undefined {
  const pursuits = aims.flatMap((aim) => aim.pursuedBy(call, distance) ?? []);
  return pursuits.find(({ roughly }) => !roughly) ?? pursuits[0];
}
