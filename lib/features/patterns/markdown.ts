// `afteraction patterns` as Markdown: the overview, one entry for each pattern, and what people said after trouble.
import { blocks, bullets, code, DATA_NOTICE, largestThatFits, MARKDOWN_BUDGET, table } from "../../output/markdown.ts";
import { coverageLine, targetWord } from "../../output/session-frame.ts";
import { unreadSentence } from "../../output/unread.ts";
import { relativePath } from "../../session/query.ts";
import { commonest, groupBy, sumOf } from "../../util/collections.ts";
import { count, day, dollars, duration, number } from "../../util/format.ts";
import { memoize } from "../../util/memoize.ts";
import {
  AFTER,
  examplesOf,
  fixesOf,
  fixText,
  headlineOf,
  type SuggestedWatch,
  statusText,
  watchFor,
} from "./describe.ts";
import { type PatternSession, TROUBLES } from "./facts.ts";
import type { Occurrence } from "./find.ts";
import type { PatternReport, ReportedPattern } from "./report.ts";
import { termsOf } from "./terms.ts";

const MAX_ROWS = 25;
const MAX_ENTRIES = 12;
const EXAMPLES_PER_ENTRY = 3;
const MAX_ASSORTED = 5;
const MESSAGES_BUDGET = MARKDOWN_BUDGET / 4;
export const NOW = { ongoing: "still happening", unclear: "not lately", stopped: "stopped" };

const MAX_TRIED = 3;
const MAX_FIXES = 3;
const MAX_PATH = 300;

/** One message, as each time that it was said, the latest first. */
type Message = [Said, ...Said[]];
type Said = PatternReport["reactions"][number];

export function patternsMarkdown(report: PatternReport): string {
  const { patterns } = report;
  const entryOf = memoize((pattern: ReportedPattern) =>
    entryMarkdown(report, pattern, examplesOf(pattern, EXAMPLES_PER_ENTRY)),
  );
  const messages = messagesOf(report);
  const messagesPart = largestThatFits(
    messages.length,
    (shown) => messagesMarkdown(report, messages, shown),
    MESSAGES_BUDGET,
  );
  return largestThatFits(Math.min(patterns.length, MAX_ENTRIES), (shown) =>
    blocks(
      ...opening(report),
      patterns.length ? overview(report) : nothingRecurs(report),
      assortedText(report),
      shown > 0 && "## In detail",
      ...patterns.slice(0, shown).map(entryOf),
      messagesPart,
      closing(report, [
        patterns.length > MAX_ROWS &&
          `${count(patterns.length - MAX_ROWS, "lesser pattern")} left out; --json has all.`,
        patterns.length > 0 &&
          "`afteraction patterns ID`, with the same options, shows every occurrence of one; `afteraction view SESSION --at 7.3` opens an example.",
      ]),
    ),
  );
}

/** One pattern with its occurrences, the latest first. */
export function patternMarkdown(report: PatternReport, pattern: ReportedPattern): string {
  const latestFirst = pattern.occurrences.toReversed();
  return largestThatFits(latestFirst.length, (shown) =>
    blocks(
      ...opening(report),
      entryMarkdown(report, pattern, latestFirst.slice(0, shown), true),
      closing(report, [
        shown < latestFirst.length &&
          `${count(latestFirst.length - shown, "earlier occurrence")} left out; --json has all.`,
      ]),
    ),
  );
}

export function closing(
  { coverage, unreadable, idle, unreadInstructions }: PatternReport,
  cut: (string | false)[],
): string {
  return coverageLine(coverage, [
    unreadable > 0 && `${count(unreadable, "transcript")} could not be opened.`,
    idle > 0 && `${count(idle, "transcript")} held no work, or only a copy or summary of it.`,
    unreadSentence(unreadInstructions),
    ...cut,
  ]);
}

export function lossText({ kind, lostMs, lostUsd, unpriced }: ReportedPattern): string {
  if (kind === "claim" || kind === "bypass") return "";
  const cost = lostUsd === null ? "unpriced" : `${dollars(lostUsd)}${unpriced ? " and some unpriced" : ""}`;
  return kind === "refused" ? cost : `${duration(lostMs)}, ${cost}`;
}

export function entryMarkdown(
  report: PatternReport,
  pattern: ReportedPattern,
  examples: Occurrence[],
  whole = false,
): string {
  const { kind, sessions, occurrences, firstSeen, lastSeen, subjects } = pattern;
  const days = [...new Set([day(firstSeen), day(lastSeen)])].join(" to ");
  const facts = [
    `${number(sessions.length)} of ${count(report.sessions.length, "session")}`,
    count(occurrences.length, "time"),
    days,
    lossText(pattern) && `lost ${lossText(pattern)}`,
    statusText(pattern),
  ];
  const fails = kind === "failure" || kind === "missing-path" || kind === "slip" || kind === "blocked";
  const tried = subjects.map(({ text, times }) => ({ text: code(text, 90), times }));
  const watch = watchFor(pattern);
  return [
    `### ${report.patterns.indexOf(pattern) + 1}. ${headlineOf(pattern, 200)}`,
    "",
    bullets([
      `${facts.filter(Boolean).join(" · ")} · id ${code(pattern.id)}`,
      report.scope.all && `In ${talliesText(foldersOf(sessions), MAX_TRIED)}`,
      fails && tried.length > 0 && `Tried: ${talliesText(tried, MAX_TRIED)}`,
      fails && fixesText(occurrences),
      instructionsText(report, pattern),
      watch && `To watch it: ${watchText(watch)}`,
      `Examples:${nested(examples.map((example) => exampleText(report, pattern, example, whole)))}`,
    ]),
  ].join("\n");
}

function opening({ scope, checkout, sessions, totals }: PatternReport): string[] {
  const where = scope.all ? "every project" : code(scope.from ?? checkout, 200);
  const times = sessions
    .flatMap(({ startedAt, endedAt }) => [startedAt, endedAt])
    .filter(Boolean)
    .sort((a, b) => a - b);
  const days = times.length ? [...new Set([day(times[0] ?? 0), day(times.at(-1) ?? 0)])].join(" to ") : "";
  const facts = [
    `${count(sessions.length, "session")} of ${where}${scope.since ? ` active since ${day(scope.since)}` : ""}`,
    days,
    count(totals.calls, "call"),
    count(totals.backtracks, "backtrack"),
  ];
  return ["# Recurring problems", facts.filter(Boolean).join(" · "), DATA_NOTICE];
}

function overview({ patterns, sessions }: PatternReport): string {
  return table(
    ["#", "Problem", `Sessions of ${number(sessions.length)}`, "Times", "Lost", "Last seen", "Now", "Id"],
    patterns
      .slice(0, MAX_ROWS)
      .map((pattern, index) => [
        index + 1,
        headlineOf(pattern, 70),
        number(pattern.sessions.length),
        number(pattern.occurrences.length),
        lossText(pattern),
        day(pattern.lastSeen),
        NOW[pattern.status],
        pattern.id,
      ]),
  );
}

function nothingRecurs({ sessions, scope }: PatternReport): string {
  if (sessions.length > 1) return "No problem was seen in more than one session.";
  const wider = scope.since ? "Try a longer --since." : "`afteraction backtrack` looks at a single one.";
  return `A pattern takes at least two sessions with work in them. ${wider}`;
}

function assortedText({ assorted }: PatternReport): string | false {
  const runs = sumOf(assorted, ({ times }) => times);
  const commands = assorted.map(({ text, times }) => ({ text: code(text, 60), times }));
  return (
    runs > 0 &&
    `Left out as normal work: ${count(runs, "failed check run")} whose cause did not recur (${talliesText(commands, MAX_ASSORTED)}).`
  );
}

function sessionsWith(message: Message): number {
  return new Set(message.map(({ session }) => session)).size;
}

/** Those said in several sessions first, then by how surely they answer the trouble, then the latest. */
function messagesOf({ reactions }: PatternReport): Message[] {
  const byWords = groupBy(reactions, ({ text }) =>
    text
      .toLowerCase()
      .replace(/[\s\p{P}]+/gu, " ")
      .trim(),
  );
  return [...byWords.values()]
    .map((message) => ({ message, sessions: sessionsWith(message), trouble: TROUBLES.indexOf(message[0].after) }))
    .sort((a, b) => b.sessions - a.sessions || a.trouble - b.trouble)
    .map(({ message }) => message);
}

function messageText(report: PatternReport, message: Message): string {
  const [{ session, cite, after, text }] = message;
  const sessions = sessionsWith(message);
  const repeated = sessions > 1 ? ` (said in ${count(sessions, "session")})` : "";
  return `${placeText(report, session, cite)} after ${AFTER[after]}: ${code(text, 200)}${repeated}`;
}

function messagesMarkdown(report: PatternReport, messages: Message[], shown: number): string {
  if (messages.length === 0) return "";
  return blocks(
    "## What people said after trouble",
    "Not all of these are corrections. One that comes back in several sessions is a missing rule.",
    bullets(messages.slice(0, shown).map((message) => messageText(report, message))),
    shown < messages.length && `${count(messages.length - shown, "more message")} left out; --json lists the latest.`,
  );
}

function nested(items: string[]): string {
  return items.map((item) => `\n  - ${item}`).join("");
}

function foldersOf(sessions: PatternSession[]): { text: string; times: number }[] {
  return commonest(sessions.map(({ cwd }) => code(cwd ?? "an unknown folder", 90)));
}

function fixesText(occurrences: Occurrence[]): string {
  const fixes = fixesOf(occurrences);
  return fixes.length ? `Got past it: ${talliesText(fixes, MAX_FIXES)}` : "No retry was seen to work.";
}

function instructionsText({ checkout, unreadInstructions }: PatternReport, pattern: ReportedPattern): string | false {
  const lines = pattern.instructions.map(
    ({ file, line, text }) =>
      `${code(`${relativePath({ cwd: checkout }, file)}:${line}`, MAX_PATH)} ${code(text, 180)}`,
  );
  if (lines.length) return `Instructions that mention it:${nested(lines)}`;
  return (
    termsOf(pattern).length > 0 && `No instruction ${unreadInstructions.length ? "that was read " : ""}mentions it.`
  );
}

/** The keys of a `watch`, one by one: braces in a proposal would set off a permission prompt. */
function watchText(watch: SuggestedWatch): string {
  const value = (text: string): string => (/^[a-z][\w-]*$/.test(text) ? text : JSON.stringify(text));
  const fields = Object.entries(watch).map(
    ([name, field]) => `${name}: ${typeof field === "string" ? value(field) : `[${field.map(value).join(", ")}]`}`,
  );
  return fields.map((field) => code(field, MAX_PATH)).join(", ");
}

function exampleText(report: PatternReport, pattern: ReportedPattern, example: Occurrence, whole: boolean): string {
  const { session, incident, symptom } = example;
  const { cite, subject, said, fix, kind, signs } = incident;
  const gave = kind === "blocked" ? signs[0]?.shown : (kind === "failure" || kind === "slip") && symptom.shown;
  return [
    `${placeText(report, session, cite)} ${day(incident.at)} ${code(subject, pattern.kind === "claim" ? 160 : 90)}`.trim(),
    gave && gave !== pattern.cause && `gave ${code(gave, 120)}`,
    said && `the person said ${code(said, 200)}`,
    fix && (whole ? `then ${fixText(fix)} (${fix.cite})` : `past it at ${fix.cite}`),
    session.deleted && "transcript deleted",
  ]
    .filter(Boolean)
    .join(", ");
}

/** As `afteraction view` takes it. A transcript that is not the user's own is found only by its path. */
function placeText({ scope, checkout }: PatternReport, session: PatternSession, cite: string): string {
  const file = relativePath({ cwd: checkout }, session.file);
  return code(`${targetWord(scope.from === undefined ? session : { ...session, id: "", file })} ${cite}`, MAX_PATH);
}

function talliesText(tallies: { text: string; times: number }[], max: number): string {
  const shown = tallies.slice(0, max).map(({ text, times }) => (times > 1 ? `${text} ×${number(times)}` : text));
  return [...shown, ...(tallies.length > max ? [count(tallies.length - max, "other")] : [])].join("; ");
}
