// A session turn by turn, with what the analyses found in it: error streaks, cost spikes and gaps in the evidence.

import { causeLinesOf } from "../../session/causes.ts";
import { type Commit, commitsIn } from "../../session/commits.ts";
import { type Spend, spendOf, spendOfSession, spendOfSteps } from "../../session/cost.ts";
import type { Agent, Call, Session, Step, Thread, Turn } from "../../session/model.ts";
import { type Note, type Places, placesOf } from "../../session/places.ts";
import { failedOrBlocked, filesEdited, filesModified, threadsOf, workOf } from "../../session/query.ts";
import { type Rebuild, rebuildsIn } from "../../session/rebuilds.ts";

import { activeTime } from "../../session/time.ts";
import { count } from "../../util/format.ts";
import type { Backtrack } from "../backtrack/backtrack.ts";
import { findBacktracks } from "../backtrack/backtrack.ts";
import { type Bypass, findBypasses } from "../claims/bypasses.ts";
import { type Claim, findClaims, isUnsupported } from "../claims/claims.ts";
import { findLooseEnds, type LooseEnd } from "../claims/unchecked.ts";

/** A denial is `refused` by a person or `blocked` by a rule, hook or mode. afteraction's own calls are not counted. */
export interface Tally {
  calls: number;
  failed: number;
  refused: number;
  blocked: number;
  interrupts: number;
}

export interface StepOutline {
  step: Step;
  notes: Note[];
  agents: AgentOutline[];
  /** Of this response alone, without its subagents. */
  spend: Spend;
  tally: Tally;
}

/** The totals of a turn take in its subagents. */
interface Totals {
  spend: Spend;
  tally: Tally;
  files: string[];
}

export interface AgentOutline extends Totals {
  agent: Agent;
  steps: StepOutline[];
}

export interface TurnOutline extends Totals {
  turn: Turn;
  /** Those that came before its first step. */
  notes: Note[];
  steps: StepOutline[];
  activeMs: number;
}

export interface Outline extends Totals {
  session: Session;
  turns: TurnOutline[];
  activeMs: number;
  backtracks: Backtrack[];
  streaks: Streak[];
  claims: Claim[];
  unsupportedClaims: Claim[];
  bypasses: Bypass[];
  looseEnds: LooseEnd[];
  spikes: Spike[];
  commits: Commit[];
  warnings: string[];
}

/** Two or more steps of one thread that failed on one problem. */
export interface Streak {
  failures: [Call, ...Call[]];
  /** Absent when the agent tried different things and hit the same error. */
  backtrack?: Backtrack;
}

/** A read or an attempted fix may lie between two failures of a streak. */
const MAX_STEPS_APART = 3;

/** A turn or a step that cost far more than the session's others and changed no file. */
export interface Spike {
  of: "turn" | "step";
  cite: string;
  turn: number;
  spend: Spend;
  /** How many times the median it cost. */
  times: number;
}

interface SpikeCandidate extends Pick<Spike, "cite" | "turn" | "spend"> {
  edited: boolean;
  /** What it paid to rebuild the prompt cache, which is no sign of spinning. */
  rebuilds: Rebuild[];
}

/** Both must be reached: in a cheap session even a multiple of the median is little money. */
const THRESHOLDS = { turn: { times: 3, usd: 0.5 }, step: { times: 5, usd: 0.25 } };
/** With fewer, the median means nothing. */
const MIN_COMPARED = 3;

const MAX_CITED = 5;

export function outlineOf(session: Session, options: { loose?: boolean } = {}): Outline {
  const places = placesOf(session);
  const turns = session.turns.map((turn, index) => outlineTurn(session, turn, session.turns[index + 1], places));
  const backtracks = findBacktracks(session, options);
  const claims = findClaims(session);
  const work = workOf(session);
  return {
    session,
    turns,
    activeMs: activeTime(session),
    spend: spendOfSession(session),
    tally: tallyOf(work, session.events),
    files: filesModified(session),
    backtracks,
    streaks: streaksOf(session, backtracks),
    claims,
    unsupportedClaims: claims.filter(isUnsupported),
    bypasses: findBypasses(session),
    looseEnds: findLooseEnds(session),
    spikes: spikesIn(
      turns.filter(({ turn }) => !turn.own),
      rebuildsIn(session),
    ),
    commits: commitsIn(work),
    warnings: warningsOf(session),
  };
}

function outlineTurn(session: Session, turn: Turn, next: Turn | undefined, places: Places): TurnOutline {
  const steps = turn.steps.map((step) => outlineStep(step, places));
  const notes = places.notesAt(turn.cite);
  const activeMs = activeTime(session, [{ from: turn.at, to: next?.at ?? Infinity }]);
  return { turn, notes, steps, activeMs, ...totalsOf(withSubagents(steps), notes) };
}

function outlineStep(step: Step, places: Places): StepOutline {
  const notes = places.notesAt(step.cite);
  const agents = places.agentsAt(step.cite).map((agent) => {
    const steps = agent.steps.map((inner) => outlineStep(inner, places));
    return { agent, steps, ...totalsOf(steps) };
  });
  return { step, notes, agents, spend: spendOfSteps([step]), tally: tallyOf(step.calls, notes) };
}

function withSubagents(steps: StepOutline[]): StepOutline[] {
  return steps.flatMap((step) => [step, ...step.agents.flatMap((agent) => agent.steps)]);
}

function totalsOf(steps: StepOutline[], earlier: Note[] = []): Totals {
  const calls = steps.flatMap(({ step }) => step.calls);
  return {
    spend: spendOfSteps(steps.map(({ step }) => step)),
    tally: tallyOf(calls, [...earlier, ...steps.flatMap(({ notes }) => notes)]),
    files: filesEdited(calls),
  };
}

function tallyOf(calls: Call[], notes: Note[]): Tally {
  const work = calls.filter((call) => !call.own);
  const ending = (outcome: Call["outcome"]): number => work.filter((call) => call.outcome === outcome).length;
  return {
    calls: work.length,
    failed: ending("failed"),
    refused: ending("refused"),
    blocked: ending("blocked"),
    // An Esc that stops a subagent also stops the step that waits for it.
    interrupts: notes.filter(({ kind, agentId }) => kind === "interrupt" && !agentId).length,
  };
}

function spikesIn(turns: TurnOutline[], rebuilds: Rebuild[]): Spike[] {
  const ofTurns = turns.map(({ turn, spend, files }) => ({
    cite: turn.cite,
    turn: turn.turn,
    spend,
    edited: files.length > 0,
    rebuilds: rebuilds.filter(({ step }) => step.turn === turn.turn),
  }));
  const ofSteps = turns
    .flatMap(({ steps }) => steps)
    // The first response pays for filling the cache.
    .slice(1)
    .map(({ step, spend }) => ({
      cite: step.cite,
      turn: step.turn,
      spend,
      edited: filesEdited(step.calls).length > 0,
      rebuilds: rebuilds.filter((rebuild) => rebuild.step === step),
    }));
  return [...spikesAmong("turn", ofTurns), ...spikesAmong("step", ofSteps)];
}

/** One problem is one aim, as in a backtrack, or else one cause. */
function streaksOf(session: Session, backtracks: Backtrack[]): Streak[] {
  const byAim = backtracks.map((backtrack) => ({ backtrack, failures: backtrack.attempts.filter(failedOrBlocked) }));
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
      const cause = failedOrBlocked(call) && !taken.has(call) && causeLinesOf(call, 2).join("\n");
      if (!cause) continue;
      const earlier = latest.get(cause);
      const run = earlier?.turn === turn && index - earlier.index <= MAX_STEPS_APART ? earlier.run : [];
      if (run.length === 0) runs.push(run);
      run.push(call);
      latest.set(cause, { run, index, turn });
    }
  }
  return runs;
}

function spikesAmong(of: Spike["of"], candidates: SpikeCandidate[]): Spike[] {
  const costs = candidates.flatMap(({ spend }) => weightOf(spend) || []).sort((a, b) => a - b);
  if (costs.length < MIN_COMPARED) return [];
  const middle = (costs.length - 1) / 2;
  const median = ((costs[Math.floor(middle)] ?? 0) + (costs[Math.ceil(middle)] ?? 0)) / 2;
  const least = Math.max(THRESHOLDS[of].usd, THRESHOLDS[of].times * median);
  return candidates.flatMap(({ cite, turn, spend, edited, rebuilds }) => {
    const weight = weightOf(spend) - weightOf(spendOf(rebuilds.map(({ rewritten }) => rewritten)));
    return !edited && weight >= least ? { of, cite, turn, spend, times: weightOf(spend) / median } : [];
  });
}

/** Tokens without a price are weighed at typical prices, to compare them with each other. That figure is never shown. */
function weightOf({ usd, tokens }: Spend): number {
  return usd ?? (tokens.input * 5 + tokens.cacheWrite * 6.25 + tokens.cacheRead * 0.5 + tokens.output * 25) / 1e6;
}

/** Gaps in the evidence, each a sentence: what the reader noted, then what the session itself lacks. */
function warningsOf(session: Session): string[] {
  const { coverage, events, forkedFrom } = session;
  const work = workOf(session);
  const unfinished = work.filter(({ outcome }) => outcome === "unfinished");
  const gaps: [{ cite: string }[], string, string][] = [
    [unfinished.filter(({ background }) => !background), "call", "got no result, so the outcome is not known"],
    [unfinished.filter(({ background }) => background), "background call", "never reported an outcome"],
    [
      events.filter(({ kind }) => kind === "compaction"),
      "compaction",
      "left the agent only a summary of what came before",
    ],
    [events.filter(({ kind }) => kind === "hook-error"), "hook run", "crashed, so what the hook checks went unchecked"],
  ];
  const placed = gaps.flatMap(([places, thing, consequence]) => {
    const cites = [...new Set(places.map(({ cite }) => cite))];
    const where = cites.slice(0, MAX_CITED).join(", ") + (cites.length > MAX_CITED ? ", …" : "");
    return places.length ? `${count(places.length, thing)} (${where}) ${consequence}.` : [];
  });
  return [
    ...coverage.warnings,
    ...(coverage.damaged ? [`${count(coverage.damaged, "damaged record")} may have held calls or messages.`] : []),
    ...(forkedFrom ? ["This is a fork, so part of its history is in another session."] : []),
    ...placed,
  ];
}
