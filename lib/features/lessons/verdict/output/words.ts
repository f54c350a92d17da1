// A lesson's verdict and what it watches, in words.

import { code } from "../../../../output/markdown.ts";
import { listOf, sumOf } from "../../../../util/collections.ts";
import { count, day, number } from "../../../../util/format.ts";
import { describeCommand, describeMatcher } from "../../../guards/describe.ts";
import type { Occurrence, Standing } from "../review.ts";
import type { Watch } from "../watch.ts";

export const NO_EXPERIMENT =
  "This is a before-and-after count and no experiment: the work, the model or the code may have changed too.";

/** What stands behind a verdict, as plain text: "6 of 31 before, 0 of 5 since; about 14 more needed". */
export function verdictReason({ lesson: { watch, before }, since, verdict, completeFrom }: Standing): string {
  if (!watch) return "it names nothing to watch for";
  const lately = since.chances ? `${number(since.failed)} of ${number(since.chances)} since` : "";
  if (!before?.failed) return ["what it watches for was not seen before it landed", lately].filter(Boolean).join("; ");
  const earlier = `${number(before.failed)} of ${number(before.chances)} before`;
  if (since.sessions === 0) return `${earlier}; no session since`;
  if (since.chances === 0) return `${earlier}; it did not come up in ${count(since.sessions, "session")} since`;
  const outlook = verdict.name === "working" ? `; ${pText(verdict.p ?? 0)}` : "";
  const gap =
    completeFrom !== undefined && verdict.name !== "not working"
      ? `; sessions before ${day(completeFrom)} may have been deleted unseen, so later ones must show it too`
      : "";
  return `${earlier}, ${lately}${gap}${verdict.needed ? `; about ${number(verdict.needed)} more needed` : outlook}`;
}

/** Rounded down, so that a p under 0.05 never reads as 0.050. */
function pText(p: number): string {
  return p < 0.001 ? "p < 0.001" : `p = ${(Math.floor(p * 1000) / 1000).toFixed(3)}`;
}

export function timesIn(occurrences: Occurrence[]): number {
  return sumOf(occurrences, ({ times }) => times);
}

export function describeWatch(watch: Watch): string {
  if (watch.on === "claim") {
    const statuses = watch.status ? listOf(watch.status).join(" or ") : "unsupported";
    return `${statuses} claims${watch.check ? ` about ${watch.check}` : ""}`;
  }
  if (watch.on !== "failure") return describeMatcher(watch, code);
  const texts = listOf(watch.contains).map((text) => code(text));
  const calls = watch.command ? `failures of ${describeCommand(watch.command, code)}` : "failures";
  return texts.length ? `${calls} with ${texts.join(" and ")}` : calls;
}
