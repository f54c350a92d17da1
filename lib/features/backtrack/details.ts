// One backtrack in detail: its attempts, what the agent thought meanwhile, and a timeline of the calls around it.
import { costText } from "../../output/cost.ts";
import { blocks, bullets, code, fence } from "../../output/markdown.ts";
import { pathCode, spendText } from "../../output/session-frame.ts";
import { causeLinesOf } from "../../session/causes.ts";
import { totalTokens } from "../../session/cost.ts";
import type { Call, HumanMessage, Interval, Remark, Session, SessionEvent, Step, Thread } from "../../session/model.ts";
import { relativePath } from "../../session/query.ts";
import type { Stall } from "../../session/stalls.ts";
import { gistOf } from "../../shell/segment.ts";
import { firstIndexWhere, groupBy } from "../../util/collections.ts";
import { clock, count, duration, firstFew } from "../../util/format.ts";
import { excerpt } from "../../util/text.ts";
import { ADVICE, preventionOf } from "./advice.ts";
import type { Backtrack } from "./backtrack.ts";
import { callText, causeText, citesOf, inTime, toolName } from "./describe.ts";
import type { BacktrackReport } from "./report.ts";
import { endingLabel, endingText } from "./what-worked.ts";

type Intent = "debugging" | "deciding" | "research" | "planning";

interface Reasoning {
  remark: Remark;
  intent: Intent;
}

type TimelineItem = Call | HumanMessage | SessionEvent;

interface Surroundings {
  before: TimelineItem[];
  /** What a person or the client did in the middle of it. */
  meanwhile: TimelineItem[];
  after: TimelineItem[];
  /** Gaps in which nothing ran, from just before the backtrack to just after it. */
  pauses: { at: number; ms: number }[];
  /** The tools that its tries used in turn, when there was more than one. */
  toolSwitch?: string[];
}

const STALL_WORDS: Record<Stall["kind"], string> = {
  permission: "on what was probably a permission prompt",
  answer: "waiting for the person's answer",
  server: "while a server or watcher ran",
};
const MAX_WAITS = 3;

const MAX_ATTEMPTS_SHOWN = 4;
const MAX_EDIT_TEXT = 70;

/** Remarks are taken from this long before a backtrack to this long after it. */
const REMARK_WINDOW_MS = 30_000;
const MAX_REMARKS = 3;
/** As much of a remark as a report shows, so that the intent describes the words beside it. */
const MAX_REMARK_TEXT = 260;

/** The first row that matches wins; a remark that matches none announces what comes next, which is `planning`. */
const INTENT_CUES: [Intent, RegExp][] = [
  [
    "debugging",
    /\b(?:errors?|fail\w*|bug|fix\w*|wrong|broken?|issue|problem|missing|mismatch|assumed|n['o]t work\w*)\b/i,
  ],
  ["deciding", /\b(?:instead|rather|options?|alternative\w*|either|trade-?off|decid\w+|approach|simpler)\b/i],
  ["research", /\b(?:look\w*|check|read|search|find|see|explor\w+|understand|investigat\w+|examin\w+|inspect)\b/i],
];

const MAX_ITEM_TEXT = 64;
const MAX_PAUSES = 2;
const MAX_TOOLS = 5;
const ITEMS_EACH_SIDE = 2;
const QUICK_RETRY_MS = 30_000;
const LONG_PAUSE_MS = 2 * 60_000;

export function detailText(report: BacktrackReport, backtrack: Backtrack, seenElsewhere?: string): string {
  const { session } = report;
  const { number, type, attempts, cause, fault } = backtrack;
  const { hypothesis } = ADVICE[fault];
  const prevention = preventionOf(backtrack);
  return blocks(
    `### ${number}. ${type}: ${callText(session, attempts[0])}`,
    `**What happened:** ${[whatHappened(session, backtrack), seenElsewhere].filter(Boolean).join(" ")}`,
    fence(attemptLines(backtrack).join("\n"), Infinity),
    reasoningText(backtrack),
    bullets([
      cause && `**Cause:** ${causeText(backtrack)} at ${cause.call.cite}`,
      hypothesis && `**Root cause hypothesis:** ${hypothesis}`,
      prevention && `**Prevention recommendation:** ${prevention}`,
      `**${endingLabel(backtrack)}:** ${endingText(report, backtrack)}`,
    ]),
  );
}

/** A slip that the next try put right at once is told whole by its detail. */
export function deservesTimeline(session: Session, backtrack: Backtrack): boolean {
  const { type, ending, activeMs } = backtrack;
  if (type !== "failure_retry" || ending !== "fixed" || activeMs >= QUICK_RETRY_MS) return true;
  const { meanwhile, toolSwitch } = surroundingsOf(session, backtrack);
  return meanwhile.length > 0 || toolSwitch !== undefined;
}

export function timelineText(session: Session, backtrack: Backtrack): string {
  const { before, meanwhile, after, pauses, toolSwitch } = surroundingsOf(session, backtrack);
  const { attempts, last, calls, number } = backtrack;
  const [first] = attempts;
  // A line has the time at which its call began, while the table ends a backtrack when its last call returned.
  const until = last.at && clock(last.endedAt) !== clock(last.at) ? ` (until ${clock(last.endedAt)})` : "";
  const line = (item: TimelineItem, mark = "·"): string =>
    `${mark.padEnd(5)} ${item.at ? `${clock(item.at)} ` : ""}${item.cite} ${itemText(session, item)}${item === last ? until : ""}`;
  const between = calls.filter(({ order }) => order > first.order && order < last.order).length;
  const lines = [
    ...before.map((item) => line(item)),
    line(first, "START"),
    ...(between ? [`·     (${count(between, "call")} on it in between, attempts included)`] : []),
    ...meanwhile.map((item) => line(item)),
    ...(last === first ? [] : [line(last, "END")]),
    ...after.map((item) => line(item)),
  ];
  const tools = toolSwitch?.slice(0, MAX_TOOLS).map((tool) => toolName({ tool }));
  const notes = [
    tools && `Switched tool: ${tools.join(" → ")}.`,
    ...pauses.slice(0, MAX_PAUSES).map(({ at, ms }) => `Pause of ${duration(ms)} from ${clock(at)}.`),
  ];
  return blocks([`**Backtrack ${number}.**`, ...notes].filter(Boolean).join(" "), fence(lines.join("\n"), Infinity));
}

function whatHappened(session: Session, backtrack: Backtrack): string {
  const { type, attempts, tries, wasted, calls, files, file, activeMs, spend, uncheckedEdits } = backtrack;
  const hidden = wasted.filter((call) => call.hidden).length;
  const others = calls.length - tries.length;
  const edited = files.filter((other) => other !== file).map((other) => pathCode(session, other));
  const what = type === "iteration_struggle" ? count(tries.length, "edit") : count(wasted.length, "wasted attempt");
  const sentences = [
    `${what}${others > 0 ? ` and ${count(others, "other call")}` : ""}${inTime(activeMs)}` +
      (totalTokens(spend) ? `; ${spendText(spend)}` : ""),
    waitsText(backtrack),
    attempts[0].agentId && "It happened in a subagent",
    hidden > 0 && `The exit status hid ${hidden === wasted.length ? "the failure" : `${hidden} of the failures`}`,
    uncheckedEdits > 1 && `${uncheckedEdits} edits had gone unchecked before it`,
    edited.length > 0 && `Edited on the way: ${firstFew(edited)}`,
  ];
  return sentences.flatMap((sentence) => (sentence ? `${sentence}.` : [])).join(" ");
}

/** What fell among its calls and is no waste. */
function waitsText({ waits: { stalls, rebuild } }: Backtrack): string | false {
  const waits = stalls.map(({ kind, ms, call }) => `${duration(ms)} at ${call.cite} ${STALL_WORDS[kind]}`);
  if (totalTokens(rebuild)) waits.push(`${costText(rebuild)} to rebuild the prompt cache`);
  return waits.length > 0 && `Not counted: ${firstFew(waits, MAX_WAITS, "; ")}`;
}

/** Each attempt with its cause. A cause that repeats is shown once, and a long run keeps its start and its end. */
function attemptLines({ attempts }: Backtrack): string[] {
  const byCause = groupBy(attempts, (call) => evidenceOf(call, call === attempts[0] ? 3 : 2).join("\n    "));
  const lines = [...byCause].map(([cause, calls]) => `${firstFew(citesOf(calls))}: ${cause}`);
  if (lines.length <= MAX_ATTEMPTS_SHOWN) return lines;
  const skipped = `(${count(lines.length - MAX_ATTEMPTS_SHOWN, "other")})`;
  return [...lines.slice(0, MAX_ATTEMPTS_SHOWN - 1), skipped, ...lines.slice(-1)];
}

function evidenceOf(call: Call, lines: number): string[] {
  const { outcome, edits } = call;
  if (outcome !== "ok") {
    const causes = causeLinesOf(call).slice(0, lines);
    return causes.length ? causes : [`${outcome}, with no output on record`];
  }
  const [edit] = edits ?? [];
  if (!edit) return ["ran without an error"];
  const [before, after] = withoutSharedStart(excerpt(edit.before ?? "", 2000), excerpt(edit.after, 2000));
  return [
    `${edit.before === undefined ? "wrote" : `${excerpt(before, MAX_EDIT_TEXT)} →`} ${excerpt(after, MAX_EDIT_TEXT)}`,
  ];
}

function withoutSharedStart(before: string, after: string): [string, string] {
  let shared = 0;
  while (shared < before.length && before[shared] === after[shared]) shared++;
  const from = before.lastIndexOf(" ", shared - 20) + 1;
  return from ? [`…${before.slice(from)}`, `…${after.slice(from)}`] : [before, after];
}

function reasoningText(backtrack: Backtrack): string {
  const reasoning = reasoningAround(backtrack);
  if (reasoning.length === 0) return "**Agent reasoning context:** none recorded from 30 s before to 30 s after.";
  const lines = reasoning.map(
    ({ remark, intent }) => `${remark.cite} ${remark.kind} (${intent}): ${code(remark.text, MAX_REMARK_TEXT)}`,
  );
  return `**Agent reasoning context:**\n${bullets(lines)}`;
}

/** What the agent thought around a backtrack, and what it said in the steps where no thinking was recorded. */
function reasoningAround({ thread, attempts: [first], last, steps }: Backtrack): Reasoning[] {
  const window = { from: first.at - REMARK_WINDOW_MS, to: last.endedAt + REMARK_WINDOW_MS };
  const near = stepsNear(thread, first, last, window)
    .flatMap(({ remarks }) => (remarks.some(isThought) ? remarks.filter(isThought) : remarks))
    .filter(({ at }) => at >= window.from && at <= window.to)
    .map((remark) => ({ remark, intent: intentOf(remark.text) }));
  // Its diagnosis of the failure says most, then what led up to it. The rest is often about other work.
  const ownSteps = new Set(steps.map(({ cite }) => cite));
  const during = near.filter(({ remark }) => remark.order > first.order && ownSteps.has(remark.cite));
  const leadUp = near.filter(({ remark }) => remark.order < first.order).slice(-1);
  const diagnoses = during.filter(({ intent }) => intent === "debugging" || intent === "deciding");
  const thoughts = near.filter(
    ({ remark }) => isThought(remark) && remark.order > first.order && remark.order < last.order,
  );
  const chosen = [...new Set([...firstMiddleLast(diagnoses), ...thoughts, ...leadUp, ...during])].slice(0, MAX_REMARKS);
  return chosen.length ? chosen.sort((a, b) => a.remark.order - b.remark.order) : near.slice(0, 1);
}

/** Timestamps can step backwards, so the window is widened outwards from the calls and not searched for. */
function stepsNear({ steps }: Thread, first: Call, last: Call, { from, to }: Interval): Step[] {
  let start = Math.max(0, firstIndexWhere(steps, ({ order }) => order > first.order) - 1);
  let end = firstIndexWhere(steps, ({ order }) => order > last.order);
  while (start > 0 && (steps[start]?.at ?? 0) >= from) start--;
  while ((steps[end]?.at ?? Infinity) <= to) end++;
  return steps.slice(start, end);
}

function isThought({ kind }: Remark): boolean {
  return kind === "thought";
}

/** The agent's theories change in the course of a long loop, so they are sampled across it. */
function firstMiddleLast<Item>(items: Item[]): Item[] {
  return items.filter((_, index) => [0, items.length >> 1, items.length - 1].includes(index));
}

function intentOf(text: string): Intent {
  const start = text.slice(0, MAX_REMARK_TEXT);
  return INTENT_CUES.find(([, cue]) => cue.test(start))?.[0] ?? "planning";
}

function itemText(session: Session, item: TimelineItem): string {
  if ("tool" in item) {
    const { tool, file, subject, outcome } = item;
    const what = excerpt(`${tool} ${file ? relativePath(session, file) : gistOf(subject)}`, MAX_ITEM_TEXT);
    return outcome === "ok" ? what : `${what} [${outcome}]`;
  }
  const isHuman = session.human.some((message) => message === item);
  return excerpt(`${isHuman ? "person" : item.kind}: ${item.text}`, MAX_ITEM_TEXT).replace(/:$/, "");
}

/** What happened in the backtrack's thread on either side of it. */
function surroundingsOf(session: Session, { thread, attempts: [first], last, tries }: Backtrack): Surroundings {
  const all = [
    ...near(thread.calls, first, last, ({ kind, own }) => kind !== "notes" && !own),
    ...near(session.human, first, last, ({ agentId }) => agentId === first.agentId),
    ...near(session.events, first, last, ({ agentId }) => agentId === first.agentId),
  ].sort((a, b) => a.order - b.order);
  const before = all.filter(({ order }) => order < first.order).slice(-ITEMS_EACH_SIDE);
  const within = all.filter(({ order }) => order >= first.order && order <= last.order);
  const after = all.filter(({ order }) => order > last.order).slice(0, ITEMS_EACH_SIDE);
  const tools = tries.map(({ tool }) => tool).filter((tool, index, used) => tool !== used[index - 1]);
  const around = [...before, ...within, ...after];
  const [from, to] = [around[0]?.at ?? 0, around.at(-1)?.at ?? 0];
  const switched = session.reported?.toolSwitches.find(({ at }) => at >= first.at && at <= last.endedAt);
  return {
    before,
    meanwhile: within.filter((item) => !("tool" in item) && item.kind !== "task-notice").slice(0, ITEMS_EACH_SIDE),
    after,
    pauses:
      session.reported?.pauses.filter(({ at, ms }) => at >= from && at < to && ms >= LONG_PAUSE_MS) ?? pausesIn(around),
    toolSwitch: tools.length > 1 ? tools : switched && [switched.from, switched.to],
  };
}

/** What is worth showing from `first` to `last`, and as much on each side as can be shown. */
function near<Item extends TimelineItem>(
  items: Item[],
  first: Call,
  last: Call,
  isShown: (item: Item) => boolean,
): Item[] {
  let start = firstIndexWhere(items, ({ order }) => order >= first.order);
  let end = firstIndexWhere(items, ({ order }) => order > last.order);
  for (let found = 0; found < ITEMS_EACH_SIDE && start > 0; ) if (isShown(items[--start] as Item)) found++;
  for (let found = 0; found < ITEMS_EACH_SIDE && end < items.length; ) if (isShown(items[end++] as Item)) found++;
  return items.slice(start, end).filter(isShown);
}

function pausesIn(items: TimelineItem[]): Surroundings["pauses"] {
  const pauses: Surroundings["pauses"] = [];
  let busyUntil = items[0]?.at ?? 0;
  for (const item of items) {
    if (item.at - busyUntil >= LONG_PAUSE_MS) pauses.push({ at: busyUntil, ms: item.at - busyUntil });
    busyUntil = Math.max(busyUntil, "tool" in item && !item.background ? item.endedAt : item.at);
  }
  return pauses;
}
