// Cost as it accumulates, with the part of it that went into backtracks.

import { type Spend, spendOf, totalTokens } from "../../../session/cost.ts";
import type { Usage } from "../../../session/model.ts";
import { stepsOf } from "../../../session/query.ts";
import { dollars, number } from "../../../util/format.ts";
import type { BacktrackReport } from "../../backtrack/explain/report.ts";
import { type Content, html } from "../markup.ts";
import type { Scale } from "./scale.ts";

/** In dollars, or in tokens where no model has a known price. Undefined without usage for each response. */
export function costChart({ session, totals, episodes }: BacktrackReport, scale: Scale) {
  const priced = Boolean(totals.spend.usd);
  const amountOf = (spend: Spend): number => (priced ? (spend.usd ?? 0) : totalTokens(spend));
  const total = amountOf(totals.spend);
  if (!total || session.imported) return undefined;

  function area(tone: string, tooltip: string, usages: Usage[]): Content {
    let sum = 0;
    const corners = usages
      .toSorted((a, b) => a.at - b.at)
      .map((usage) => {
        sum += amountOf(spendOf([usage]));
        return html`H${scale.x(usage.at)}V${100 - (sum / total) * 100}`;
      });
    // It closes outside the picture, so that only its top is outlined.
    return (
      corners.length > 0 &&
      html`<path class="${tone}" d="M-1 110V100${corners}H101V110z"><title>${tooltip}</title></path>`
    );
  }

  const all = [...stepsOf(session).flatMap(({ usage }) => usage ?? []), ...session.overhead];
  const wasted = [...new Set(episodes.flatMap(({ steps }) => steps.flatMap(({ usage }) => usage ?? [])))];
  return {
    name: priced ? "Cost" : "Tokens",
    total: priced ? dollars(total) : number(total),
    marks: html`<svg viewBox="0 -6 100 106" preserveAspectRatio="none">
      ${area("spent", "Spent so far", all)}${area("wasted", "Spent in backtracks so far", wasted)}
    </svg>`,
  };
}
