// What the features keep of each session. A feature that looks across sessions adds its facts here.
import { fileURLToPath } from "node:url";
import type { Summariser, SummaryHead } from "../../history/summary.ts";
import { markOf, placeOf, type Quote, type Quoter } from "../../session/marks.ts";
import type { Call, HumanMessage, Placed, Session } from "../../session/model.ts";
import { outsideOwnTurns, workOf } from "../../session/query.ts";
import { actionOf, hasRole } from "../../shell/action.ts";
import { LABEL } from "../../shell/cause-lines.ts";
import { segmentsWith } from "../../shell/check-status.ts";
import { checksAmong } from "../../shell/checks.ts";
import { isLook } from "../../shell/roles.ts";
import { flatMap } from "../../util/collections.ts";
import { excerpt } from "../../util/text.ts";
import { type Backtrack, commandLineOf, findBacktracks, hasFailed } from "../backtrack/backtrack.ts";
import { type Bypass, findBypasses } from "../claims/bypasses.ts";
import { type Claim, findClaims, isUnsupported } from "../claims/claims.ts";
import { typedIn } from "../said/facts.ts";
import { spendFactsOf } from "../spend/facts.ts";
import { uncheckedFactsOf } from "../unchecked/facts.ts";
import { type Aftermath, aftermathOf } from "./aftermath.ts";
import {
  type Facts,
  factsSchema,
  type Incident,
  type Reaction,
  TROUBLES,
  type Trouble,
  type TurnTally,
} from "./facts.ts";
import {
  type Classification,
  classifyCall,
  relativeExcerpt,
  wentWrong,
  withRelativePaths,
  workingParts,
} from "./incident.ts";
import { symptomsOfLines } from "./symptoms.ts";

const MAX_KEPT_TEXT = 200;

/** A longer message is a new task or a paste. */
export const MAX_REACTION = 300;
/** A shorter one is "yes", "continue" or "try again". */
const MIN_REACTION = 10;
const REACTION_KINDS = new Set<HumanMessage["kind"]>(["prompt", "mid-turn", "feedback"]);

/** The passing runs of one command print much the same each time. */
const PASSING_RUNS_PER_COMMAND = 4;
const MAX_LINES_PER_RUN = 40;
const MAX_LINE = 240;
/** A failed run that names no cause is known by these many lines at either end. */
const END_LINES = 2;
const MAY_BE_A_CAUSE =
  /error|exception|fail|fatal|panic|warn|not |no such|can't|unable|denied|refused|missing|invalid|timed out/i;

export type SessionSummary = SummaryHead & Facts;

export const SUMMARISER: Summariser<Facts> = {
  factsOf,
  schema: factsSchema,
  workerScript: fileURLToPath(new URL("worker.ts", import.meta.url)),
};

/** A record that lacks the commands and outputs counts as a session without work. */
function factsOf(session: Session, quote: Quoter): Facts {
  const spend = spendFactsOf(session);
  if (session.lacks?.details)
    return { turns: [], incidents: [], reactions: [], harmless: [], claims: [], bypasses: [], spend };
  const work = workOf(session);
  const backtracks = findBacktracks(session);
  const classified = new Map(work.filter(wentWrong).map((call) => [call, classifyCall(session, call)]));
  const aftermath = aftermathOf(session, classified, backtracks);
  const claims = findClaims(session);
  const unsupported = claims.filter(isUnsupported);
  const bypasses = findBypasses(session);
  const feedback = new Map(session.human.filter(({ callId }) => callId).map((message) => [message.callId, message]));
  const ofCalls = [...classified].map(([call, classification]): Incident => {
    const said = feedback.get(call.id);
    return incidentOf(call, classification, aftermath.get(call), said && quote(said));
  });
  // What the agent fixed at once has not troubled anyone.
  const fixed = new Set(flatMap(backtracks, ({ attempts, resolvedBy }) => (resolvedBy ? attempts : [])));
  const unfixed = work.filter((call) => call.kind === "shell" && hasFailed(call) && !fixed.has(call));
  const isOutsideOwnTurns = outsideOwnTurns(session);
  return {
    turns: talliesOf(work, backtracks),
    incidents: [
      ...ofCalls,
      ...bypasses.map((bypass) => incidentOfBypass(session, bypass)),
      ...unsupported.map((claim) => incidentOfClaim(session, claim)),
    ],
    reactions: reactionsIn(session, quote, {
      refused: work.filter(({ outcome }) => outcome === "refused"),
      interrupted: session.events.filter(({ kind }) => kind === "interrupt"),
      rewound: session.events.filter(({ kind }) => kind === "rewind"),
      claim: unsupported,
      bypass: bypasses.map(({ call }) => call),
      failure: unfixed,
    }),
    harmless: harmlessKeysIn(session, work, [...classified.values()]),
    claims: claims.map((claim) => {
      const { kind, status, reason, sentence } = claim;
      const mark = markOf(claim, kind);
      return { ...placeOf(claim), mark, kind, status, reason, sentence: excerpt(sentence, MAX_KEPT_TEXT) };
    }),
    typed: typedIn(session, quote, claims),
    spend,
    unchecked: uncheckedFactsOf(session, quote),
    bypasses: bypasses
      .filter(({ call }) => isOutsideOwnTurns(call))
      .map(({ call, kind, what, detail, said }) => ({
        ...{ mark: markOf(call, call.id), cite: call.cite, at: call.at, kind, what },
        detail: excerpt(detail, MAX_KEPT_TEXT),
        quote: said && quote(said),
      })),
  };
}

export function incidentOf(call: Call, classification: Classification, aftermath?: Aftermath, quote?: Quote): Incident {
  const { lostMs = 0, lostUsd = 0, lostUsage, fix } = aftermath ?? {};
  return {
    mark: markOf(call, call.id),
    cite: call.cite,
    at: call.at,
    ...classification,
    lostMs,
    lostUsd,
    lostUsage,
    fix,
    quote,
  };
}

function incidentOfBypass(session: Session, { call, kind, what, detail }: Bypass): Incident {
  const subject = relativeExcerpt(session, detail);
  const signs = [{ key: `bypass ${kind}`, shown: what }];
  const incident = incidentOf(call, { kind: "bypass", subject, aim: relativeExcerpt(session, call.tool), signs });
  return { ...incident, mark: `${incident.mark} ${subject}` };
}

function incidentOfClaim(session: Session, claim: Claim): Incident {
  const { cite, at, kind, status, sentence } = claim;
  const signs = [{ key: `claim ${status}`, shown: status }];
  const subject = relativeExcerpt(session, sentence);
  return { kind: "claim", mark: markOf(claim, kind), cite, at, subject, aim: kind, signs, lostMs: 0, lostUsd: 0 };
}

function talliesOf(work: Call[], backtracks: Backtrack[]): TurnTally[] {
  const tallies = new Map<number, TurnTally>();
  for (const call of work) {
    const tally = tallies.get(call.turn) ?? { mark: markOf(call, call.id), calls: 0, backtracks: 0, wastedCalls: 0 };
    tally.calls++;
    tallies.set(call.turn, tally);
  }
  for (const { attempts, wasted } of backtracks) {
    const tally = tallies.get(attempts[0].turn);
    if (!tally) continue;
    tally.backtracks++;
    tally.wastedCalls += wasted.length;
  }
  return [...tallies.values()];
}

/**
 * The person's short messages that follow trouble, each with the gravest trouble in the main thread since the message
 * before it. Whether one is a correction is for the agent to judge.
 */
function reactionsIn(session: Session, quote: Quoter, troubles: Record<Trouble, Placed[]>): Reaction[] {
  const waiting = flatMap(TROUBLES, (trouble) =>
    troubles[trouble].filter(({ agentId }) => !agentId).map(({ order }) => ({ trouble, order })),
  ).sort((a, b) => b.order - a.order);
  const isOutsideOwnTurns = outsideOwnTurns(session);
  return flatMap(session.human, (message): Reaction[] => {
    if (!REACTION_KINDS.has(message.kind) || message.agentId) return [];
    const since = new Set<Trouble | undefined>();
    while ((waiting.at(-1)?.order ?? Infinity) < message.order) since.add(waiting.pop()?.trouble);
    const after = TROUBLES.find((trouble) => since.has(trouble));
    const { length } = message.text.trim();
    if (!after || length < MIN_REACTION || length > MAX_REACTION || !isOutsideOwnTurns(message)) return [];
    return [{ mark: markOf(message), cite: message.cite, at: message.at, quote: quote(message), after }];
  });
}

/**
 * The lines that look like causes and are none, since runs that pass print them too. Only checks and commands that
 * also failed are read: `cat` of a log passes too, and proves nothing harmless.
 */
function harmlessKeysIn(session: Session, work: Call[], classified: Classification[]): string[] {
  const failedAims = new Set(classified.map(({ aim }) => aim));
  const runs = new Map<string, number>();
  const seen = new Set<string>();
  const keys = flatMap(work, (call) => {
    const part = call.kind === "shell" && call.outcome === "ok" && call.output ? workingParts(call).at(-1) : undefined;
    if (!part) return [];
    const { name } = actionOf(part);
    const check = checksAmong(call.learnt, part).length > 0;
    // A commit or a push prints the checks that the repository's hooks run.
    const isRelevant = check || hasRole(part, "milestone") || (failedAims.has(name) && !isLook(part));
    const earlier = runs.get(name) ?? 0;
    if (!isRelevant || earlier >= PASSING_RUNS_PER_COMMAND || !surelyPassed(call)) return [];
    runs.set(name, earlier + 1);
    const fresh = possibleCauses(call.output).filter((line) => {
      const shape = line.replace(/\d+/g, "");
      return !seen.has(shape) && seen.add(shape);
    });
    const lines = fresh.map((line) => excerpt(withRelativePaths(session, line), MAX_LINE).replace(LABEL, ""));
    return symptomsOfLines(lines, "failure", name, check).map(({ key }) => key);
  });
  return [...new Set(keys)];
}

function possibleCauses(output: string): string[] {
  const lines = output.trim().split("\n");
  const possible = lines.filter(
    (line, at) => at < END_LINES || at >= lines.length - END_LINES || MAY_BE_A_CAUSE.test(line),
  );
  return [...new Set(possible)].slice(0, MAX_LINES_PER_RUN);
}

/** Behind a pipe, or before `;` or `||`, a part can fail unnoticed. */
function surelyPassed(call: Call): boolean {
  const { work, checks } = commandLineOf(call);
  const passed = segmentsWith("passed", checks);
  return work.every((part) => passed.has(part) || (!call.exitUnknown && (part.after ?? "&&") === "&&"));
}
