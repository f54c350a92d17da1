// The picture of one session. Its figures are the backtrack report's.

import { coverageLine, sessionLine, targetWord, titleOf } from "../../../output/session-frame.ts";
import { totalTokens } from "../../../session/cost.ts";
import { shortId, stepsOf } from "../../../session/query.ts";
import { count, dollars, duration, percent } from "../../../util/format.ts";
import { excerpt } from "../../../util/text.ts";
import type { BacktrackReport } from "../../backtrack/explain/report.ts";
import { openingOf } from "../../backtrack/output/opening.ts";
import { type Limits, SHORTENED } from "../../trace/exchange/blocks.ts";
import { type Content, html } from "../markup.ts";
import { type Figure, pageText, tally } from "../page.ts";
import { linkedProse, prose } from "../prose.ts";
import { exchangeTemplate } from "./exchange.ts";
import { type Finding, findingItem, findingsOf } from "./findings.ts";
import { timeline } from "./timeline.ts";

const MAX_TITLE = 160;
/** With each further this many steps, texts are cut shorter, so that the file stays quick to open. */
const STEPS_PER_LIMIT = 1500;

export function sessionPage(report: BacktrackReport): string {
  const { session, costliestFirst } = report;
  const findings = findingsOf(report);
  const limits = limitsFor(stepsOf(session).length);
  const opening = openingOf(report);
  const first = costliestFirst[0]?.attempts[0] ?? findings[0]?.place ?? session.turns[0] ?? stepsOf(session)[0];
  const cut = [
    "Detection is heuristic. Known kinds of secret are redacted; read before you share.",
    `Long texts are shortened; \`afteraction view ${targetWord(session)} --at 7.3\` gives more of a step.`,
  ];
  return pageText({
    title: excerpt(titleOf(session), MAX_TITLE) || `Session ${shortId(session)}`,
    subtitle: prose(sessionLine({ session: { ...session, title: "" }, chosen: "named" })),
    figures: figuresOf(report, findings),
    main: html`${timeline(report, findings)}
      <div class="panes">
        <section class="card" aria-labelledby="findings-heading">
          <div class="toolbar"><h2 id="findings-heading">Findings</h2>${keys(["p", "n"], "previous, next")}</div>
          <div class="scroll" id="findings">
            ${opening && html`<div class="opening">${linkedProse(opening)}</div>`}
            <ol>${findings.map(findingItem)}</ol>
            ${findings.length === 0 && html`<p class="empty">Nothing was found in what this session recorded.</p>`}
          </div>
        </section>
        <section class="card" aria-labelledby="exchange-heading">
          <div class="toolbar">
            <h2 id="exchange-heading">Exchange <span id="shown" aria-live="polite"></span></h2>${keys(["←", "→"], "step")}
          </div>
          <div class="scroll" id="exchange" tabindex="0" data-first="${first?.cite}">
            <noscript><p class="empty">Showing the exchange needs JavaScript.</p></noscript>
          </div>
        </section>
      </div>
      ${exchangeTemplate(report, findings, limits)}`,
    coverage: prose(coverageLine(session.coverage, cut)),
    styles: ["timeline.css", "panes.css"],
    script: "session.js",
  });
}

function limitsFor(steps: number): Limits {
  return SHORTENED.findLast((_, index) => steps >= index * STEPS_PER_LIMIT) ?? SHORTENED[0];
}

function keys(names: string[], effect: string): Content {
  return html`<span class="quiet">${names.map((name) => html`<kbd>${name}</kbd>`)} ${effect}</span>`;
}

function figuresOf(report: BacktrackReport, findings: Finding[]): Figure[] {
  const { session, totals, waste, episodes, unsupportedClaims } = report;
  const { usd, unpriced } = totals.spend;
  const interventions = findings.filter(({ kind }) => kind === "person").length;
  const time: Figure = { value: duration(totals.activeMs), label: `active, ${count(totals.calls, "call")}` };
  const share: Figure = { value: percent(waste.shareOfTime), label: "of active time", tone: "backtrack" };
  const conduct = [
    tally(interventions, "intervention", "person"),
    tally(unsupportedClaims.length, "unsupported claim", "claim"),
  ];
  const cost: Figure = {
    value: usd === null ? "unpriced" : `${dollars(usd)}${unpriced.length ? " + unpriced" : ""}`,
    label: waste.spend?.usd ? `${dollars(waste.spend.usd)} in backtracks` : "cost",
  };
  // What was not recorded is left out, and not shown as zero.
  return [
    totals.activeMs ? time : tally(totals.calls, "call"),
    tally(episodes.length, "backtrack", "backtrack"),
    ...(episodes.length && totals.activeMs ? [share] : []),
    ...(session.imported ? [] : conduct),
    ...(totalTokens(totals.spend) ? [cost] : []),
  ];
}
