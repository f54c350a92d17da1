// The client's own total is the only cost on record for a model whose prices are not known. It does not say what each
// kind of token cost, so a response can be given no more than its share by tokens.
import { flatMap, groupBy, sumOf } from "../util/collections.ts";
import type { Session, Tokens } from "./model.ts";
import { modelNameOf } from "./model-name.ts";
import { stepsOf } from "./query.ts";

/** A total with clearly fewer tokens than the responses has lost some of them, and there is no telling which. */
const LEAST_COVERED = 0.95;

export function tokenCount({ input, output, cacheRead, cacheWrite }: Omit<Tokens, "cacheWrite1h">): number {
  return input + output + cacheRead + cacheWrite;
}

/** Sets `recordedUsd` on the responses that the client's total covers. */
export function shareRecordedCost(session: Session): void {
  const record = session.costRecord;
  if (!record || record.guessed) return;
  const usages = [...flatMap(stepsOf(session), ({ usage }) => (usage ? [usage] : [])), ...session.overhead];
  const covered = usages.filter(({ at }) => at <= record.until && (record.includesParent || at >= record.from));
  const totals = groupBy(record.byModel, ({ model }) => modelNameOf(model));
  for (const [model, responses] of groupBy(covered, (usage) => modelNameOf(usage.model))) {
    const rows = totals.get(model) ?? [];
    const usd = sumOf(rows, (row) => row.usd);
    const [recorded, seen] = [sumOf(rows, tokenCount), sumOf(responses, tokenCount)];
    if (usd <= 0 || recorded === 0 || recorded < LEAST_COVERED * seen) continue;
    for (const usage of responses) usage.recordedUsd = (usd * tokenCount(usage)) / Math.max(recorded, seen);
  }
}
