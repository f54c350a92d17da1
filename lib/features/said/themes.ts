// What the remembered themes come to: how often, at what cost, whether each still happens, and the fix that fits.
import { type Trend, trendOf } from "../../history/trend.ts";
import { type Spend, spendOf, sumUsages, type UsageTotal } from "../../session/cost.ts";
import { compareText, flatMap, sumOf } from "../../util/collections.ts";
import type { Member, Theme, ThemeKind } from "./memory.ts";
import { isSorted, type Message, messagesIn, type Said, type TypedSession } from "./messages.ts";
import { quoteOf, type ThemeQuote } from "./quote.ts";

export const FIXES = ["rule", "command", "guard"] as const;
const FIX_OF_KIND: Record<ThemeKind, (typeof FIXES)[number]> = {
  correction: "rule",
  reminder: "guard",
  relay: "command",
  chore: "command",
  "sent back": "rule",
};

/** What a theme needs of a row of `afteraction patterns`. */
export interface PatternRow {
  id: string;
  occurrences: {
    session: { id: string };
    incident: { cite: string; at: number; lostMs: number; lostUsage?: UsageTotal[] };
  }[];
}

/** One time that a theme came up. */
export interface Occurrence extends Omit<Member, "key"> {
  /** Absent for a pattern's incident, and where no summary of the session is left. */
  message?: Message;
}

export interface CountedTheme extends Trend, Pick<Theme, "name" | "kind" | "patterns"> {
  fix: (typeof FIXES)[number];
  /** Oldest first. */
  occurrences: Occurrence[];
  /** The ids of those in which it came up. */
  sessions: string[];
  /** The sessions in which the person typed, and for a theme with patterns those with work too. */
  outOf: number;
  /** How many of those were not sorted with this theme in mind, so that it may have come up in them too. */
  unchecked: number;
  firstSeen: number;
  lastSeen: number;
  /** Of the whole turns that its messages opened, whatever else those did. No fix would save all of it. */
  ms: number;
  spend: Spend;
  /** What its patterns' incidents lost outside those turns. */
  lostMs: number;
  lost: Spend;
  /** Cleaned. Absent once the transcripts are gone. */
  quote?: ThemeQuote;
}

/** The themes that came up in the scope: those that have stopped last, and otherwise by their sessions. */
export function countThemes(said: Said, rows: PatternRow[] = []): CountedTheme[] {
  const occurrencesOf = occurrenceFinder(said);
  return said.memory.themes
    .map((theme) => counted(theme, occurrencesOf(theme), rows, said))
    .filter(({ occurrences }) => occurrences.length > 0)
    .sort(
      (a, b) =>
        Number(a.status === "stopped") - Number(b.status === "stopped") ||
        b.sessions.length - a.sessions.length ||
        compareText(a.name, b.name),
    );
}

/** Gives a theme's messages, oldest first: as their summaries have them now, else as they were remembered. */
export function occurrenceFinder(said: Said): (theme: Theme) => Occurrence[] {
  const byKey = new Map(messagesIn(said).map((message) => [message.key, message]));
  // A message that its own transcript no longer yields has been sent again since.
  const gone = new Set(said.sessions.filter(({ stamp }) => !stamp).map(({ id }) => id));
  const { since = 0 } = said.scope;
  return ({ messages }) =>
    flatMap(messages, (member): Occurrence[] => {
      const message = byKey.get(member.key);
      if (message)
        return [{ session: message.session, cite: message.cite, at: message.at, turn: message.turn, message }];
      return gone.has(member.session) && member.at >= since ? [member] : [];
    }).sort((a, b) => a.at - b.at);
}

function counted(theme: Theme, typed: Occurrence[], rows: PatternRow[], said: Said): CountedTheme {
  const { name, kind, patterns } = theme;
  const incidents = flatMap(
    rows.filter(({ id }) => patterns.includes(id)),
    (row) =>
      row.occurrences.map(({ session, incident: { cite, at, lostMs, lostUsage = [] } }) => ({
        session: session.id,
        cite,
        at,
        lostMs,
        lostUsage,
      })),
  );
  const occurrences = [...typed, ...incidents].sort((a, b) => a.at - b.at);
  const sessions = new Set(occurrences.map(({ session }) => session));
  const peers = said.sessions.filter(
    ({ id, toSort, hasWork }) => toSort.length > 0 || sessions.has(id) || (patterns.length > 0 && hasWork),
  );
  const isUnchecked = (session: TypedSession): boolean =>
    typed.length > 0 && !sessions.has(session.id) && !isSorted(said, session, theme.round);
  const unchecked = peers.filter(isUnchecked);
  const lastSeen = occurrences.at(-1)?.at ?? 0;
  const trend = trendOf(peers, sessions.size, lastSeen);
  const isUnsure = trend.status === "stopped" && unchecked.some(({ startedAt }) => startedAt > lastSeen);
  const turns = typed.flatMap(({ turn }) => turn ?? []);
  const turnOf = ({ session, cite }: Occurrence): string => `${session} ${cite.split(".")[0]}`;
  const opened = new Set(typed.filter(({ turn }) => turn).map(turnOf));
  const outside = incidents.filter((incident) => !opened.has(turnOf(incident)));
  return {
    ...{ name, kind, patterns, occurrences, lastSeen, ...trend },
    status: isUnsure ? "unclear" : trend.status,
    fix: fixFor(kind, typed),
    sessions: [...sessions],
    outOf: peers.length,
    unchecked: unchecked.length,
    firstSeen: occurrences[0]?.at ?? 0,
    ms: sumOf(turns, ({ ms }) => ms),
    spend: spendOf(sumUsages(flatMap(turns, ({ usage }) => usage))),
    lostMs: sumOf(outside, ({ lostMs }) => lostMs),
    lost: spendOf(sumUsages(flatMap(outside, ({ lostUsage }) => lostUsage))),
    quote: quoteOf(
      name,
      typed.flatMap(({ message }) => (message?.text() ? message : [])),
    ),
  };
}

function fixFor(kind: ThemeKind | undefined, typed: Occurrence[]): CountedTheme["fix"] {
  if (isCheckedByHand(typed)) return "guard";
  return kind ? FIX_OF_KIND[kind] : "rule";
}

/** Whatever the theme is called, the person was mostly running a check that the agent could have run. */
export function isCheckedByHand(occurrences: Occurrence[]): boolean {
  return 2 * occurrences.filter(({ message }) => message?.signs.includes("failing")).length > occurrences.length;
}
