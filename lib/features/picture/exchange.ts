// A prompt or a step as an article, for both pages. Each of its parts has a `data-part`, by which a link can aim at it.
import { costText } from "../../output/cost.ts";
import { errorMessageOf } from "../../session/causes.ts";
import { spendOfSteps } from "../../session/cost.ts";
import type { Agent, Call, Remark, Session, Step, Turn } from "../../session/model.ts";
import type { Note, Places } from "../../session/places.ts";
import { failedOrBlocked, relativePath } from "../../session/query.ts";
import { gistOf } from "../../shell/segment.ts";
import { clock, count, dayAndTime, duration } from "../../util/format.ts";
import { redactField } from "../../util/redaction/redact.ts";
import { excerpt, passage } from "../../util/text.ts";
import { diffOf, type Limits, partsOf, SLOW_CALL_MS } from "../trace/view/blocks.ts";
import { NOTE_LABELS, OPENER_LABELS, outcomeText } from "../trace/view/exchange.ts";
import { type Content, dotted, html } from "./html.ts";

export interface Rendering {
  session: Session;
  places: Places;
  limits: Limits;
  /** A citation as a link, on a page that can open it. */
  citeOf(cite: string): Content;
  /** Calls that did not fail, but whose output says why another did. */
  telling?: Set<Call>;
}

const MAX_SUBJECT = 160;
/** A command this short fits its heading, and an output this short shows its cause without help. */
const MAX_HEADING = 70;
const MAX_SHORT_OUTPUT = 400;
const MAX_SHORT_LINES = 8;
const DIFF_TONES: Record<string, string> = { "+": "added", "-": "removed" };
const CLIENT_NOTES: Note["kind"][] = ["compaction", "api-error", "hook-feedback", "hook-error", "task-notice"];

export function article(rendering: Rendering, entry: Turn | Step, tone?: string | false, badges?: Content): Content {
  const { places, limits, citeOf } = rendering;
  const { cite, at } = entry;
  const parts = partsOf(entry, places).map(
    (part) => html`<div data-part="${part.order}">${partBlock(rendering, part)}</div>`,
  );
  const [facts, body] =
    "opener" in entry
      ? [
          [dayAndTime(at), entry.rewound && "rewound"],
          [note(OPENER_LABELS[entry.opener], entry.text, limits), parts],
        ]
      : [
          [at > 0 && clock(at), stepCost(entry)],
          [parts, places.agentsAt(cite).map((one) => agentLine(rendering, one))],
        ];
  return html`<article class="${tone}" data-cite="${cite}">
    <h3><span>${dotted(citeOf(cite), ...facts)}</span>${badges}</h3>${body}
  </article>`;
}

export function note(label: Content, text: string, limits: Limits, tone = "person"): Content {
  return html`<div class="note ${tone}"><strong>${label}</strong><p class="said">${passage(text, limits.person)}</p></div>`;
}

function stepCost(step: Step): Content {
  const spend = spendOfSteps([step]);
  return !!spend.usd && costText(spend);
}

function partBlock(rendering: Rendering, part: Remark | Call | Note): Content {
  const { limits } = rendering;
  if ("outcome" in part) return callBlock(rendering, part);
  if (part.kind === "said") return html`<p class="said">${passage(part.text, limits.agent)}</p>`;
  if (part.kind === "thought") return limits.thought > 0 && thought(part.text, limits);
  return note(NOTE_LABELS[part.kind], part.text, limits, CLIENT_NOTES.includes(part.kind) ? "run" : "person");
}

function thought(text: string, limits: Limits): Content {
  const whole = html`<p class="said">${passage(text, limits.agent)}</p>`;
  return text.length > MAX_SUBJECT
    ? html`<details class="thought"><summary>${excerpt(text, MAX_SUBJECT)}</summary>${whole}</details>`
    : html`<div class="thought">${whole}</div>`;
}

function agentLine({ citeOf }: Rendering, { steps, startedAt }: Agent): Content {
  return html`<p class="quiet">Subagent of ${count(steps.length, "step")}: ${citeOf(steps[0]?.cite ?? startedAt)}</p>`;
}

function callBlock({ session, limits, telling }: Rendering, call: Call): Content {
  const { tool, file, command, subject, outcome, exitCode, background, output } = call;
  const took = call.endedAt - call.at;
  const about = command ? gistOf(command) : file ? relativePath(session, file) : subject;
  const ending = [outcome !== "ok" && outcomeText(call), !!exitCode && `exit ${exitCode}`, background && "background"];
  const max = outcome === "ok" ? limits.output : limits.trouble;
  const input = inputOf(session, call, limits.input);
  // The cause comes first, since it often lies deep in the output or in the part of it that is left out.
  const cause = (failedOrBlocked(call) || telling?.has(call)) && errorMessageOf(call);
  const isShort = output.length <= Math.min(max, MAX_SHORT_OUTPUT) && output.split("\n").length <= MAX_SHORT_LINES;
  return html`<details class="call ${outcome}">
    <summary>
      <strong>${excerpt(tool, MAX_SUBJECT)}</strong><code>${excerpt(about, MAX_SUBJECT)}</code>
      <span>${dotted(...ending, took >= SLOW_CALL_MS && duration(took))}</span>
      ${cause && html`<samp class="cause ${isShort && !input && "repeated"}">${cause}</samp>`}
    </summary>
    ${input}
    ${max > 0 && output.trim() && html`<pre class="output">${passage(output, max)}</pre>`}
  </details>`;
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
