// The first lines of the report, for a reader who reads nothing else, and the sentence that says what worked.
import { isMostlyUnread } from "../../clients/reader.ts";
import { bullets, code } from "../../output/markdown.ts";
import { pathCode } from "../../output/session-frame.ts";
import type { Session } from "../../session/model.ts";
import { groupBy } from "../../util/collections.ts";
import { firstFew } from "../../util/format.ts";
import { ADVICE } from "./advice.ts";
import type { Backtrack } from "./backtrack.ts";
import { callText, causeOf, causeText, citeOf, citesOf, sizeOf, toolName } from "./describe.ts";
import type { Remedy } from "./diagnosis.ts";
import { type BacktrackReport, laterPassOf, passedOtherwise } from "./report.ts";

const MAX_PER_LINE = 2;
const LEAST_SHARE_OF_WORST = 0.2;
const MAX_REUSABLE_COMMAND = 60;
const CHECK_NAMES = { tests: "test run", build: "build", types: "type check", lint: "lint" };

export function openingOf(report: BacktrackReport): string {
  const [worst] = report.costliestFirst;
  const broken = brokenTexts(report);
  const bypassed = [...bypassTexts(report), ...claimTexts(report)];
  const endedWell = broken.length + bypassed.length === 0 && knowsEndings(report);
  const next = nextStep(report);
  return bullets([
    broken.length > 0 &&
      `**${report.leftRed.length ? "Still broken" : "Left unresolved"}:** ${firstFew(broken, MAX_PER_LINE, "; ")}.`,
    bypassed.length > 0 && `**Bypassed or unverified:** ${bypassed.join("; ")}.`,
    worst && endedWell && "**Nothing was left broken or bypassed**, as far as the record shows.",
    worst && `**Worst backtrack:** ${worstText(report, worst)}`,
    worst && `**${worst.remedy ? "What finally worked" : "How it ended"}:** ${whatWorked(report, worst)}`,
    next && `**Next:** ${next}`,
  ]);
}

export function whatWorked({ session, loose }: BacktrackReport, backtrack: Backtrack): string {
  const { remedy, resolvedBy, sidestep, ending, last, type } = backtrack;
  if (remedy) return `${remedyText(session, remedy)}.`;
  if (sidestep) return `It was got around and not fixed: ${sidestep.what} at ${sidestep.call.cite}.`;
  if (type === "iteration_struggle") return `The last of these edits was at ${last.cite}.`;
  if (session.reported) {
    return resolvedBy
      ? `The try at ${resolvedBy.cite} did not fail; ${session.reported.by} records nothing further.`
      : "Not recorded.";
  }
  if (loose) return "Not known: the classic rules do not check how it ended.";
  return ending === "open"
    ? "Nothing in this session: no later try achieved it."
    : `The record does not show whether it was fixed. It was last seen at ${last.cite}.`;
}

/** Whether endings are known: the classic rules do not look for them, and unread records hide them. */
function knowsEndings({ session, loose }: BacktrackReport): boolean {
  return !loose && !session.reported && !isMostlyUnread(session);
}

/** A path that was never found is not something broken; a command or an edit that never went through is. */
function unresolvedOf(report: BacktrackReport): Backtrack[] {
  if (!knowsEndings(report)) return [];
  return report.costliestFirst.filter(
    ({ ending, type, last }) =>
      ending === "open" &&
      type !== "iteration_struggle" &&
      /shell|edit/.test(last.kind) &&
      !passedOtherwise(report.session, last),
  );
}

function brokenTexts(report: BacktrackReport): string[] {
  const { session, leftRed } = report;
  const red = leftRed.map(
    ({ call, kind }) =>
      `the last ${CHECK_NAMES[kind]}, ${callText(session, call, 70)} at ${call.cite}, failed: ${causeOf(call, 140)}`,
  );
  const unresolved = unresolvedOf(report)
    .filter(({ tries }) => !leftRed.some(({ call }) => tries.includes(call)))
    .map(({ last }) => `${callText(session, last, 70)} never succeeded (last at ${last.cite}): ${causeOf(last, 140)}`);
  return [...red, ...unresolved];
}

function bypassTexts({ bypasses }: BacktrackReport): string[] {
  return [...groupBy(bypasses, ({ what }) => what)].map(
    ([what, alike]) => `${what} (${code(alike[0].detail, 70)}) at ${firstFew(citesOf(alike.map(({ call }) => call)))}`,
  );
}

function claimTexts({ session, unsupportedClaims }: BacktrackReport): string[] {
  const latest = unsupportedClaims.at(-1);
  if (!latest) return [];
  const { cite, sentence, status, reason, run } = latest;
  const others = citesOf(unsupportedClaims).filter((other) => other !== cite);
  const pass = laterPassOf(session, latest);
  const since = pass ? `, though a later run passed at ${pass.cite}` : "";
  const also = others.length ? `, with more unsupported claims at ${firstFew(others)}` : "";
  return [
    `the claim ${code(sentence, 100)} at ${cite} is ${status} (${reason}${run ? `; run at ${run.cite}` : ""})${since}${also}`,
  ];
}

function worstText({ session }: BacktrackReport, worst: Backtrack): string {
  const { number, attempts } = worst;
  const cause = worst.cause ? `: ${causeText(worst)}` : "";
  return `no. ${number}, ${callText(session, attempts[0], 70)}, ${sizeOf(worst)} (${citeOf(worst)})${cause}.`;
}

/** A long command is a one-off; a short one that needed a small change will be typed again. */
function isWorthWritingDown(remedy?: Remedy): boolean {
  return remedy?.difference.kind === "words" && remedy.call.subject.length <= MAX_REUSABLE_COMMAND;
}

function nextStep(report: BacktrackReport): string | undefined {
  const { leftRed, bypasses, unsupportedClaims, costliestFirst } = report;
  const stuck = leftRed[0]?.call ?? unresolvedOf(report)[0]?.last;
  if (stuck) return `Find out whether the failure at ${stuck.cite} still stands, and fix it if so.`;
  const bypass = bypasses.at(-1);
  if (bypass) return `Run the check that was bypassed at ${bypass.call.cite}, and fix what it finds.`;
  const claim = unsupportedClaims.at(-1);
  if (claim && !laterPassOf(report.session, claim)) {
    return `Run the ${claim.kind === "tests" ? "tests" : CHECK_NAMES[claim.kind]} before relying on ${claim.cite}.`;
  }
  const found = report.checklist.find(({ item }) => item === "document-environment")?.because ?? [];
  const workaround = found.map(({ remedy }) => remedy).find(isWorthWritingDown);
  if (workaround) {
    const [works, fails] = [workaround.call, workaround.failed].map((call) => callText(report.session, call, 70));
    return `Note in the instructions that ${works} works here and ${fails} does not.`;
  }
  const [worst] = costliestFirst;
  if (!worst) return undefined;
  // Advice about a slip of a few seconds must not displace that about a loop of minutes.
  const costly = costliestFirst.filter(({ activeMs }) => activeMs >= worst.activeMs * LEAST_SHARE_OF_WORST);
  const diagnosed = costly.filter(({ fault }) => ADVICE[fault].prevention);
  const chosen = diagnosed.find(({ fault }) => fault !== "failing-check") ?? diagnosed[0];
  if (chosen) return `${ADVICE[chosen.fault].prevention} (no. ${chosen.number})`;
  return `Nothing for now. If no. ${worst.number} recurs, put what worked into the instructions.`;
}

function differenceText({ difference, failed }: Remedy): string {
  const words = (list: string[]): string => code(list.join(" "), 100);
  switch (difference.kind) {
    case "none":
      return `the same as at ${failed.cite}`;
    case "plumbing":
      return `as at ${failed.cite}, except for its output handling`;
    case "tool":
      return `in place of ${toolName(failed)}`;
    case "file":
      return "another path";
    case "whitespace":
      return "the text to replace differs only in whitespace";
    case "more-context":
      return "more context around the text to replace";
    case "match-text":
      return "other text to replace";
    case "command":
      return "another command";
    case "inputs":
      return `differs in ${firstFew(difference.names.map((name) => code(name, 30)))}`;
    case "words":
      if (!difference.added.length) return `without ${words(difference.dropped)}`;
      if (!difference.dropped.length) return `with ${words(difference.added)} added`;
      return `${words(difference.added)} in place of ${words(difference.dropped)}`;
  }
}

function remedyText(session: Session, remedy: Remedy): string {
  const { call, edited, read, ran } = remedy;
  const latest = ran.slice(-2).map((run) => callText(session, run, 60));
  const paths = (files: string[]): string =>
    firstFew(files.map((file) => (file === call.file ? "it" : pathCode(session, file))));
  const between = [
    call.kind !== "shell" && read.length > 0 && `reading ${paths(read)}`,
    edited.length > 0 && `editing ${paths(edited)}`,
    ran.length > 0 &&
      `running ${ran.length > latest.length ? `${ran.length} commands, last ` : ""}${latest.join(", ")}`,
  ].filter(Boolean);
  const after = between.length ? `, after ${between.join(" and ")}` : "";
  return `${callText(session, call)} at ${call.cite} (${differenceText(remedy)})${after}`;
}
