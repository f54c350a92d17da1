// What one session shows of the thing that a lesson watches for: whether it had the chance to fail, and where it did.
import { isCutFailure } from "../../../history/calls.ts";
import { hasConditions, runsCommand } from "../../../match/command.ts";
import { checkedEditsIn, matchesResult } from "../../../match/match.ts";
import { editsIn, editsPath } from "../../../match/paths.ts";
import type { CommandPattern } from "../../../match/schema.ts";
import { signersOf, stoppedBy } from "../../../session/guard-signature.ts";
import type { Call, Placed } from "../../../session/model.ts";
import { workOf } from "../../../session/query.ts";
import { alternativesTo } from "../../../shell/programs.ts";
import { listOf } from "../../../util/collections.ts";
import { memoize } from "../../../util/memoize.ts";
import { type Claim, isUnsupported } from "../../claims/claims.ts";
import {
  canJudge,
  type Fire,
  firesIn,
  needsTranscript,
  type PastSession,
  type Recording,
} from "../../guards/recording.ts";
import type { Guard } from "../../guards/schema.ts";
import type { Baseline, RecordWatch, Watch } from "./watch.ts";

interface Watcher {
  /** The lesson's id, once it has one. */
  id?: string;
  watch?: Watch;
  guard?: Guard;
}

type WatchedClaim = Placed & Pick<Claim, "kind" | "status">;

interface Observation {
  hadChance: boolean;
  /** Where it happened. */
  failures: Placed[];
  /** Attempts that a guard stopped, which are no failures. */
  stopped: Placed[];
}

export function needsOnlyCommands(matcher?: Watch | Guard): boolean {
  const chances = matcher && "chance" in matcher ? listOf(matcher.chance) : [];
  return (
    !matcher || matcher.on === "theme" || (matcher.on === "command" && chances.every((chance) => "program" in chance))
  );
}

/** Whether it takes more of a session than is kept for good. */
export function needsMoreThanIsKept(watch?: Watch): boolean {
  if (watch?.on === "command" || watch?.on === "edit") return needsTranscript(watch);
  return watch?.on === "output" || watch?.on === "failure" || watch?.on === "unverified";
}

/** Whether a session in which the watch matched nothing shows that nothing happened. A deleted one may not. */
export function canShowKept(watch: Watch | undefined, past: PastSession): boolean {
  const { session, deleted } = past;
  if (watch?.on === "command" || watch?.on === "edit") return canJudge(watch, past);
  if (!deleted) return true;
  if (watch?.on !== "failure" || !watch.contains) return watch?.on !== "output";
  return !workOf(session).some((call) => isCutFailure(call) && (!watch.command || runsCommand(watch.command, call)));
}

export function observe(watcher: Watcher, past: PastSession): Observation {
  // A theme is counted from what was sorted. Only its guard shows here.
  const watch = watcher.watch?.on === "theme" ? undefined : watcher.watch;
  const isNew = ({ place }: Fire): boolean => past.isNew(place);
  const matches = watch ? matchesOf(watch, past).filter(isNew) : [];
  const attempts = [
    ...stoppedByItsGuard(watcher, past).filter(past.isNew),
    ...matches.flatMap(({ call }) => (call && stoppedBy(call).length ? call : [])),
  ];
  // One call may come both from the kept calls and from the transcript.
  const stopped = new Map(attempts.map((place) => [place.order, place]));
  const failures = matches.map(({ place }) => place).filter(({ order }) => !stopped.has(order));
  return {
    hadChance: failures.length + stopped.size > 0 || (!!watch && hadChance(watch, past)),
    failures,
    stopped: [...stopped.values()],
  };
}

export function noSessions(): Baseline {
  return { sessions: 0, chances: 0, failed: 0 };
}

export function addSession(counts: Baseline, { hadChance, failures }: Observation, past: PastSession): void {
  if (past.holdsWork || hadChance) counts.sessions++;
  if (hadChance) counts.chances++;
  if (failures.length) counts.failed++;
}

export function matchesOf(watch: RecordWatch, past: Recording & { claims: WatchedClaim[] }): Fire[] {
  if (watch.on === "claim") {
    const isWatched = (claim: WatchedClaim): boolean =>
      watch.status ? listOf<string>(watch.status).includes(claim.status) : isUnsupported(claim);
    return claimsOf(watch, past.claims)
      .filter(isWatched)
      .map((place) => ({ place }));
  }
  if (watch.on !== "failure") return firesIn(watch, past);
  // A missing file's error need not name it.
  const isWatched = (call: Call): boolean =>
    matchesResult(watch, { ...call, output: `${call.subject}\n${call.output}` });
  const failed = workOf(past.session).filter((call) => call.outcome === "failed" && isWatched(call));
  return failed.map((call) => ({ place: call, call }));
}

export function hadChance(watch: RecordWatch, { session, claims, checkouts, isNew }: PastSession): boolean {
  if (watch.on === "claim" && !watch.chance) {
    return claimsOf(watch, claims).some((claim) => claim.status !== "unknown" && isNew(claim));
  }
  const calls = workOf(session).filter(isNew);
  const gate = watch.on === "unverified" && !watch.chance ? watch.before : "stop";
  const reachedGate = gate === "stop" || calls.some((call) => runsCommand(gate, call));
  return reachedGate && calls.some((call) => givesChance(watch, call, checkouts));
}

function claimsOf({ check }: Watch & { on: "claim" }, claims: WatchedClaim[]): WatchedClaim[] {
  return claims.filter(({ kind }) => !check || kind === check);
}

function stoppedByItsGuard({ id, guard }: Watcher, past: PastSession): Placed[] {
  if (id === undefined || !guard) return [];
  const denied = workOf(past.session).filter((call) => stoppedBy(call).includes(id));
  const sentBack = past.session.events.filter(
    ({ kind, text }) => kind === "hook-feedback" && signersOf(text).includes(id),
  );
  // The record of a no to a guard's question does not say who asked.
  const asked = guard.action === "ask" ? firesIn(guard, past) : [];
  const declined = asked.flatMap(({ call }) =>
    call?.outcome === "refused" || call?.outcome === "blocked" ? call : [],
  );
  return [...denied, ...sentBack, ...declined];
}

/** Whether a call gave its session the chance to fail. A session that never touched the subject proves nothing. */
function givesChance(watch: RecordWatch, call: Call, checkouts: string[]): boolean {
  if (watch.chance) {
    return listOf(watch.chance).some((chance) =>
      "program" in chance ? runsCommand(chance, call) : editsPath(chance, call, checkouts),
    );
  }
  switch (watch.on) {
    case "command":
      if (watch.branch) return runsCommand(watch, call);
      // With nothing but a name to go by, any command might have been this one.
      return isLoneProgram(watch) ? call.kind === "shell" : runsCommand(widened(watch), call);
    case "edit":
      // Where every edit of its paths is a breach, keeping to the rule is editing elsewhere.
      return needsTranscript(watch) ? editsPath(watch, call, checkouts) : editsIn(call, checkouts).length > 0;
    case "output":
      return watch.command ? runsCommand(widened(watch.command), call) : call.kind === "shell";
    case "failure":
      return !watch.command || runsCommand(widened(watch.command), call);
    case "unverified":
      return checkedEditsIn(watch, call, checkouts).length > 0;
    case "claim":
      return false;
  }
}

/** The pattern widened to take in the right way of doing what it does wrongly, as far as that can be told. */
const widened = memoize((pattern: CommandPattern): CommandPattern => {
  const { program, args = [] } = pattern;
  if (hasConditions(pattern)) return { program, args, exact: false };
  // The first argument may be what a wrapper runs: `sudo make` is avoided by `make`.
  return { program: [...listOf(program), ...alternativesOf(pattern), ...args.slice(0, 1)], exact: false };
});

function isLoneProgram(pattern: CommandPattern): boolean {
  return !pattern.args?.length && !hasConditions(pattern) && alternativesOf(pattern).length === 0;
}

function alternativesOf({ program }: CommandPattern): string[] {
  return listOf(program).flatMap(alternativesTo);
}
