// Prompts and steps as Markdown blocks, in the order they happened. Long texts are cut, and logs reduced to an excerpt.

import { diffLines } from "diff";
import { costText } from "../../../output/cost.ts";
import { code, fence } from "../../../output/markdown.ts";
import { pathCode } from "../../../output/session-frame.ts";
import { causeLinesOf } from "../../../session/causes.ts";
import { citeRange } from "../../../session/citation.ts";
import { showsCommit } from "../../../session/commits.ts";
import { spendOfSteps } from "../../../session/cost.ts";
import type { Agent, Call, Edit, Remark, Session, Step, Turn } from "../../../session/model.ts";
import type { Note, Places } from "../../../session/places.ts";
import { CHECK_KINDS } from "../../../shell/programs.ts";
import { gistOf } from "../../../shell/segment.ts";
import { showsPass, showsRedCheck } from "../../../shell/signs.ts";
import { clock, count, dayAndTime, duration } from "../../../util/format.ts";
import { redactField } from "../../../util/redaction/redact.ts";
import { clean, clip, passage } from "../../../util/text.ts";
import { toolName } from "../../backtrack/describe.ts";
import { checksRunBy, hookedActionOf } from "../../claims/runs.ts";
import { labelled, NOTE_LABELS, OPENER_LABELS, outcomeText } from "./exchange.ts";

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
/** From this long on, a call's duration is shown. */
export const SLOW_CALL_MS = 10_000;
/** A shorter text is quicker to read again than to look up. */
const MIN_REPEAT = 200;

/** The state of one rendering of some entries. */
interface Rendering {
  session: Session;
  places: Places;
  limits: Limits;
  /** Where each long command or result was first shown. */
  shown: Map<string, string>;
}

const MAX_INLINE = 200;
/** Even a piece made of backticks, whose fences are as long as itself, fits a page. */
const MAX_PIECE = 6000;

const MAX_CAUSES_SHOWN = 5;
const LINES_AFTER_A_CAUSE = 8;
const MAX_RESULTS = 10;
const LAST_LINES = 5;
/** A shorter gap is filled, since saying that it is one takes a line too. */
const MIN_GAP = 3;
const MAX_LINE = 300;
/** `causeLines` joins and tidies lines, so one is found again by its start. */
const CAUSE_START = 40;

export function entryBlocks(rendering: Rendering, entry: Turn | Step, annotation = ""): Iterable<string> {
  return "opener" in entry ? promptBlocks(rendering, entry, annotation) : stepBlocks(rendering, entry, annotation);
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

/** A lead and a text of at most `max` characters: on one line if it is short, else in as many fences as it needs. */
export function* quoted(lead: string, text: string, max: number, language = "text"): Generator<string> {
  const shown = passage(text, max || Infinity);
  if (shown.length <= MAX_INLINE && !/\n|\s\s/.test(shown)) yield `${lead} ${code(shown, MAX_INLINE)}`;
  else if (max === 0) yield `${lead} ${count(shown.split("\n").length, "line")}, not shown`;
  else {
    for (let start = 0; start < shown.length; ) {
      const end = endOfPiece(shown, start);
      yield `${start === 0 ? lead : "Continued:"}\n${fence(shown.slice(start, end), Infinity, language)}`;
      start = end;
    }
  }
}

function* promptBlocks({ places, limits }: Rendering, turn: Turn, annotation: string): Generator<string> {
  const facts = [turn.cite, dayAndTime(turn.at), turn.rewound && "rewound", annotation];
  yield `## ${facts.filter(Boolean).join(" · ")}`;
  if (turn.text) yield* quoted(`**${OPENER_LABELS[turn.opener]}:**`, turn.text, limits.person);
  for (const note of places.notesAt(turn.cite)) yield* noteBlocks(note, limits);
}

function* stepBlocks(rendering: Rendering, step: Step, annotation: string): Generator<string> {
  const { places, limits } = rendering;
  const spend = spendOfSteps([step]);
  const facts = [step.cite, step.at > 0 && clock(step.at), spend.usd && costText(spend), annotation];
  yield `### ${facts.filter(Boolean).join(" · ")}`;
  for (const part of partsOf(step, places)) {
    if ("outcome" in part) yield* callBlocks(rendering, part);
    else if (!isRemark(part)) yield* noteBlocks(part, limits);
    else if (part.kind === "said") yield* quoted("**Agent:**", part.text, limits.agent);
    else yield* quoted("**Agent, thinking:**", part.text, limits.thought);
  }
  for (const agent of places.agentsAt(step.cite)) {
    yield `Subagent of ${count(agent.steps.length, "step")}: ${citeOfAgent(agent)}`;
  }
}

function noteBlocks({ kind, text }: Note, limits: Limits): Iterable<string> {
  return text ? quoted(`**${NOTE_LABELS[kind]}:**`, text, limits.person) : [labelled(NOTE_LABELS[kind], "")];
}

function* callBlocks(rendering: Rendering, call: Call): Generator<string> {
  const { session, limits } = rendering;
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
    yield* repeated(rendering, call, "Command", command) ?? quoted("Command:", command, limits.input, call.dialect);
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
  if (call.output.trim()) yield* resultBlocks(rendering, call);
}

function resultBlocks(rendering: Rendering, call: Call): Iterable<string> {
  const { limits } = rendering;
  const { kind, outcome, output } = call;
  const wentWell = outcome === "ok";
  // A successful edit only echoes itself.
  if (wentWell && kind === "edit" && isShortened(limits)) return [];
  if (wentWell && kind === "read") return quoted("Result:", output, output.length > limits.file ? 0 : ALL);
  const text = logExcerpt(call, limits.log) ?? output;
  return (
    repeated(rendering, call, "Result", output) ?? quoted("Result:", text, wentWell ? limits.output : limits.trouble)
  );
}

function isShortened(limits: Limits): boolean {
  return limits.output < ALL;
}

/** The line that stands for a long text which was shown before. */
function repeated({ shown, limits }: Rendering, { cite }: Call, label: string, text: string): string[] | undefined {
  if (text.length < MIN_REPEAT || !isShortened(limits)) return undefined;
  const first = shown.get(text);
  if (!first) shown.set(text, cite);
  return first ? [`${label}: the same as at ${first}`] : undefined;
}

/** At the end of a line, unless the line is very long. */
function endOfPiece(text: string, start: number): number {
  const limit = start + MAX_PIECE;
  if (text.length <= limit) return text.length;
  const lineEnd = text.slice(start, limit).lastIndexOf("\n");
  if (lineEnd > MAX_PIECE / 2) return start + lineEnd + 1;
  return /[\udc00-\udfff]/.test(text.charAt(limit)) ? limit - 1 : limit;
}

/**
 * What failed and why, each check's result, and the last lines, with each gap marked. Undefined for an output of up to
 * `most` lines, and for one that is no log: what `cat` or `git diff` prints was asked for, line by line.
 */
function logExcerpt(call: Call, most: number): string | undefined {
  const wentWell = call.outcome === "ok" || call.outcome === "probe";
  if (most === Infinity || !call.command) return undefined;
  if (wentWell && checksRunBy(call).length === 0 && !hookedActionOf(call)) return undefined;
  const lines = clean(call.output).trimEnd().split("\n");
  if (lines.length <= most) return undefined;
  const starts = lines.map((line) => clip(line, MAX_LINE));
  const kept = new Set([
    0,
    ...(wentWell ? [] : aroundCauses(starts, call)),
    ...resultsIn(starts, wentWell),
    ...[...lines.keys()].slice(-LAST_LINES),
  ]);
  return withGaps(starts, kept);
}

function aroundCauses(lines: string[], call: Call): number[] {
  const tidy = lines.map((line) => line.replace(/\s+/g, " ").trim());
  return causeLinesOf(call, MAX_CAUSES_SHOWN).flatMap((cause) => {
    const start = cause.slice(0, CAUSE_START);
    const at = tidy.findIndex((line) => line.includes(start) || (line.length > 3 && cause.startsWith(`${line} `)));
    return at < 0 ? [] : Array.from({ length: 1 + LINES_AFTER_A_CAUSE }, (_, offset) => at + offset);
  });
}

/** Passing tests log errors too, so a call that went well shows none. */
function resultsIn(lines: string[], wentWell: boolean): number[] {
  const isResult = (line: string): boolean =>
    showsCommit(line) ||
    /^\s*[1-9]\d* pass\b/.test(line) ||
    CHECK_KINDS.some((kind) => showsPass(line, kind)) ||
    (!wentWell && showsRedCheck(line));
  return lines.flatMap((line, at) => (isResult(line) ? at : [])).slice(-MAX_RESULTS);
}

function withGaps(lines: string[], kept: Set<number>): string {
  const shown: string[] = [];
  let from = 0;
  for (const [at, line] of lines.entries()) {
    if (!kept.has(at)) continue;
    const gap = at - from;
    shown.push(...(gap < MIN_GAP ? lines.slice(from, at) : [`[${count(gap, "line")} left out]`]), line);
    from = at + 1;
  }
  return shown.join("\n");
}
