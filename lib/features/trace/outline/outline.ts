// A session turn by turn, with everything that code can say about where to look.

import { type Commit, commitsIn } from "../../../session/commits.ts";
import { type Spend, spendOfSession, spendOfSteps } from "../../../session/cost.ts";
import type { Agent, Call, Session, Step, Turn } from "../../../session/model.ts";
import { type Note, type Places, placesOf } from "../../../session/places.ts";
import { filesEdited, workOf } from "../../../session/query.ts";
import { activeTime } from "../../../session/time.ts";
import type { Backtrack } from "../../backtrack/detect/backtrack.ts";
import { findBacktracks } from "../../backtrack/detect/find.ts";
import { type Bypass, findBypasses } from "../../claims/bypasses.ts";
import { type Claim, isUnsupported } from "../../claims/claim.ts";
import { findClaims } from "../../claims/find.ts";
import { type Spike, spikesAmong } from "./spikes.ts";
import { type Streak, streaksOf } from "./streaks.ts";
import { warningsOf } from "./warnings.ts";

/** A denial is `refused` by a person or `blocked` by a rule, hook or mode. afteraction's own calls count for nothing. */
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
  /** Only those that the record speaks against. */
  claims: Claim[];
  bypasses: Bypass[];
  spikes: Spike[];
  commits: Commit[];
  warnings: string[];
}

export function outlineOf(session: Session, options: { loose?: boolean } = {}): Outline {
  const places = placesOf(session);
  const turns = session.turns.map((turn, index) => outlineTurn(session, turn, session.turns[index + 1], places));
  const backtracks = findBacktracks(session, options);
  const work = workOf(session);
  return {
    session,
    turns,
    activeMs: activeTime(session),
    spend: spendOfSession(session),
    tally: tallyOf(work, session.events),
    files: session.imported?.filesModified ?? filesEdited(work),
    backtracks,
    streaks: streaksOf(session, backtracks),
    claims: findClaims(session).filter(isUnsupported),
    bypasses: findBypasses(session),
    spikes: spikesIn(turns.filter(({ turn }) => !turn.own)),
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

function spikesIn(turns: TurnOutline[]): Spike[] {
  const ofTurns = turns.map(({ turn, spend, files }) => ({
    cite: turn.cite,
    turn: turn.turn,
    spend,
    edited: files.length > 0,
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
    }));
  return [...spikesAmong("turn", ofTurns), ...spikesAmong("step", ofSteps)];
}
