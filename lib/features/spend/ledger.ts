// The kept facts of some sessions as flat lists, with whatever a fork copied in them once.
import type { UsageTotal } from "../../session/cost.ts";
import type { Session } from "../../session/model.ts";
import { tokenCount } from "../../session/recorded-cost.ts";
import { flatMap, sumOf } from "../../util/collections.ts";
import type { Block, SpendFacts } from "./facts.ts";
import { PARTS, type PartName } from "./parts.ts";

/** A session's summary. One that an older version kept of a deleted transcript has no `spend`. */
export interface SpendSession extends Pick<Session, "id" | "client" | "file" | "startedAt"> {
  spend?: SpendFacts;
  deleted?: boolean;
}

export type Of<Item> = Item & { session: SpendSession };

/** The tokens of one part of one block. `at` is the day on which they are priced. */
export interface Charge extends UsageTotal {
  session: SpendSession;
  block: Block;
  part: PartName;
}

export interface Ledger {
  blocks: { session: SpendSession; block: Block }[];
  charges: Charge[];
  rebuilds: Of<SpendFacts["rebuilds"][number]>[];
  stalls: Of<SpendFacts["stalls"][number]>[];
}

/** `sessions` come with originals before their forks. */
export function ledgerOf(sessions: SpendSession[], since: number): Ledger {
  const fullest = new Map<string, Ledger["blocks"][number]>();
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
    blocks,
    charges: flatMap(blocks, ({ session, block }) => chargesOf(session, block)),
    rebuilds: once(({ rebuilds }) => rebuilds),
    stalls: once(({ stalls }) => stalls),
  };
}

function sizeOf({ rows }: Block): number {
  return sumOf(rows, ([, , input, output, cacheRead, cacheWrite]) => input + output + cacheRead + cacheWrite);
}

function chargesOf(session: SpendSession, block: Block): Charge[] {
  return flatMap(block.rows, ([index, part, input, output, cacheRead, cacheWrite, cacheWrite1h, webSearches]) => {
    const pricing = session.spend?.pricings[index];
    if (!pricing) return [];
    const { model, at, prompt, fast, geography, serviceTier } = pricing;
    const recordedUsd =
      pricing.recordedUsd && pricing.recordedUsd * tokenCount({ input, output, cacheRead, cacheWrite });
    return [
      {
        session,
        block,
        part: PARTS[part] ?? "other",
        model,
        at,
        prompt,
        fast,
        geography,
        serviceTier,
        input,
        output,
        cacheRead,
        cacheWrite,
        cacheWrite1h,
        webSearches,
        recordedUsd,
      },
    ];
  });
}
