// The costs that a change of habit or of a setting bears on. Each is what was spent: doing otherwise has a cost too.
import { costText } from "../../output/cost.ts";
import { isPriced, type Spend, shareOf, spendOf, sumSpends, totalTokens } from "../../session/cost.ts";
import { commonest, sumOf } from "../../util/collections.ts";
import { duration, roughly } from "../../util/format.ts";
import { type PricedRebuild, type SpendReport, type SpendSession, sessionsIn, timeStalled } from "./report.ts";

export interface AvoidableCost {
  id: "long-context" | "rebuild-after-break" | "rebuild-mid-turn" | "rebuild-model-switch" | "permission-prompts";
  /** `title`, `unit` and `fix` are Markdown, and hold nothing from a transcript. */
  title: string;
  count: number;
  /** What is counted, in the singular. */
  unit: string;
  sessions: number;
  /** Nothing for one that cost only time. */
  spend: Spend;
  /** Of the report's total, to rank by. */
  share: number;
  /** Of rebuilds: the part of `spend` beyond what reading the cache would have cost. */
  addedUsd?: number;
  waitedMs: number;
  /** The commands or tools involved, the commonest first. Transcript text. */
  actions: string[];
  /** The costliest first. */
  cases: Case[];
  fix: string;
}

export interface Case {
  session: SpendSession;
  cite: string;
  at: number;
  /** What happened there, in plain words that hold nothing from a transcript. */
  what: string;
}

type Wording = Pick<AvoidableCost, "id" | "title" | "fix">;

const REBUILDS: (Wording & { holds(rebuild: PricedRebuild): boolean })[] = [
  {
    id: "rebuild-after-break",
    title: "Returning to a large context after its cache had expired",
    fix: "After a break, start a new session unless the next request needs the old context. If it will, `/compact` before the break.",
    holds: ({ cause, midTurn }) => cause === "pause" && !midTurn,
  },
  {
    id: "rebuild-mid-turn",
    title: "The cache expiring while the agent waited in the middle of a turn",
    fix: "It was waiting for you or for long-running work. Before you step away, settle the plan and allow what the work needs, so that no question or permission prompt holds it up.",
    holds: ({ cause, midTurn }) => cause === "pause" && midTurn,
  },
  {
    id: "rebuild-model-switch",
    title: "Switching model in the middle of a session",
    fix: "Each model has its own cache. Switch at the start of a session or right after `/clear`, or give the other model's work to a subagent.",
    holds: ({ cause }) => cause === "model-switch",
  },
];

/** The costliest first, and those that cost only time last. */
export function avoidableCostsOf(report: SpendReport): AvoidableCost[] {
  const { total, longContexts } = report;
  const costOf = (wording: Wording, unit: string, cases: (Case & { spend?: Spend })[]): AvoidableCost => {
    const spend = sumSpends(cases.map((one) => one.spend ?? spendOf([])));
    const { id, title, fix } = wording;
    const counts = { count: cases.length, unit, sessions: sessionsIn(cases) };
    return { id, title, fix, ...counts, spend, share: shareOf(spend, total), waitedMs: 0, actions: [], cases };
  };
  const rebuilds = REBUILDS.map((kind) => {
    const own = report.rebuilds.filter((rebuild) => !rebuild.agentId && kind.holds(rebuild));
    const isKnown = own.every(({ addedUsd }) => addedUsd !== null);
    return {
      ...costOf(kind, "rebuild", own.map(rebuildCase)),
      addedUsd: isKnown ? sumOf(own, (one) => one.addedUsd ?? 0) : undefined,
    };
  });
  const longContext = costOf(
    {
      id: "long-context",
      title: "Re-reading context above 200k tokens",
      fix: "Start a new session for each new task, and `/compact` a long one at a natural stop.",
    },
    "session",
    longContexts.map(({ session, cite = "", at, spend, context }) => {
      const what = `passed 200k here and reached ${roughly(context)}; ${costText(spend)}`;
      return { session, cite, at, spend, what };
    }),
  );
  const stalls = report.stalls.filter(({ kind }) => kind === "permission");
  const prompts = costOf(
    {
      id: "permission-prompts",
      title: "Calls that stalled for over five minutes, probably at a permission prompt",
      fix: "Allow the commands and edits that you always approve (`/permissions`), or have the client notify you when it waits.",
    },
    "call",
    stalls.map(({ session, cite, at, ms }) => ({ session, cite, at, what: `waited ${duration(ms)}` })),
  );
  const actions = commonest(stalls.map(({ action }) => action)).map(({ text }) => text);
  return [...rebuilds, longContext, { ...prompts, waitedMs: timeStalled(stalls), actions }]
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.share - a.share);
}

export function rebuildCase({ session, cite, at, spend, cause, pauseMs }: PricedRebuild): Case & { spend: Spend } {
  const paid = isPriced(spend) ? `${costText(spend)} to cache` : "cached";
  const pause = cause === "pause" ? ` after ${duration(pauseMs)}` : "";
  return { session, cite, at, spend, what: `${paid} ${roughly(totalTokens(spend))} tokens again${pause}` };
}
