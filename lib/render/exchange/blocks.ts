// What was said and done, in the order it happened.
import { diffLines } from "diff";
import type { Note, Places } from "../../analysis/outline/places.ts";
import { citeRange } from "../../session/citation.ts";
import { spendOfSteps } from "../../session/cost.ts";
import type { Agent, Call, Edit, Remark, Session, Step, Turn } from "../../session/model.ts";
import { clean } from "../../text/clean.ts";
import { clock, count, dayAndTime, dollars, duration } from "../../text/format.ts";
import { toolName } from "../backtrack/phrases.ts";
import { code } from "../markdown.ts";
import { pathCode } from "../session-frame.ts";
import { labelled, NOTES, OPENERS, outcomeText } from "./labels.ts";
import { quoted } from "./quoted.ts";

/** The most characters shown of each kind of text. */
export interface Limits {
  person: number;
  agent: number;
  input: number;
  /** The output of a call that did not go well, and of one that did. */
  trouble: number;
  output: number;
}

export const WHOLE: Limits = {
  person: Infinity,
  agent: Infinity,
  input: Infinity,
  trouble: Infinity,
  output: Infinity,
};
export const SHORTENED: [Limits, ...Limits[]] = [
  { person: 8000, agent: 4000, input: 4000, trouble: 6000, output: 1500 },
  { person: 6000, agent: 2000, input: 1500, trouble: 4000, output: 1000 },
  { person: 4000, agent: 1200, input: 800, trouble: 2500, output: 400 },
  { person: 4000, agent: 800, input: 400, trouble: 1500, output: 200 },
  { person: 3000, agent: 600, input: 300, trouble: 1000, output: 0 },
];

const MAX_DIFF_WORK = 500;
const SLOW_CALL_MS = 10_000;

export function entryBlocks(
  session: Session,
  entry: Turn | Step,
  places: Places,
  limits: Limits,
  mark = "",
): Iterable<string> {
  return "opener" in entry
    ? promptBlocks(entry, places, limits, mark)
    : stepBlocks(session, entry, places, limits, mark);
}

function* promptBlocks(turn: Turn, places: Places, limits: Limits, mark: string): Generator<string> {
  const facts = [turn.cite, dayAndTime(turn.at), turn.rewound && "rewound", mark];
  yield `## ${facts.filter(Boolean).join(" · ")}`;
  if (turn.text) yield* quoted(`**${OPENERS[turn.opener]}:**`, turn.text, limits.person);
  for (const note of places.notesAt(turn.cite)) yield* noteBlocks(note, limits);
}

function* stepBlocks(session: Session, step: Step, places: Places, limits: Limits, mark: string): Generator<string> {
  const { usd } = spendOfSteps([step]);
  const facts = [step.cite, step.at > 0 && clock(step.at), usd && dollars(usd), mark];
  yield `### ${facts.filter(Boolean).join(" · ")}`;
  for (const part of partsOf(step, places)) {
    if ("outcome" in part) yield* callBlocks(session, part, limits);
    else if (!isRemark(part)) yield* noteBlocks(part, limits);
    else yield* quoted(part.kind === "said" ? "**Agent:**" : "**Agent, thinking:**", part.text, limits.agent);
  }
  for (const agent of places.agentsAt(step.cite)) {
    yield `Subagent of ${count(agent.steps.length, "step")}: ${citeOfAgent(agent)}`;
  }
}

export function citeOfAgent({ steps, startedAt }: Agent): string {
  return citeRange(steps[0]?.cite ?? startedAt, steps.at(-1)?.cite ?? startedAt);
}

export function partsOf(entry: Turn | Step, places: Places): (Remark | Call | Note)[] {
  const own = "opener" in entry ? [] : [...entry.remarks, ...entry.calls];
  return [...own, ...places.notesAt(entry.cite)].sort((a, b) => a.order - b.order);
}

export function isRemark(part: Remark | Note): part is Remark {
  return part.kind === "said" || part.kind === "thought";
}

function noteBlocks({ kind, text }: Note, limits: Limits): Iterable<string> {
  return text ? quoted(`**${NOTES[kind]}:**`, text, limits.person) : [labelled(NOTES[kind], "")];
}

function* callBlocks(session: Session, call: Call, limits: Limits): Generator<string> {
  const took = call.endedAt - call.at;
  const facts = [
    `**${toolName(call)}**${call.file ? ` ${pathCode(session, call.file)}` : ""}`,
    call.outcome === "ok" ? "ok" : `**${outcomeText(call)}**`,
    call.exitCode && `exit ${call.exitCode}`,
    call.background && "in the background",
    took >= SLOW_CALL_MS && duration(took),
  ];
  yield facts.filter(Boolean).join(" · ");
  if (call.command) yield* quoted("Command:", call.command, limits.input, call.dialect);
  else if (call.edits?.length) {
    for (const edit of call.edits) {
      const lead = edit.file === call.file ? "Change:" : `Change to ${pathCode(session, edit.file)}:`;
      yield* quoted(lead, diffOf(edit), limits.input, "diff");
    }
  } else {
    for (const [name, value] of Object.entries(call.input)) {
      const text = typeof value === "string" ? value : (JSON.stringify(value) ?? "");
      if (value !== call.file && text) yield* quoted(`${code(name, 40)}:`, text, limits.input);
    }
  }
  const max = call.outcome === "ok" ? limits.output : limits.trouble;
  // Where room is short, a successful edit's echo of itself is the first thing to go.
  const echo = call.outcome === "ok" && call.kind === "edit" && limits !== WHOLE;
  if (call.output.trim() && !echo) yield* quoted("Result:", call.output, max);
}

export function diffOf({ before = "", after }: Edit): string {
  const [old = "", fresh = ""] = [before, after].map((text) => text && `${clean(text).replace(/\n$/, "")}\n`);
  const changes = diffLines(old, fresh, { maxEditLength: MAX_DIFF_WORK }) ?? [
    { value: old, added: false, removed: true },
    { value: fresh, added: true, removed: false },
  ];
  const lines = changes.flatMap(({ value, added, removed }) =>
    value
      .split("\n")
      .slice(0, -1)
      .map((line) => `${added ? "+" : removed ? "-" : " "}${line}`),
  );
  // The header keeps even a one-line change in a fence, where its sign reads as one.
  return ["@@", ...lines].join("\n");
}
