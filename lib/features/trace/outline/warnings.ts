import type { Session } from "../../../session/model.ts";
import { workOf } from "../../../session/query.ts";
import { count } from "../../../util/format.ts";

const MAX_CITED = 5;

/** Gaps in the evidence, each a sentence: what the reader noted, then what the session itself lacks. */
export function warningsOf(session: Session): string[] {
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
    ...(forkedFrom ? ["This is a fork, so part of its story lies in another session: see `afteraction related`."] : []),
    ...placed,
  ];
}
