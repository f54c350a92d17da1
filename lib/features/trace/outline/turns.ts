// The body of an outline: a heading for each turn, a line for each step or for each fold of quiet steps.

import { code } from "../../../output/markdown.ts";
import { citeRange } from "../../../session/citation.ts";
import { totalTokens } from "../../../session/cost.ts";
import type { Call, Session } from "../../../session/model.ts";
import type { Note } from "../../../session/places.ts";
import { causeLines } from "../../../shell/cause.ts";
import { sumOf } from "../../../util/collections.ts";
import { clock, count, day, dollars, duration } from "../../../util/format.ts";
import { citeOfAgent } from "../exchange/blocks.ts";
import { labelled, NOTES, OPENERS, outcomeText } from "../exchange/labels.ts";
import { quoted } from "../exchange/quoted.ts";
import { callsText, type FileName, failedCallText } from "./calls.ts";
import type { Detail } from "./detail.ts";
import { type Marks, troubleCounts } from "./marks.ts";
import type { AgentOutline, StepOutline, TurnOutline } from "./outline.ts";
import { wentWrong } from "./streaks.ts";

export interface Sheet {
  session: Session;
  marks: Marks;
  detail: Detail;
  fileName: FileName;
}

export function turnFacts({ turn, steps, activeMs, spend, tally, files }: TurnOutline, marks: Marks): string[] {
  const facts = [
    count(steps.length, "step"),
    activeMs >= 1000 && duration(activeMs),
    spend.unpriced.length > 0 && spend.usd === null
      ? count(totalTokens(spend), "token")
      : spend.usd && dollars(spend.usd),
    files.length && `${count(files.length, "file")} edited`,
    ...troubleCounts(tally),
    ...marks(turn.cite),
    turn.rewound && "**rewound**",
    turn.own && "afteraction's own",
  ];
  return facts.filter((fact) => typeof fact === "string");
}

export function* turnLines(sheet: Sheet, outline: TurnOutline, previous?: TurnOutline): Generator<string> {
  const { turn, notes, steps } = outline;
  const { detail, marks, session } = sheet;
  const newDay = day(turn.at) !== day(previous?.turn.at || session.startedAt);
  const time = turn.at > 0 ? `${newDay ? `${day(turn.at)} ` : ""}${clock(turn.at).slice(0, 5)}` : [];
  yield `### ${[turn.cite, time, turnFacts(outline, marks)].flat().join(" · ")}`;
  const typed = turn.opener === "prompt" || turn.opener === "command";
  if (turn.text) yield* quoted(`**${OPENERS[turn.opener]}:**`, turn.text, typed ? detail.person : detail.plan);
  for (const note of notes.filter(isEventful)) yield `- ${noteText(note, detail)}`;
  // A person's next words answer the agent's last ones.
  const last = steps.at(-1);
  yield* stepLines(sheet, steps, "", detail.reply && !turn.own && saidIn(last) ? last : undefined);
}

function* stepLines(sheet: Sheet, steps: StepOutline[], indent: string, reply?: StepOutline): Generator<string> {
  const { detail } = sheet;
  let quiet: StepOutline[] = [];
  function* fold(): Generator<string> {
    if (quiet.length && detail.fold) yield `${indent}- ${headline(sheet, quiet, detail.quiet)}`;
    quiet = [];
  }
  for (const outline of steps) {
    if (outline !== reply && isQuiet(sheet, outline)) {
      if (quiet.push(outline) === detail.fold) yield* fold();
      continue;
    }
    yield* fold();
    const { step, notes } = outline;
    const wording = {
      remark: outline === reply ? detail.reply : detail.remark,
      named: Math.max(1, detail.quiet.named),
    };
    const head = `${indent}- ${headline(sheet, [outline], wording)}`;
    const [first, ...others] = counted(step.calls.filter(isTroubled).map((call) => troubleText(sheet, call)));
    yield first ? `${head} · ${first}` : head;
    const noted = counted(notes.filter(isEventful).map((note) => noteText(note, detail)));
    for (const text of [...others, ...noted]) yield `${indent}  - ${text}`;
    for (const agent of outline.agents) yield* agentLines(sheet, agent);
  }
  yield* fold();
}

// A subagent's quiet steps are never listed: its line gives the range that opens them.
function* agentLines(sheet: Sheet, { agent, steps, spend, tally, files }: AgentOutline): Generator<string> {
  const facts = [
    `Subagent ${citeOfAgent(agent)}`,
    spend.usd && dollars(spend.usd),
    files.length && `${count(files.length, "file")} edited`,
    ...troubleCounts(tally),
  ];
  yield `  - ${facts.filter(Boolean).join(" · ")}`;
  yield* stepLines({ ...sheet, detail: { ...sheet.detail, fold: 0 } }, steps, "    ");
}

function isQuiet({ marks }: Sheet, { step, notes, agents }: StepOutline): boolean {
  const eventful = agents.length > 0 || notes.some(isEventful);
  return !eventful && !step.calls.some(isTroubled) && marks(step.cite).length === 0;
}

/** A background call's own line shows how it ended. */
function isEventful({ kind }: Note): boolean {
  return kind !== "task-notice";
}

/** Each text once, with how often it came. */
function counted(texts: string[]): string[] {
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

/** The place and cost of some steps, the first thing said in them, and the calls that went well. */
function headline(sheet: Sheet, steps: StepOutline[], { remark, named }: Detail["quiet"]): string {
  const cite = citeRange(steps[0]?.step.cite ?? "", steps.at(-1)?.step.cite ?? "");
  const usd = sumOf(steps, ({ spend }) => spend.usd ?? 0);
  const said = remark ? saidIn(steps.find(saidIn)) : undefined;
  const calls = steps.flatMap(({ step }) => step.calls.filter((call) => !isTroubled(call)));
  const parts = [
    usd ? `${cite} ${dollars(usd)}` : cite,
    said && `said ${code(said, remark)}`,
    callsText(calls, sheet.fileName, named, sheet.detail.subject * (calls.length > 1 ? 0.6 : 1)),
  ];
  return [...parts, ...sheet.marks(cite)].filter(Boolean).join(" · ");
}

function troubleText({ session, detail }: Sheet, call: Call): string {
  const causes = wentWrong(call) ? causeLines(call.output, detail.causes) : [];
  const cause = causes.map((line) => code(line, detail.subject * 1.5)).join(", ");
  return `${labelled(outcomeText(call), failedCallText(session, call, detail.subject))}${cause && ` → ${cause}`}`;
}

function noteText({ kind, text }: Note, detail: Detail): string {
  const byClient = /^(?:hook|api)-/.test(kind);
  return labelled(NOTES[kind], code(text, byClient ? detail.subject * 2 : detail.person));
}
