// The body of an outline: a heading for each turn, a line for each step or for each fold of quiet steps.

import { costText } from "../../output/cost.ts";
import { code } from "../../output/markdown.ts";
import { causeLinesOf } from "../../session/causes.ts";
import { citeRange } from "../../session/citation.ts";
import { totalTokens } from "../../session/cost.ts";
import type { Call, Session } from "../../session/model.ts";
import { byCite, type Note } from "../../session/places.ts";
import { failedOrBlocked } from "../../session/query.ts";
import { clock, count, day, duration } from "../../util/format.ts";
import type { AgentOutline, Outline, StepOutline, Tally, TurnOutline } from "./outline.ts";
import { callsText, type FileName, failedCallText } from "./suspects.ts";
import { citeOfAgent, quoted } from "./view/blocks.ts";
import { labelled, NOTE_LABELS, OPENER_LABELS, outcomeText } from "./view/exchange.ts";

interface OutlineContext {
  session: Session;
  annotations: Annotations;
  detail: Detail;
  fileName: FileName;
}

/** How much an outline shows. To fit the budget, quiet steps fold first; the person's words and trouble go last. */
export interface Detail {
  /** How many quiet steps share a line. At 0 they are left out. */
  fold: number;
  /** The most characters of what a person typed, and of a plan or brief that a model wrote. */
  person: number;
  plan: number;
  /** The most characters of the agent's last words in a turn, and of its words at a step that stands out. */
  reply: number;
  remark: number;
  /** The most characters of a command or a cause, and how many lines of a cause are given. */
  subject: number;
  causes: number;
  /** On a line of quiet steps: the most characters of the agent's words, and how many calls are named. */
  quiet: { remark: number; named: number };
}

/** Each gives up a little more than the one before. */
const CUTS: Partial<Detail>[] = [
  { plan: 1000, reply: 400, remark: 160, subject: 100, quiet: { remark: 120, named: 3 } },
  ...[2, 3, 4, 6, 10, 20].map((fold) => ({ fold })),
  { fold: Infinity, causes: 1 },
  { plan: 500, reply: 250, quiet: { remark: 80, named: 2 } },
  { remark: 100, subject: 80, quiet: { remark: 0, named: 2 } },
  { person: 3000, reply: 160, quiet: { remark: 0, named: 1 } },
  { plan: 250, reply: 100, remark: 70, subject: 70 },
  { fold: 0 },
  { remark: 0 },
  { person: 1500, plan: 120, reply: 0 },
  { person: 600, subject: 60 },
];

export const DETAILS: [Detail, ...Detail[]] = [
  {
    fold: 1,
    person: 6000,
    plan: 2000,
    reply: 700,
    remark: 240,
    subject: 160,
    causes: 2,
    quiet: { remark: 240, named: 6 },
  },
];
for (const cut of CUTS) DETAILS.push({ ...(DETAILS.at(-1) ?? DETAILS[0]), ...cut });

const MAX_ANNOTATIONS = 8;

/** What the analyses found at a step or a turn, in a few words each. */
type Annotations = (cite: string) => string[];

export function turnFacts(
  { turn, steps, activeMs, spend, tally, files }: TurnOutline,
  annotations: Annotations,
): string[] {
  const facts = [
    count(steps.length, "step"),
    activeMs >= 1000 && duration(activeMs),
    totalTokens(spend) && costText(spend),
    files.length && `${count(files.length, "file")} edited`,
    ...troubleCounts(tally),
    ...annotations(turn.cite),
    turn.rewound && "**rewound**",
    turn.own && "afteraction's own",
  ];
  return facts.filter((fact) => typeof fact === "string");
}

export function* turnLines(context: OutlineContext, outline: TurnOutline, previous?: TurnOutline): Generator<string> {
  const { turn, notes, steps } = outline;
  const { detail, annotations, session } = context;
  const newDay = day(turn.at) !== day(previous?.turn.at || session.startedAt);
  const time = turn.at > 0 ? `${newDay ? `${day(turn.at)} ` : ""}${clock(turn.at).slice(0, 5)}` : [];
  yield `### ${[turn.cite, time, turnFacts(outline, annotations)].flat().join(" · ")}`;
  const typed = turn.opener === "prompt" || turn.opener === "command";
  if (turn.text) yield* quoted(`**${OPENER_LABELS[turn.opener]}:**`, turn.text, typed ? detail.person : detail.plan);
  for (const note of notes.filter(isEventful)) yield `- ${noteText(note, detail)}`;
  // A person's next words answer the agent's last ones.
  const last = steps.at(-1);
  yield* stepLines(context, steps, "", detail.reply && !turn.own && saidIn(last) ? last : undefined);
}

export function annotationsOf({ backtracks, unsupportedClaims, bypasses, spikes, commits }: Outline): Annotations {
  const annotations = [
    ...backtracks.flatMap(({ type, attempts: [first], resolvedBy }) => {
      if (type === "iteration_struggle") return { cite: first.cite, text: "**rework begins**" };
      return resolvedBy ? { cite: resolvedBy.cite, text: `**resolves ${first.cite}**` } : [];
    }),
    ...unsupportedClaims.map(({ cite, status, kind }) => ({ cite, text: `**${status} claim (${kind})**` })),
    ...bypasses.map(({ call }) => ({ cite: call.cite, text: "**bypassed a check**" })),
    ...spikes.map((spike) => ({ cite: spike.cite, text: `**cost spike** (${Math.round(spike.times)}× the median)` })),
    ...commits.map(({ call, hash = "" }) => ({ cite: call.cite, text: `committed ${code(hash)}`.trim() })),
  ];
  const at = byCite(annotations, ({ cite }) => cite);
  return (cite) => [...new Set(at(cite).map(({ text }) => text))].slice(0, MAX_ANNOTATIONS);
}

/** The counts that are not zero. */
export function troubleCounts({ failed, refused, blocked, interrupts }: Tally): string[] {
  const counts = [
    failed && `${count(failed, "call")} failed`,
    refused && `${count(refused, "call")} refused`,
    blocked && `${count(blocked, "call")} blocked`,
    interrupts && count(interrupts, "interrupt"),
  ];
  return counts.filter((text) => typeof text === "string");
}

function* stepLines(
  context: OutlineContext,
  steps: StepOutline[],
  indent: string,
  reply?: StepOutline,
): Generator<string> {
  const { detail } = context;
  let quiet: StepOutline[] = [];
  function* fold(): Generator<string> {
    if (quiet.length && detail.fold) yield `${indent}- ${headline(context, quiet, detail.quiet)}`;
    quiet = [];
  }
  for (const outline of steps) {
    if (outline !== reply && isQuiet(context, outline)) {
      quiet.push(outline);
      if (quiet.length === detail.fold) yield* fold();
      continue;
    }
    yield* fold();
    const { step, notes } = outline;
    const wording = {
      remark: outline === reply ? detail.reply : detail.remark,
      named: Math.max(1, detail.quiet.named),
    };
    const head = `${indent}- ${headline(context, [outline], wording)}`;
    const [first, ...others] = withRepeatCounts(
      step.calls.filter(isTroubled).map((call) => troubleText(context, call)),
    );
    yield first ? `${head} · ${first}` : head;
    const noted = withRepeatCounts(notes.filter(isEventful).map((note) => noteText(note, detail)));
    for (const text of [...others, ...noted]) yield `${indent}  - ${text}`;
    for (const agent of outline.agents) yield* agentLines(context, agent);
  }
  yield* fold();
}

/** A subagent's quiet steps are never listed: its line gives the range that opens them. */
function* agentLines(context: OutlineContext, { agent, steps, spend, tally, files }: AgentOutline): Generator<string> {
  const facts = [
    `Subagent ${citeOfAgent(agent)}`,
    totalTokens(spend) && costText(spend),
    files.length && `${count(files.length, "file")} edited`,
    ...troubleCounts(tally),
  ];
  yield `  - ${facts.filter(Boolean).join(" · ")}`;
  yield* stepLines({ ...context, detail: { ...context.detail, fold: 0 } }, steps, "    ");
}

function isQuiet({ annotations }: OutlineContext, { step, notes, agents }: StepOutline): boolean {
  const eventful = agents.length > 0 || notes.some(isEventful);
  return !eventful && !step.calls.some(isTroubled) && annotations(step.cite).length === 0;
}

/** A background call's own line shows how it ended. */
function isEventful({ kind }: Note): boolean {
  return kind !== "task-notice";
}

/** Each text once, with how often it came. */
function withRepeatCounts(texts: string[]): string[] {
  const times = new Map<string, number>();
  for (const text of texts) times.set(text, (times.get(text) ?? 0) + 1);
  return [...times].map(([text, total]) => (total > 1 ? `${text} (×${total})` : text));
}

function isTroubled({ outcome, own }: Call): boolean {
  return !own && outcome !== "ok" && outcome !== "probe";
}

function saidIn(outline?: StepOutline): string | undefined {
  return outline?.step.remarks.find(({ kind }) => kind === "said")?.text;
}

/** The place of some steps, the first thing said in them, and the calls that went well. */
function headline(context: OutlineContext, steps: StepOutline[], { remark, named }: Detail["quiet"]): string {
  const cite = citeRange(steps[0]?.step.cite ?? "", steps.at(-1)?.step.cite ?? "");
  const said = remark ? saidIn(steps.find(saidIn)) : undefined;
  const calls = steps.flatMap(({ step }) => step.calls.filter((call) => !isTroubled(call)));
  const parts = [
    cite,
    said && `said ${code(said, remark)}`,
    callsText(calls, context.fileName, named, context.detail.subject * (calls.length > 1 ? 0.6 : 1)),
  ];
  return [...parts, ...context.annotations(cite)].filter(Boolean).join(" · ");
}

function troubleText({ session, detail }: OutlineContext, call: Call): string {
  const causes = failedOrBlocked(call) ? causeLinesOf(call, detail.causes) : [];
  const cause = causes.map((line) => code(line, detail.subject * 1.5)).join(", ");
  return `${labelled(outcomeText(call), failedCallText(session, call, detail.subject))}${cause && ` → ${cause}`}`;
}

function noteText({ kind, text }: Note, detail: Detail): string {
  const byClient = /^(?:hook|api)-/.test(kind);
  return labelled(NOTE_LABELS[kind], code(text, byClient ? detail.subject * 2 : detail.person));
}
