// What was said and done, in the order it happened.

import { diffLines } from "diff";
import { code } from "../../../output/markdown.ts";
import { pathCode } from "../../../output/session-frame.ts";
import { citeRange } from "../../../session/citation.ts";
import { spendOfSteps } from "../../../session/cost.ts";
import type { Agent, Call, Edit, Remark, Session, Step, Turn } from "../../../session/model.ts";
import type { Note, Places } from "../../../session/places.ts";
import { gistOf } from "../../../shell/segment.ts";
import { clock, count, dayAndTime, dollars, duration } from "../../../util/format.ts";
import { redactField } from "../../../util/redaction/redact.ts";
import { clean } from "../../../util/text.ts";
import { toolName } from "../../backtrack/output/phrases.ts";
import { hookedActionOf } from "../../claims/runs.ts";
import { labelled, NOTES, OPENERS, outcomeText } from "./labels.ts";
import { logDigest } from "./log.ts";
import { quoted } from "./quoted.ts";

/** The most characters shown of each kind of text. */
export interface Limits {
  person: number;
  agent: number;
  thought: number;
  input: number;
  /** The output of a call that did not go well, and of one that did. */
  trouble: number;
  output: number;
  /** A longer file that was read is left out. */
  file: number;
  /** In lines: of a longer log, only those that matter are shown. */
  log: number;
}

const ALL = Infinity;
export const WHOLE: Limits = {
  person: ALL,
  agent: ALL,
  thought: ALL,
  input: ALL,
  trouble: ALL,
  output: ALL,
  file: ALL,
  log: ALL,
};
export const WHOLE_BUT_LOGS: Limits = { ...WHOLE, log: 60 };
export const SHORTENED: [Limits, ...Limits[]] = [
  { person: 8000, agent: 4000, thought: 800, input: 4000, trouble: 6000, output: 1500, file: 600, log: 20 },
  { person: 6000, agent: 2000, thought: 600, input: 1500, trouble: 4000, output: 1000, file: 600, log: 20 },
  { person: 4000, agent: 1200, thought: 400, input: 800, trouble: 2500, output: 400, file: 400, log: 10 },
  { person: 4000, agent: 800, thought: 300, input: 400, trouble: 1500, output: 200, file: 0, log: 10 },
  { person: 3000, agent: 600, thought: 200, input: 300, trouble: 1000, output: 0, file: 0, log: 10 },
];

const MAX_DIFF_WORK = 500;
const SLOW_CALL_MS = 10_000;
/** A shorter text is quicker to read again than to look up. */
const MIN_REPEAT = 200;

/** One pass over some entries. */
export interface Reading {
  session: Session;
  places: Places;
  limits: Limits;
  /** Where each long command or result was first shown. */
  shown: Map<string, string>;
}

export function entryBlocks(reading: Reading, entry: Turn | Step, mark = ""): Iterable<string> {
  return "opener" in entry ? promptBlocks(reading, entry, mark) : stepBlocks(reading, entry, mark);
}

function* promptBlocks({ places, limits }: Reading, turn: Turn, mark: string): Generator<string> {
  const facts = [turn.cite, dayAndTime(turn.at), turn.rewound && "rewound", mark];
  yield `## ${facts.filter(Boolean).join(" · ")}`;
  if (turn.text) yield* quoted(`**${OPENERS[turn.opener]}:**`, turn.text, limits.person);
  for (const note of places.notesAt(turn.cite)) yield* noteBlocks(note, limits);
}

function* stepBlocks(reading: Reading, step: Step, mark: string): Generator<string> {
  const { places, limits } = reading;
  const { usd } = spendOfSteps([step]);
  const facts = [step.cite, step.at > 0 && clock(step.at), usd && dollars(usd), mark];
  yield `### ${facts.filter(Boolean).join(" · ")}`;
  for (const part of partsOf(step, places)) {
    if ("outcome" in part) yield* callBlocks(reading, part);
    else if (!isRemark(part)) yield* noteBlocks(part, limits);
    else if (part.kind === "said") yield* quoted("**Agent:**", part.text, limits.agent);
    else yield* quoted("**Agent, thinking:**", part.text, limits.thought);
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

function* callBlocks(reading: Reading, call: Call): Generator<string> {
  const { session, limits } = reading;
  const took = call.endedAt - call.at;
  const facts = [
    `**${toolName(call)}**${call.file ? ` ${pathCode(session, call.file)}` : ""}`,
    call.outcome === "ok" ? "ok" : `**${outcomeText(call)}**`,
    call.exitCode && `exit ${call.exitCode}`,
    call.background && "in the background",
    took >= SLOW_CALL_MS && duration(took),
  ];
  yield facts.filter(Boolean).join(" · ");
  if (call.command) {
    // A commit's message is longer than all the rest, and is given again with every try.
    const command = isShortened(limits) && hookedActionOf(call) ? gistOf(call.command) : call.command;
    yield* repeated(reading, call, "Command", command) ?? quoted("Command:", command, limits.input, call.dialect);
  } else if (call.edits?.length) {
    for (const edit of call.edits) {
      const lead = edit.file === call.file ? "Change:" : `Change to ${pathCode(session, edit.file)}:`;
      yield* quoted(lead, diffOf(edit), limits.input, "diff");
    }
  } else {
    for (const [name, value] of Object.entries(call.input)) {
      const text = typeof value === "string" ? redactField(name, value) : (JSON.stringify(value) ?? "");
      if (value !== call.file && text) yield* quoted(`${code(name, 40)}:`, text, limits.input);
    }
  }
  if (call.output.trim()) yield* resultBlocks(reading, call);
}

function resultBlocks(reading: Reading, call: Call): Iterable<string> {
  const { limits } = reading;
  const { kind, outcome, output } = call;
  const wentWell = outcome === "ok";
  // A successful edit only echoes itself.
  if (wentWell && kind === "edit" && isShortened(limits)) return [];
  if (wentWell && kind === "read") return quoted("Result:", output, output.length > limits.file ? 0 : ALL);
  const text = logDigest(call, limits.log) ?? output;
  return (
    repeated(reading, call, "Result", output) ?? quoted("Result:", text, wentWell ? limits.output : limits.trouble)
  );
}

function isShortened(limits: Limits): boolean {
  return limits.output < ALL;
}

/** The line that stands for a long text which was shown before. */
function repeated({ shown, limits }: Reading, { cite }: Call, label: string, text: string): string[] | undefined {
  if (text.length < MIN_REPEAT || !isShortened(limits)) return undefined;
  const first = shown.get(text);
  if (!first) shown.set(text, cite);
  return first ? [`${label}: the same as at ${first}`] : undefined;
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
