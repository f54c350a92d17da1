// Where the money and time of a session or a history went.
import { type Spend, shareOf, spendOf, sumSpends, totalTokens } from "../../session/cost.ts";
import { priceNameOf } from "../../session/prices.ts";
import { addedUsdOf } from "../../session/rebuilds.ts";
import { mergeIntervals } from "../../session/time.ts";
import { flatMap, groupBy, sumOf } from "../../util/collections.ts";
import { day } from "../../util/format.ts";
import { type FittedRates, fittedRatesOf } from "./client-rates.ts";
import { type Charge, type Entry, type Ledger, ledgerOf, type SpendSession } from "./ledger.ts";
import { PARTS, type PartName } from "./parts.ts";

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
/** Every time zone starts its day on a multiple of this. */
const QUARTER_HOUR_MS = 15 * 60_000;

/** `sessions` are summaries in the order that `readHistory` gives. */
export function spendReportOf(sessions: SpendSession[], since = 0): SpendReport {
  const { entries, charges, rebuilds, stalls } = ledgerOf(sessions, since);
  const bySession = groupBy(entries, ({ session }) => session);
  const ofSessions = [...bySession.values()].map((own) => stretchOf(own));
  const total = sumSpends(ofSessions.map(({ spend }) => spend));
  const costliestFirst = <Item extends { spend: Spend }>(items: Item[]): Item[] =>
    items
      .map((item) => ({ item, share: shareOf(item.spend, total) }))
      .sort((a, b) => b.share - a.share)
      .map(({ item }) => item);
  const turns = flatMap([...bySession.values()], (own) =>
    [...groupBy(own, ({ block }) => block.turn)].map(([turn, group]) => stretchOf(group, `#${turn}`)),
  );
  const byPart = groupBy(charges, ({ part }) => part);
  const longBySession = groupBy(byPart.get("long-context") ?? [], ({ session }) => session);
  const longContexts = flatMap(ofSessions, (stretch) => {
    const above = longBySession.get(stretch.session);
    return above ? [{ ...stretch, cite: `#${above[0].turn}`, spend: spendAtRates(above) }] : [];
  });
  const byModel = [...groupBy(charges, priceNameOf)].map(([name, own]) => {
    return { name, sessions: sessionsIn(own), spend: spendOf(own) };
  });
  const days = daysOf(entries);
  const starts = ofSessions.flatMap(({ session }) => session.spend?.start || []).sort((a, b) => a - b);
  return {
    total,
    activeMs: sumOf(ofSessions, ({ activeMs }) => activeMs),
    days: days.filter((_, index) => index === 0 || index === days.length - 1).map(([date]) => date),
    parts: PARTS.map((name) => ({ name, spend: spendAtRates(byPart.get(name) ?? []) })),
    typicalStart: starts[starts.length >> 1] ?? 0,
    sessions: costliestFirst(ofSessions),
    turns: costliestFirst(turns.filter(({ spend }) => totalTokens(spend) > 0)).slice(0, LISTED_TURNS),
    longContexts: costliestFirst(longContexts),
    rebuilds: costliestFirst(
      rebuilds.map((one) => ({ ...one, spend: spendOf([one.rewritten]), addedUsd: addedUsdOf(one.rewritten) })),
    ),
    stalls: stalls.sort((a, b) => b.ms - a.ms),
    byModel: costliestFirst(byModel),
    byMonth: periodsOf(days, (date) => date.slice(0, 7)),
    byWeek: periodsOf(days, mondayOf),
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

function stretchOf(entries: [Entry, ...Entry[]], cite?: string): Stretch {
  const [{ session, block, spend }] = entries;
  return {
    session,
    cite,
    at: block.at,
    spend: entries.length === 1 ? spend : sumSpends(entries.map((entry) => entry.spend)),
    activeMs: sumOf(entries, (entry) => entry.block.activeMs ?? 0),
    context: entries.reduce((most, entry) => Math.max(most, entry.block.context ?? 0), 0),
  };
}

/** Oldest first. Working out a local day is slow, so it is done once for each quarter of an hour. */
function daysOf(entries: Entry[]): [string, Entry[]][] {
  const quarters = groupBy(entries, ({ block }) => Math.floor(block.at / QUARTER_HOUR_MS));
  const dated = [...quarters].filter(([quarter]) => quarter > 0).sort(([a], [b]) => a - b);
  return [...groupBy(dated, ([quarter]) => day(quarter * QUARTER_HOUR_MS))].map(([date, group]) => [
    date,
    flatMap(group, ([, own]) => own),
  ]);
}

function periodsOf(days: [string, Entry[]][], nameOf: (date: string) => string): Slice[] {
  return [...groupBy(days, ([date]) => nameOf(date))].map(([name, group]) => {
    const entries = flatMap(group, ([, own]) => own);
    return { name, sessions: sessionsIn(entries), spend: sumSpends(entries.map(({ spend }) => spend)) };
  });
}

function mondayOf(date: string): string {
  const monday = new Date(date);
  monday.setUTCDate(monday.getUTCDate() - ((monday.getUTCDay() + 6) % 7));
  return monday.toISOString().slice(0, 10);
}
