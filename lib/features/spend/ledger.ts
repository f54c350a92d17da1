// The kept facts of some sessions as flat lists, with whatever a fork copied in them once.
import { type Spend, spendOf, type UsageTotal } from "../../session/cost.ts";
import type { Session } from "../../session/model.ts";
import { tokenCount } from "../../session/recorded-cost.ts";
import { flatMap, groupBy, sumOf } from "../../util/collections.ts";
import type { Block, SpendFacts } from "./facts.ts";
import { PARTS, type PartName } from "./parts.ts";

/** A session's summary. One that an older version kept of a deleted transcript has no `spend`. */
export interface SpendSession extends Pick<Session, "id" | "client" | "file" | "startedAt"> {
  spend?: SpendFacts;
  deleted?: boolean;
  /** It is only out of reach, as on a drive that is not mounted. */
  away?: boolean;
}

export type Of<Item> = Item & { session: SpendSession };

/** The tokens of one part of one session that are priced alike. */
export interface Charge extends UsageTotal {
  session: SpendSession;
  part: PartName;
  /** The first that has any. */
  turn: number;
}

export interface Entry {
  session: SpendSession;
  block: Block;
  spend: Spend;
}

export interface Ledger {
  entries: Entry[];
  charges: Charge[];
  rebuilds: Of<SpendFacts["rebuilds"][number]>[];
  stalls: Of<SpendFacts["stalls"][number]>[];
}

/** `sessions` come with originals before their forks. */
export function ledgerOf(sessions: SpendSession[], since: number): Ledger {
  const fullest = new Map<string, Omit<Entry, "spend">>();
  for (const session of sessions) {
    for (const block of session.spend?.blocks ?? []) {
      const other = fullest.get(block.mark)?.block;
      // A fork made in the middle of a turn holds only a part of it.
      if (block.at >= since && (!other || sizeOf(block) > sizeOf(other))) fullest.set(block.mark, { session, block });
    }
  }
  function once<Item extends { mark: string; at: number }>(itemsOf: (facts: SpendFacts) => Item[]): Of<Item>[] {
    const seen = new Set<string>();
    return flatMap(sessions, (session) =>
      (session.spend ? itemsOf(session.spend) : [])
        .filter(({ mark, at }) => at >= since && !seen.has(mark) && seen.add(mark))
        .map((item) => ({ ...item, session })),
    );
  }
  const blocks = [...fullest.values()];
  return {
    entries: blocks.map(({ session, block }) => ({
      session,
      block,
      spend: spendOf(chargesOf(session, [block], false)),
    })),
    charges: flatMap([...groupBy(blocks, ({ session }) => session)], ([session, own]) =>
      chargesOf(
        session,
        own.map(({ block }) => block),
        true,
      ),
    ),
    rebuilds: once(({ rebuilds }) => rebuilds),
    stalls: once(({ stalls }) => stalls),
  };
}

function sizeOf({ rows }: Block): number {
  return sumOf(rows, ([, , input, output, cacheRead, cacheWrite]) => input + output + cacheRead + cacheWrite);
}

/** Sums rows before anything is priced, since a history has a great many. */
function chargesOf(session: SpendSession, blocks: Block[], byPart: boolean): Charge[] {
  const charges = new Map<number, Charge>();
  for (const { rows, turn } of blocks) {
    for (const row of rows) {
      const pricing = session.spend?.pricings[row[0]];
      if (!pricing) continue;
      const part = byPart && row[1] < PARTS.length ? row[1] : PARTS.indexOf("other");
      const key = row[0] * PARTS.length + part;
      const charge = charges.get(key) ?? emptyCharge(pricing, session, PARTS[part] ?? "other", turn);
      charges.set(key, charge);
      charge.input += row[2];
      charge.output += row[3];
      charge.cacheRead += row[4];
      charge.cacheWrite += row[5];
      charge.cacheWrite1h += row[6];
      charge.webSearches = (charge.webSearches ?? 0) + row[7];
      if (pricing.recordedUsd) charge.recordedUsd = pricing.recordedUsd * tokenCount(charge);
    }
  }
  return [...charges.values()];
}

/** Written out, since a spread is far slower and a history has a great many. */
function emptyCharge(pricing: UsageTotal, session: SpendSession, part: PartName, turn: number): Charge {
  const { model, at, prompt, fast, geography, serviceTier } = pricing;
  return {
    session,
    part,
    turn,
    model,
    at,
    prompt,
    fast,
    geography,
    serviceTier,
    input: 0,
    output: 0,
    cacheRead: 0,
    cacheWrite: 0,
    cacheWrite1h: 0,
    webSearches: 0,
    recordedUsd: undefined,
  };
}
