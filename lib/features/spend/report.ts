// Where the money and time of a session or a history went.
import { type Spend, shareOf, spendOf, sumSpends, totalTokens } from "../../session/cost.ts";
import { priceNameOf } from "../../session/prices.ts";
import { addedUsdOf } from "../../session/rebuilds.ts";
import { mergeIntervals } from "../../session/time.ts";
import { compareText, flatMap, groupBy, sumOf } from "../../util/collections.ts";
import { day } from "../../util/format.ts";
import { memoize } from "../../util/memoize.ts";
import { type FittedRates, fittedRatesOf } from "./client-rates.ts";
import type { Block } from "./facts.ts";
import { type Charge, type Ledger, ledgerOf, type SpendSession } from "./ledger.ts";
import { LONG_CONTEXT, PARTS, type PartName } from "./parts.ts";

export type { SpendSession } from "./ledger.ts";

export type PricedRebuild = Ledger["rebuilds"][number] & { spend: Spend; addedUsd: number | null };
export type KeptStall = Ledger["stalls"][number];

/** A month (`2026-03`), a week (its Monday) or a model. */
export interface Slice {
  name: string;
  sessions: number;
  spend: Spend;
}

/** A session, or one turn of it with the subagents that it started. */
export interface Stretch {
  session: SpendSession;
  cite?: string;
  at: number;
  spend: Spend;
  activeMs: number;
  /** Its largest prompt. */
  context: number;
}

export interface SpendReport {
  total: Spend;
  activeMs: number;
  /** The first and the last on which a turn began, or none. */
  days: string[];
  /** Their tokens make the total's. So do their dollars, with `total.recorded`, which cannot be split. */
  parts: { name: PartName; spend: Spend }[];
  /** The median size of what a session started with. */
  typicalStart: number;
  /** These lists have the costliest, or the longest, first. */
  sessions: Stretch[];
  turns: Stretch[];
  /** `cite` is the turn in which the context passed the limit, and `spend` is of what lay above it. */
  longContexts: Stretch[];
  rebuilds: PricedRebuild[];
  stalls: KeptStall[];
  byModel: Slice[];
  /** Oldest first. */
  byMonth: Slice[];
  byWeek: Slice[];
  /** For models without a price. */
  fittedRates: FittedRates[];
  /** Sessions that an older version summarised and whose transcripts are gone. */
  uncounted: number;
}

const LISTED_TURNS = 20;

/** `sessions` are summaries in the order that `readHistory` gives. */
export function spendReportOf(sessions: SpendSession[], since = 0): SpendReport {
  const { blocks, charges, rebuilds, stalls } = ledgerOf(sessions, since);
  const chargesOfBlock = groupBy(charges, ({ block }) => block);
  const spendOfBlock = memoize((block: Block) => spendOf(chargesOfBlock.get(block) ?? []));
  const total = sumSpends(blocks.map(({ block }) => spendOfBlock(block)));
  const costliestFirst = <Item extends { spend: Spend }>(items: Item[]): Item[] =>
    items.sort((a, b) => shareOf(b.spend, total) - shareOf(a.spend, total));
  const stretchOf = (session: SpendSession, own: Block[], cite?: string): Stretch => ({
    session,
    cite,
    at: own[0]?.at ?? 0,
    spend: sumSpends(own.map(spendOfBlock)),
    activeMs: sumOf(own, ({ activeMs = 0 }) => activeMs),
    context: own.reduce((most, { context = 0 }) => Math.max(most, context), 0),
  });
  const bySession = [...groupBy(blocks, ({ session }) => session)].map(([session, items]) => {
    return { session, own: items.map(({ block }) => block) };
  });
  const turns = flatMap(bySession, ({ session, own }) =>
    [...groupBy(own, ({ turn }) => turn)].map(([turn, group]) => stretchOf(session, group, `#${turn}`)),
  );
  const byPart = groupBy(charges, ({ part }) => part);
  const longContexts = [...groupBy(byPart.get("long-context") ?? [], ({ session }) => session)].map(
    ([session, above]) => {
      const long = (session.spend?.blocks ?? []).filter(({ context = 0 }) => context > LONG_CONTEXT);
      return { ...stretchOf(session, long, `#${above[0].block.turn}`), spend: spendAtRates(above) };
    },
  );
  const days = [
    ...groupBy(
      blocks.filter(({ block }) => block.at > 0),
      ({ block }) => day(block.at),
    ),
  ].sort(([a], [b]) => compareText(a, b));
  const byPeriod = (nameOf: (day: string) => string): Slice[] =>
    [...groupBy(days, ([date]) => nameOf(date))].map(([name, group]) => {
      const items = flatMap(group, ([, ofDay]) => ofDay);
      return { name, sessions: sessionsIn(items), spend: sumSpends(items.map(({ block }) => spendOfBlock(block))) };
    });
  const starts = bySession.flatMap(({ session }) => session.spend?.start || []).sort((a, b) => a - b);
  return {
    total,
    activeMs: sumOf(blocks, ({ block }) => block.activeMs ?? 0),
    days: days.filter((_, index) => index === 0 || index === days.length - 1).map(([date]) => date),
    parts: PARTS.map((name) => ({ name, spend: spendAtRates(byPart.get(name) ?? []) })),
    typicalStart: starts[starts.length >> 1] ?? 0,
    sessions: costliestFirst(bySession.map(({ session, own }) => stretchOf(session, own))),
    turns: costliestFirst(turns.filter(({ spend }) => totalTokens(spend) > 0)).slice(0, LISTED_TURNS),
    longContexts: costliestFirst(longContexts),
    rebuilds: costliestFirst(
      rebuilds.map((one) => ({ ...one, spend: spendOf([one.rewritten]), addedUsd: addedUsdOf(one.rewritten) })),
    ),
    stalls: stalls.sort((a, b) => b.ms - a.ms),
    byModel: costliestFirst(
      [...groupBy(charges, priceNameOf)].map(([name, own]) => ({
        name,
        sessions: sessionsIn(own),
        spend: spendOf(own),
      })),
    ),
    byMonth: byPeriod((date) => date.slice(0, 7)),
    byWeek: byPeriod(mondayOf),
    fittedRates: fittedRatesOf(sessions, [...total.unpriced, ...(total.recorded?.models ?? [])]),
    uncounted: sessions.filter(({ spend }) => !spend).length,
  };
}

export function sessionsIn(items: { session: SpendSession }[]): number {
  return new Set(items.map(({ session }) => session)).size;
}

/** Subagents of one session that waited at the same time count once. */
export function timeStalled(stalls: KeptStall[]): number {
  return sumOf(groupBy(stalls, ({ session }) => session).values(), (own) =>
    sumOf(mergeIntervals(own.map(({ at, ms }) => ({ from: at, to: at + ms }))), ({ from, to }) => to - from),
  );
}

/** Kinds of token differ a hundredfold in price, so a share of the client's total by tokens would misstate a part. */
function spendAtRates(charges: Charge[]): Spend {
  return spendOf(charges.map((charge) => (charge.recordedUsd ? { ...charge, recordedUsd: undefined } : charge)));
}

function mondayOf(date: string): string {
  const monday = new Date(date);
  monday.setUTCDate(monday.getUTCDate() - ((monday.getUTCDay() + 6) % 7));
  return monday.toISOString().slice(0, 10);
}
