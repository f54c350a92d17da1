// The picture of one session. Its figures are the backtrack report's.

import { costText } from "../../output/cost.ts";
import { coverageLine, sessionLine, targetWord, titleOf } from "../../output/session-frame.ts";
import { totalTokens } from "../../session/cost.ts";
import type { Agent, Step, Turn } from "../../session/model.ts";
import { byCite, placesOf } from "../../session/places.ts";
import { shortId, stepsOf } from "../../session/query.ts";
import { count, duration, number, percent } from "../../util/format.ts";
import { excerpt } from "../../util/text.ts";
import { openingOf } from "../backtrack/opening.ts";
import type { BacktrackReport } from "../backtrack/report.ts";
import type { Theme } from "../said/memory.ts";
import { type Limits, SHORTENED } from "../trace/view/blocks.ts";
import { article, note } from "./exchange.ts";
import { type Content, citeLink, html, icon, linkedProse, prose } from "./html.ts";
import { countFigure, type Figure, pageText } from "./page.ts";
import { type Finding, findingItem, findingsOf, shownPartOf } from "./session-findings.ts";
import { messageItems } from "./session-messages.ts";
import { agentNames, sessionTimeline } from "./session-timeline.ts";

const MAX_TITLE = 160;
/** With each further this many steps, texts are cut shorter, so that the file stays quick to open. */
const STEPS_PER_LIMIT = 1500;

/** `themes` are those remembered for the session's project. */
export function sessionPage(report: BacktrackReport, themes: Theme[] = [], leftOut: string[] = []): string {
  const { session } = report;
  const findings = findingsOf(report);
  const [worst] = report.costliestFirst;
  const first = (worst && shownPartOf(worst)) ?? findings[0]?.part ?? session.turns[0] ?? stepsOf(session)[0];
  const cut = [
    "Detection is heuristic. This page quotes the person's messages. Known kinds of secret are redacted; read before you share.",
    `Long texts are shortened; \`afteraction view ${targetWord(session)} --at 7.3\` gives more of a step.`,
    ...leftOut,
  ];
  return pageText({
    title: excerpt(titleOf(session), MAX_TITLE) || `Session ${shortId(session)}`,
    subtitle: prose(sessionLine({ session: { ...session, title: "" }, chosen: "named" })),
    figures: figuresOf(report, findings),
    main: html`${sessionTimeline(report, findings)}
      <div class="panes">
        ${listsCard(report, findings, themes)}
        <section class="card" aria-labelledby="exchange-heading">
          <div class="toolbar">
            <h2 id="exchange-heading">Exchange <span id="shown" aria-live="polite"></span></h2>${keys(["←", "→"], "step")}
          </div>
          <div class="scroll exchange" id="exchange" tabindex="0" data-first="${first?.cite}" data-first-part="${first?.order}">
            <noscript><p class="empty">Showing the exchange needs JavaScript.</p></noscript>
          </div>
        </section>
      </div>
      ${exchangeTemplate(report, findings, limitsFor(stepsOf(session).length))}`,
    coverage: prose(coverageLine(session.coverage, cut)),
    styles: ["timeline.css", "panes.css", "exchange.css"],
    scripts: ["exchange.js", "timeline.js", "session.js"],
  });
}

function listsCard(report: BacktrackReport, findings: Finding[], themes: Theme[]): Content {
  const opening = openingOf(report);
  const messages = messageItems(report.session, themes);
  const tab = (list: string, name: string, { length }: unknown[]): Content =>
    html`<button type="button" aria-controls="${list}" aria-pressed="${String(list === "findings")}">${name} <small>${number(length)}</small></button>`;
  return html`<section class="card" aria-label="Findings and messages">
    <div class="toolbar">
      <div class="tabs">${tab("findings", "Findings", findings)}${messages.length > 0 && tab("messages", "What the person said", messages)}</div>
      ${keys(["p", "n"], "previous, next")}
    </div>
    <div class="scroll list" id="findings">
      ${opening && html`<div class="opening">${linkedProse(opening)}</div>`}
      <ol>${findings.map(findingItem)}</ol>
      ${findings.length === 0 && html`<p class="empty">Nothing was found in what this session recorded.</p>`}
    </div>
    <div class="scroll list" id="messages" hidden><ol>${messages}</ol></div>
  </section>`;
}

function limitsFor(steps: number): Limits {
  return SHORTENED.findLast((_, index) => steps >= index * STEPS_PER_LIMIT) ?? SHORTENED[0];
}

function keys(names: string[], effect: string): Content {
  return html`<span class="quiet keys">${names.map((name) => html`<kbd>${name}</kbd>`)} ${effect}</span>`;
}

function figuresOf(report: BacktrackReport, findings: Finding[]): Figure[] {
  const { session, totals, waste, backtracks, unsupportedClaims } = report;
  const interventions = findings.filter(({ kind }) => kind === "person").length;
  const time: Figure = { value: duration(totals.activeMs), label: `active, ${count(totals.calls, "call")}` };
  const share: Figure = { value: percent(waste.shareOfTime), label: "of active time", tone: "backtrack" };
  const conduct = [
    countFigure(interventions, "intervention", "person"),
    countFigure(unsupportedClaims.length, "unsupported claim", "claim"),
  ];
  const cost: Figure = {
    value: costText(totals.spend),
    label: waste.spend && totalTokens(waste.spend) ? `${costText(waste.spend)} in backtracks` : "cost",
  };
  // What was not recorded is left out, and not shown as zero.
  return [
    totals.activeMs ? time : countFigure(totals.calls, "call"),
    countFigure(backtracks.length, "backtrack", "backtrack"),
    ...(backtracks.length && totals.activeMs ? [share] : []),
    ...(session.lacks?.details ? [] : conduct),
    ...(totalTokens(totals.spend) ? [cost] : []),
  ];
}

/** Every prompt and step as an article. They stay in a template until the page's script shows those asked for. */
function exchangeTemplate({ session, backtracks }: BacktrackReport, findings: Finding[], limits: Limits): Content {
  const telling = new Set(backtracks.flatMap(({ cause }) => cause?.call ?? []));
  const rendering = { session, places: placesOf(session), limits, citeOf: citeLink, telling };
  const findingsAt = byCite(findings, ({ place }) => place.cite);
  const wasted = new Set<Turn | Step>(backtracks.flatMap(({ steps }) => steps));
  const nameOf = agentNames(session);

  function articleOf(entry: Turn | Step): Content {
    const badges = findingsAt(entry.cite)
      .filter(({ kind }) => kind !== "person")
      .map(({ kind, title }) => html`<span class="badge">${icon(kind)}${title}</span>`);
    return article(rendering, entry, wasted.has(entry) && "in-backtrack", badges);
  }

  function agentSection(agent: Agent): Content {
    const label = html`Subagent started at ${citeLink(agent.startedAt)}: ${nameOf(agent)}`;
    return html`<section><aside>${note(label, agent.brief, limits, "run")}</aside>${agent.steps.map(articleOf)}</section>`;
  }

  return html`<template id="threads">
    <section>${session.turns.flatMap((turn) => [turn, ...turn.steps]).map(articleOf)}</section>${session.agents.map(agentSection)}
  </template>`;
}
