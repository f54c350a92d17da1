// Every prompt and step as an article. They lie inert in a template until the page's script shows those asked for.

import { spendOfSteps } from "../../../session/cost.ts";
import type { Agent, Call, Remark, Session, Step, Turn } from "../../../session/model.ts";
import { byCite, type Note, placesOf } from "../../../session/places.ts";
import { relativePath } from "../../../session/query.ts";
import { causeLines } from "../../../shell/cause.ts";
import { gistOf } from "../../../shell/segment.ts";
import { clock, count, dayAndTime, dollars, duration } from "../../../util/format.ts";
import { redactField } from "../../../util/redaction/redact.ts";
import { excerpt, passage } from "../../../util/text.ts";
import type { BacktrackReport } from "../../backtrack/explain/report.ts";
import { diffOf, type Limits } from "../../trace/exchange/blocks.ts";
import { NOTES, OPENERS, outcomeText } from "../../trace/exchange/labels.ts";
import { wentWrong } from "../../trace/outline/streaks.ts";
import { type Content, dotted, html } from "../markup.ts";
import { citeLink } from "../prose.ts";
import { icon } from "../shapes.ts";
import type { Finding } from "./findings.ts";

const MAX_SUBJECT = 160;
/** A command this short fits its heading, and an output this short shows its cause without help. */
const MAX_HEADING = 70;
const MAX_GLANCED = 600;
const SLOW_CALL_MS = 10_000;
const DIFF_TONES: Record<string, string> = { "+": "added", "-": "removed" };

export function exchangeTemplate({ session, episodes }: BacktrackReport, findings: Finding[], limits: Limits): Content {
  const places = placesOf(session);
  const findingsAt = byCite(findings, ({ place }) => place.cite);
  const wasted = new Set(episodes.flatMap(({ steps }) => steps));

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
    return note(NOTES[item.kind], item.text, limits);
  }

  function stepArticle(step: Step): Content {
    const { cite, at, remarks, calls } = step;
    const { usd } = spendOfSteps([step]);
    const parts = [...remarks, ...calls, ...places.notesAt(cite)].sort((a, b) => a.order - b.order);
    const body = [parts.map(part), places.agentsAt(cite).map(agentLink)];
    return article(cite, [at > 0 && clock(at), !!usd && dollars(usd)], body, wasted.has(step) && "in-backtrack");
  }

  function turnArticles({ cite, at, opener, text, rewound, steps }: Turn): Content {
    const body = [note(OPENERS[opener], text, limits), places.notesAt(cite).map(part)];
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
  const cause = wentWrong(call) && causeLines(output).join("\n");
  const inPlainSight = output.length <= MAX_GLANCED && "repeated";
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
