// One pattern in detail: its figures, what got past it, the instructions that mention it, and examples.
import { bullets, code } from "../../output/markdown.ts";
import { targetWord } from "../../output/session-frame.ts";
import { relativePath } from "../../session/query.ts";
import { commonest } from "../../util/collections.ts";
import { count, day, number } from "../../util/format.ts";
import { fixesOf, fixText, headlineOf, lossText, type SuggestedWatch, statusText, watchFor } from "./describe.ts";
import type { PatternSession } from "./facts.ts";
import type { Occurrence } from "./find.ts";
import type { PatternReport, ReportedPattern } from "./report.ts";
import { termsOf } from "./terms.ts";

const MAX_TRIED = 3;
const MAX_FIXES = 3;
const MAX_PATH = 300;

export function entryMarkdown(
  report: PatternReport,
  pattern: ReportedPattern,
  examples: Occurrence[],
  whole = false,
): string {
  const { sessions, occurrences, firstSeen, lastSeen } = pattern;
  const days = [...new Set([day(firstSeen), day(lastSeen)])].join(" to ");
  const facts = [
    `${number(sessions.length)} of ${count(report.sessions.length, "session")}`,
    count(occurrences.length, "time"),
    days,
    lossText(pattern) && `lost ${lossText(pattern)}`,
    statusText(pattern),
  ];
  return entryOf(report, pattern, examples, {
    whole,
    figures: `${facts.filter(Boolean).join(" · ")} · id ${code(pattern.id)}`,
  });
}

/** For under a table that has its figures: without those, and without the tries that its examples show. */
export function rowDetailsMarkdown(report: PatternReport, pattern: ReportedPattern, examples: Occurrence[]): string {
  return entryOf(report, pattern, examples, { whole: false });
}

function entryOf(
  report: PatternReport,
  pattern: ReportedPattern,
  examples: Occurrence[],
  { whole, figures }: { whole: boolean; figures?: string },
): string {
  const { kind, sessions, occurrences, subjects } = pattern;
  const fails = kind === "failure" || kind === "missing-path" || kind === "slip" || kind === "blocked";
  const tried = subjects
    .filter(({ text, times }) => figures || (times > 1 && !examples.some(({ incident }) => incident.subject === text)))
    .map(({ text, times }) => ({ text: code(text, 90), times }));
  // With none, nothing is said: a merge that stops at a conflict is finished by other commands, and never tried again.
  const fixes = fixesOf(occurrences);
  const watch = watchFor(pattern);
  return [
    `### ${report.patterns.indexOf(pattern) + 1}. ${headlineOf(pattern, 200)}`,
    "",
    bullets([
      figures,
      report.scope.all && `In ${talliesText(foldersOf(sessions), MAX_TRIED)}`,
      fails && tried.length > 0 && `${figures ? "Tried" : "Also tried"}: ${talliesText(tried, MAX_TRIED)}`,
      fails && fixes.length > 0 && `Got past it: ${talliesText(fixes, figures ? MAX_FIXES : MAX_FIXES - 1)}`,
      instructionsText(report, pattern),
      watch && `To watch it: ${watchText(watch)}`,
      `Examples:${nested(examples.map((example) => exampleText(report, pattern, example, whole)))}`,
    ]),
  ].join("\n");
}

function nested(items: string[]): string {
  return items.map((item) => `\n  - ${item}`).join("");
}

function foldersOf(sessions: PatternSession[]): { text: string; times: number }[] {
  return commonest(sessions.map(({ cwd }) => code(cwd ?? "an unknown folder", 90)));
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
    session.deleted && (session.away ? "transcript out of reach" : "transcript deleted"),
  ]
    .filter(Boolean)
    .join(", ");
}

/** As `afteraction view` takes it. A transcript that is not the user's own is found only by its path. */
export function placeText(
  { scope, checkout }: PatternReport,
  session: Pick<PatternSession, "id" | "client" | "file">,
  cite: string,
): string {
  const file = relativePath({ cwd: checkout }, session.file);
  return code(`${targetWord(scope.from === undefined ? session : { ...session, id: "", file })} ${cite}`, MAX_PATH);
}

export function talliesText(tallies: { text: string; times: number }[], max: number): string {
  const shown = tallies.slice(0, max).map(({ text, times }) => (times > 1 ? `${text} ×${number(times)}` : text));
  return [...shown, ...(tallies.length > max ? [count(tallies.length - max, "other")] : [])].join("; ");
}
