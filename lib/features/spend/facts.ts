// What is kept of a session's spend: tokens and never dollars, but for those that the client recorded itself.
// This is a stored format (docs/formats.md): add optional fields and new values freely, and change or remove none.
import * as z from "zod";
import { emptyTotalLike, pricingKeyOf, usageTotalsSchema } from "../../session/cost.ts";
import { markOf } from "../../session/marks.ts";
import type { Call, Session, Step, Tokens, Usage } from "../../session/model.ts";
import { relativePath } from "../../session/query.ts";
import { contextOf, REBUILD_CAUSES, type Rebuild, rebuildsIn } from "../../session/rebuilds.ts";
import { tokenCount } from "../../session/recorded-cost.ts";
import { STALL_KINDS, stallsIn } from "../../session/stalls.ts";
import { activeTime } from "../../session/time.ts";
import { actionOf } from "../../shell/action.ts";
import { workIn } from "../../shell/roles.ts";
import { gistOf } from "../../shell/segment.ts";
import { segmentsIn } from "../../shell/segments.ts";
import { firstIndexWhere, flatMap } from "../../util/collections.ts";
import { tokensIn } from "../../util/format.ts";
import { excerpt } from "../../util/text.ts";
import { PARTS, type PartName, type Split, splitterOf } from "./parts.ts";

export const LEAST_LISTED_STALL_MS = 5 * 60_000;
const MAX_TEXT = 100;

export function spendFactsSchema() {
  const amount = z.number();
  const placed = { mark: z.string(), cite: z.string(), at: z.number(), agentId: z.string().optional() };
  const total = usageTotalsSchema().element;
  return z.object({
    /** The first prompt, without what the person typed. Zero where it is not known. */
    start: amount,
    /** Each way in which its responses are priced. The tokens are zero, and `recordedUsd` is for one token. */
    pricings: z.array(total),
    /** A turn of the main thread, a subagent, or usage that belongs to no step. */
    blocks: z.array(
      z.object({
        mark: z.string(),
        at: z.number(),
        turn: z.number(),
        /** These are of a turn: its largest prompt, and its active time with that of its subagents. */
        context: amount.optional(),
        activeMs: amount.optional(),
        /** Pricing, part, input, output, cache read, cache write, of which for an hour, and web searches. */
        rows: z.array(z.tuple([amount, amount, amount, amount, amount, amount, amount, amount])),
      }),
    ),
    rebuilds: z.array(
      z.object({
        ...placed,
        cause: z.enum(REBUILD_CAUSES),
        pauseMs: amount,
        midTurn: z.boolean(),
        rewritten: total,
      }),
    ),
    /** `action` is the tool, or a command's program with its subcommand. */
    stalls: z.array(
      z.object({ ...placed, kind: z.enum(STALL_KINDS), ms: amount, action: z.string(), subject: z.string() }),
    ),
    /** The client's own totals, by model. */
    recorded: z.array(total).optional(),
  });
}

export type SpendFacts = z.output<ReturnType<typeof spendFactsSchema>>;
export type Block = SpendFacts["blocks"][number];
type Row = Block["rows"][number];

export function spendFactsOf(session: Session): SpendFacts {
  const rebuilds = rebuildsIn(session);
  const start = startOf(session);
  const { pricings, rowsOf } = rowMaker();
  const split = splitterOf(start, rebuilds);
  const whole = (part: PartName, usage: Usage): [Usage, Split] => [usage, [[part, usage]]];
  const blockOf = (steps: Step[], partsOf: (step: Step, usage: Usage) => [Usage, Split]): Block[] => {
    const responses = flatMap(steps, (step) => (step.usage ? [partsOf(step, step.usage)] : []));
    return steps[0] ? [{ mark: markOf(steps[0]), at: steps[0].at, turn: steps[0].turn, rows: rowsOf(responses) }] : [];
  };
  const { turns, agents, overhead, costRecord } = session;
  const ofTurns = turns.flatMap(({ steps, at }, index) =>
    blockOf(steps, (step, usage) => [usage, split(step, usage)]).map((block) => ({
      ...block,
      context: steps.reduce((most, { usage }) => Math.max(most, usage && !usage.summed ? contextOf(usage) : 0), 0),
      activeMs: activeTime(session, [{ from: at, to: turns[index + 1]?.at ?? Infinity }]),
    })),
  );
  const ofAgents = flatMap(agents, ({ steps }) => blockOf(steps, (_, usage) => whole("subagents", usage)));
  const ofOverhead = overhead.map((usage): Block => {
    const turn = turns[firstIndexWhere(turns, ({ at }) => at > usage.at) - 1]?.turn ?? turns[0]?.turn ?? 0;
    return { mark: `${usage.at} ${tokenCount(usage)}`, at: usage.at, turn, rows: rowsOf([whole("other", usage)]) };
  });
  return {
    start,
    pricings,
    blocks: [...ofTurns, ...ofAgents, ...ofOverhead],
    rebuilds: rebuilds.map(keptRebuild),
    stalls: stallsIn(session)
      .filter(({ ms }) => ms > LEAST_LISTED_STALL_MS)
      .map(({ call, kind, from, ms }) => ({
        ...{ mark: markOf(call, call.id), cite: call.cite, at: from, agentId: call.agentId, kind, ms },
        action: excerpt(actionNameOf(call), MAX_TEXT),
        // A question or a plan may repeat what the person said.
        subject: kind === "answer" ? "" : excerpt(gistOf(relativePath(session, call.subject)), MAX_TEXT),
      })),
    recorded: costRecord?.guessed
      ? undefined
      : costRecord?.byModel.map(({ usd, ...row }) => {
          return { ...row, model: excerpt(row.model, MAX_TEXT), at: session.endedAt, recordedUsd: usd };
        }),
  };
}

function startOf({ main, turns }: Session): number {
  const first = main.steps.find(({ usage }) => usage && !usage.summed && contextOf(usage) > 0);
  if (!first?.usage) return 0;
  const typed = turns.find(({ turn }) => turn === first.turn)?.text ?? "";
  return Math.max(0, contextOf(first.usage) - tokensIn(typed));
}

/** Sums responses into one row for each pricing and part, and collects the pricings. */
function rowMaker(): { pricings: SpendFacts["pricings"]; rowsOf(responses: [Usage, Split][]): Row[] } {
  const pricings: SpendFacts["pricings"] = [];
  const indexes = new Map<string, number>();
  function pricingOf(usage: Usage): number {
    const key = pricingKeyOf(usage);
    if (!indexes.has(key)) {
      const recordedUsd = usage.recordedUsd && usage.recordedUsd / tokenCount(usage);
      indexes.set(key, pricings.push({ ...emptyTotalLike(usage), recordedUsd }) - 1);
    }
    return indexes.get(key) ?? 0;
  }
  function rowsOf(responses: [Usage, Split][]): Row[] {
    const rows = new Map<number, Row>();
    function add(pricing: number, name: PartName, tokens: Tokens, webSearches: number): void {
      const part = PARTS.indexOf(name);
      const row = rows.get(pricing * PARTS.length + part) ?? [pricing, part, 0, 0, 0, 0, 0, 0];
      rows.set(pricing * PARTS.length + part, row);
      row[2] += tokens.input;
      row[3] += tokens.output;
      row[4] += tokens.cacheRead;
      row[5] += tokens.cacheWrite;
      row[6] += tokens.cacheWrite1h;
      row[7] += webSearches;
    }
    for (const [usage, split] of responses) {
      if (tokenCount(usage) === 0) continue;
      const pricing = pricingOf(usage);
      // Searches go with the first part, which is the output that asked for them.
      split.forEach(([part, tokens], index) => {
        add(pricing, part, tokens, index === 0 ? (usage.webSearches ?? 0) : 0);
      });
    }
    return [...rows.values()];
  }
  return { pricings, rowsOf };
}

function keptRebuild({ step, cause, pauseMs, midTurn, rewritten }: Rebuild): SpendFacts["rebuilds"][number] {
  const { cite, at, agentId } = step;
  const { cacheWrite, cacheWrite1h } = rewritten;
  const total = { ...emptyTotalLike(rewritten), cacheWrite, cacheWrite1h };
  return { mark: markOf(step), cite, at, agentId, cause, pauseMs, midTurn, rewritten: total };
}

function actionNameOf(call: Call): string {
  const segments = segmentsIn(call);
  const first = workIn(segments)[0] ?? segments[0];
  return first ? actionOf(first).name : call.tool;
}
