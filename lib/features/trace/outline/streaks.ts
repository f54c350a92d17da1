import type { Call, Session, Thread } from "../../../session/model.ts";
import { threadsOf } from "../../../session/query.ts";
import { causeLines } from "../../../shell/cause.ts";
import type { Backtrack } from "../../backtrack/detect/backtrack.ts";

/** Two or more steps of one thread that failed on one problem. */
export interface Streak {
  failures: [Call, ...Call[]];
  /** Absent when the agent tried different things and hit the same error. */
  backtrack?: Backtrack;
}

/** A look or a fix may lie between two failures of a streak. */
const MAX_STEPS_APART = 3;

export function wentWrong({ outcome, own }: Call): boolean {
  return !own && (outcome === "failed" || outcome === "blocked");
}

/** One problem is one aim, as in a backtrack, or else one cause. */
export function streaksOf(session: Session, backtracks: Backtrack[]): Streak[] {
  const byAim = backtracks.map((backtrack) => ({ backtrack, failures: backtrack.attempts.filter(wentWrong) }));
  const aimed = byAim.filter(isStreak);
  const taken = new Set(aimed.flatMap(({ failures }) => failures));
  const byCause = threadsOf(session).flatMap((thread) => runsOfOneCause(thread, taken));
  const streaks: Streak[] = [...aimed, ...byCause.map((failures) => ({ failures })).filter(isStreak)];
  return streaks.sort((a, b) => a.failures[0].at - b.failures[0].at);
}

function isStreak<Run extends { failures: Call[] }>(run: Run): run is Run & Streak {
  return run.failures.some(({ cite }) => cite !== run.failures[0]?.cite);
}

function runsOfOneCause({ steps }: Thread, taken: Set<Call>): Call[][] {
  const runs: Call[][] = [];
  const latest = new Map<string, { run: Call[]; index: number; turn: number }>();
  for (const [index, { calls, turn }] of steps.entries()) {
    for (const call of calls) {
      const cause = wentWrong(call) && !taken.has(call) && causeLines(call.output, 2).join("\n");
      if (!cause) continue;
      const earlier = latest.get(cause);
      const run = earlier?.turn === turn && index - earlier.index <= MAX_STEPS_APART ? earlier.run : [];
      if (run.push(call) === 1) runs.push(run);
      latest.set(cause, { run, index, turn });
    }
  }
  return runs;
}
