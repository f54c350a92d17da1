// The last row of a session's timeline.
import { costText } from "../../output/cost.ts";
import { type Spend, spendOf, totalTokens } from "../../session/cost.ts";
import type { Usage } from "../../session/model.ts";
import { stepsOf } from "../../session/query.ts";
import { number } from "../../util/format.ts";
import { withoutRebuild } from "../backtrack/backtrack.ts";
import type { BacktrackReport } from "../backtrack/report.ts";
import { type Content, html } from "./html.ts";
import type { Scale } from "./time-scale.ts";

interface CostChart {
  name: string;
  total: string;
  marks: Content;
}

/**
 * Cost as it accumulates, with the part that went into backtracks: in dollars, or in tokens where no model has a known
 * price. Undefined without usage for each response.
 */
export function costChart(
  { session, totals, backtracks, waste }: BacktrackReport,
  scale: Scale,
): CostChart | undefined {
  const priced = Boolean(totals.spend.usd);
  const amountOf = (spend: Spend): number => (priced ? (spend.usd ?? 0) : totalTokens(spend));
  const total = amountOf(totals.spend);
  if (!total || session.lacks?.stepUsage) return undefined;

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
  const steps = new Set(backtracks.flatMap((backtrack) => backtrack.steps));
  const wasted = [...steps].flatMap((step) => withoutRebuild(session, step).usage ?? []);
  const inBacktracks = `Spent in backtracks so far${waste.spend ? `, of ${costText(waste.spend)}` : ""}`;
  return {
    name: priced ? "Cost" : "Tokens",
    total: priced ? costText(totals.spend) : number(total),
    marks: html`<svg viewBox="0 -6 100 106" preserveAspectRatio="none">
      ${area("spent", "Spent so far", all)}${area("wasted", inBacktracks, wasted)}
    </svg>`,
  };
}
