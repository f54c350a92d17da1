// The picture of one session. Its figures are the backtrack report's.

import { costText } from "../../output/cost.ts";
import { coverageLine, sessionLine, targetWord, titleOf } from "../../output/session-frame.ts";
import { errorMessageOf } from "../../session/causes.ts";
import { spendOfSteps, totalTokens } from "../../session/cost.ts";
import type { Agent, Call, Remark, Session, Step, Turn } from "../../session/model.ts";
import { byCite, type Note, placesOf } from "../../session/places.ts";
import { failedOrBlocked, relativePath, shortId, stepsOf } from "../../session/query.ts";
import { gistOf } from "../../shell/segment.ts";
import { clock, count, dayAndTime, duration, percent } from "../../util/format.ts";
import { redactField } from "../../util/redaction/redact.ts";
import { excerpt, passage } from "../../util/text.ts";
import { openingOf } from "../backtrack/opening.ts";
import type { BacktrackReport } from "../backtrack/report.ts";
import { diffOf, type Limits, partsOf, SHORTENED, SLOW_CALL_MS } from "../trace/view/blocks.ts";
import { NOTE_LABELS, OPENER_LABELS, outcomeText } from "../trace/view/exchange.ts";
import { type Content, citeLink, dotted, html, icon, linkedProse, prose } from "./html.ts";
import { countFigure, type Figure, pageText } from "./page.ts";
import { type Finding, findingItem, findingsOf } from "./session-findings.ts";
import { sessionTimeline } from "./session-timeline.ts";

const MAX_TITLE = 160;
/** With each further this many steps, texts are cut shorter, so that the file stays quick to open. */
const STEPS_PER_LIMIT = 1500;

const MAX_SUBJECT = 160;
/** A command this short fits its heading, and an output this short shows its cause without help. */
const MAX_HEADING = 70;
const MAX_SHORT_OUTPUT = 600;
const DIFF_TONES: Record<string, string> = { "+": "added", "-": "removed" };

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
    main: html`${sessionTimeline(report, findings)}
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
  const places = placesOf(session);
  const findingsAt = byCite(findings, ({ place }) => place.cite);
  const wasted = new Set(backtracks.flatMap(({ steps }) => steps));

  function article(cite: string, facts: Content[], body: Content, tone?: string | false): Content {
    const badges = findingsAt(cite)
      .filter(({ kind }) => kind !== "person")
      .map(({ kind, title }) => html`<span class="badge">${icon(kind)}${title}</span>`);
    return html`<article class="${tone}" data-cite="${cite}">
      <h3><span>${dotted(citeLink(cite), ...facts)}</span>${badges}</h3>${body}
    </article>`;
  }

  function part(item: Remark | Call | Note): Content {
    if ("outcome" in item) return callBlock(session, item, limits);
    if (item.kind === "said") return html`<p class="said">${passage(item.text, limits.agent)}</p>`;
    if (item.kind === "thought") return thought(item.text, limits);
    return note(NOTE_LABELS[item.kind], item.text, limits);
  }

  function stepArticle(step: Step): Content {
    const { cite, at } = step;
    const spend = spendOfSteps([step]);
    const body = [partsOf(step, places).map(part), places.agentsAt(cite).map(agentLink)];
    return article(
      cite,
      [at > 0 && clock(at), !!spend.usd && costText(spend)],
      body,
      wasted.has(step) && "in-backtrack",
    );
  }

  function turnArticles({ cite, at, opener, text, rewound, steps }: Turn): Content {
    const body = [note(OPENER_LABELS[opener], text, limits), places.notesAt(cite).map(part)];
    return [article(cite, [dayAndTime(at), rewound && "rewound"], body), steps.map(stepArticle)];
  }

  const agentSection = ({ brief, startedAt, steps }: Agent): Content =>
    html`<section>
      <aside>${note(html`Subagent started at ${citeLink(startedAt)}`, brief, limits)}</aside>${steps.map(stepArticle)}
    </section>`;

  return html`<template id="threads">
    <section>${session.turns.map(turnArticles)}</section>${session.agents.map(agentSection)}
  </template>`;
}

function note(label: Content, text: string, limits: Limits): Content {
  return html`<div class="note"><strong>${label}</strong><p class="said">${passage(text, limits.person)}</p></div>`;
}

function thought(text: string, limits: Limits): Content {
  const whole = html`<p class="said">${passage(text, limits.agent)}</p>`;
  return text.length > MAX_SUBJECT
    ? html`<details class="thought"><summary>${excerpt(text, MAX_SUBJECT)}</summary>${whole}</details>`
    : html`<div class="thought">${whole}</div>`;
}

function agentLink({ steps, startedAt }: Agent): Content {
  return html`<p class="quiet">Subagent of ${count(steps.length, "step")}: ${citeLink(steps[0]?.cite ?? startedAt)}</p>`;
}

function callBlock(session: Session, call: Call, limits: Limits): Content {
  const { tool, file, command, subject, outcome, exitCode, background, output } = call;
  const took = call.endedAt - call.at;
  const about = command ? gistOf(command) : file ? relativePath(session, file) : subject;
  const ending = [outcome !== "ok" && outcomeText(call), !!exitCode && `exit ${exitCode}`, background && "background"];
  const max = outcome === "ok" ? limits.output : limits.trouble;
  // The line that names the cause often lies in the part of a long output that is left out.
  const cause = failedOrBlocked(call) && errorMessageOf(call);
  const inPlainSight = output.length <= MAX_SHORT_OUTPUT && "repeated";
  return html`<div class="call ${outcome}"><details>
    <summary>
      <strong>${excerpt(tool, MAX_SUBJECT)}</strong><code>${excerpt(about, MAX_SUBJECT)}</code>
      <span>${dotted(...ending, took >= SLOW_CALL_MS && duration(took))}</span>
    </summary>
    ${inputOf(session, call, limits.input)}
    ${max > 0 && output.trim() && html`<pre class="output">${passage(output, max)}</pre>`}
  </details>${cause && html`<pre class="cause ${inPlainSight}">${cause}</pre>`}</div>`;
}

function inputOf(session: Session, { command, edits, file, input }: Call, max: number): Content {
  if (command) {
    const isInHeading = excerpt(gistOf(command), MAX_HEADING) === command;
    return !isInHeading && html`<pre>${passage(command, max)}</pre>`;
  }
  if (edits?.length) {
    return edits.map((edit) => {
      const lines = passage(diffOf(edit), max).split("\n").slice(1);
      const name = edit.file !== file && html`<b>${relativePath(session, edit.file)}</b>`;
      return html`<pre class="diff">${name}${lines.map((line) => html`<span class="${DIFF_TONES[line.charAt(0)]}">${line}</span>`)}</pre>`;
    });
  }
  const fields = Object.entries(input)
    .filter(([, value]) => value !== file)
    .map(([name, value]) => `${name}: ${typeof value === "string" ? redactField(name, value) : JSON.stringify(value)}`);
  return fields.length > 0 && html`<pre>${passage(fields.join("\n"), max)}</pre>`;
}
