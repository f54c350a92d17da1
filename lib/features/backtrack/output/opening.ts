// The first lines of the report: what a reader who reads nothing else must know.

import { isMostlyUnread } from "../../../clients/reader.ts";
import { bullets, code } from "../../../output/markdown.ts";
import { groupBy } from "../../../util/collections.ts";
import { firstFew } from "../../../util/format.ts";
import type { Episode } from "../explain/episode.ts";
import { laterPassOf, passedOtherwise } from "../explain/last-checks.ts";
import type { Remedy } from "../explain/remedy.ts";
import type { BacktrackReport } from "../explain/report.ts";
import { ADVICE } from "./advice.ts";
import { callText, causeOf, citeOf, citesOf, commonestCause, sizeOf } from "./phrases.ts";
import { whatWorked } from "./what-worked.ts";

const MAX_PER_LINE = 2;
const LEAST_SHARE_OF_WORST = 0.2;
const MAX_REUSABLE_COMMAND = 60;
const CHECK_NAMES = { tests: "test run", build: "build", types: "type check", lint: "lint" };

export function openingOf(report: BacktrackReport): string {
  const [worst] = report.costliestFirst;
  const broken = brokenOf(report);
  const dodged = [...bypassesOf(report), ...claimsOf(report)];
  const endedWell = broken.length + dodged.length === 0 && followsToTheEnd(report);
  const next = nextStep(report);
  return bullets([
    broken.length > 0 &&
      `**${report.leftRed.length ? "Still broken" : "Left unresolved"}:** ${firstFew(broken, MAX_PER_LINE, "; ")}.`,
    dodged.length > 0 && `**Bypassed or unverified:** ${dodged.join("; ")}.`,
    worst && endedWell && "**Nothing was left broken or bypassed**, as far as the record shows.",
    worst && `**Worst backtrack:** ${worstText(report, worst)}`,
    worst && `**What finally worked:** ${whatWorked(report, worst)}${bypassNote(report, worst)}`,
    next && `**Next:** ${next}`,
  ]);
}

/** The classic rules do not follow a problem to its end, and nobody can in records that were not understood. */
function followsToTheEnd({ session, loose }: BacktrackReport): boolean {
  return !loose && !session.imported && !isMostlyUnread(session);
}

/** A path that was never found is not something broken; a command or an edit that never went through is. */
function unresolvedOf(report: BacktrackReport): Episode[] {
  if (!followsToTheEnd(report)) return [];
  return report.costliestFirst.filter(
    ({ resolvedBy, type, last }) =>
      !resolvedBy &&
      type !== "iteration_struggle" &&
      /shell|edit/.test(last.kind) &&
      !passedOtherwise(report.session, last),
  );
}

function brokenOf(report: BacktrackReport): string[] {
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

function bypassesOf({ bypasses }: BacktrackReport): string[] {
  return [...groupBy(bypasses, ({ what }) => what)].map(
    ([what, alike]) => `${what} (${code(alike[0].detail, 70)}) at ${firstFew(citesOf(alike.map(({ call }) => call)))}`,
  );
}

function claimsOf({ session, unsupportedClaims }: BacktrackReport): string[] {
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

function bypassNote({ bypasses }: BacktrackReport, { resolvedBy }: Episode): string {
  return bypasses.some(({ call }) => call === resolvedBy) ? " That got around the check and did not satisfy it." : "";
}

function worstText({ session }: BacktrackReport, worst: Episode): string {
  const { number, type, attempts } = worst;
  const line = commonestCause(attempts);
  const cause = type === "iteration_struggle" || !line ? "" : `: ${line}`;
  return `no. ${number}, ${callText(session, attempts[0], 70)}, ${sizeOf(worst)} (${citeOf(worst)})${cause}.`;
}

/** A long command is a one-off; a short one that needed a small change will be typed again. */
function isWorthWritingDown(remedy?: Remedy): boolean {
  return remedy?.difference.kind === "words" && remedy.call.subject.length <= MAX_REUSABLE_COMMAND;
}

function nextStep(report: BacktrackReport): string | undefined {
  const { leftRed, bypasses, unsupportedClaims, costliestFirst } = report;
  const stuck = leftRed[0]?.call ?? unresolvedOf(report)[0]?.last;
  if (stuck) return `Find out whether the failure at ${stuck.cite} still stands, and mend it if so.`;
  const bypass = bypasses.at(-1);
  if (bypass) return `Run the check that was bypassed at ${bypass.call.cite}, and mend what it finds.`;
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
  // A slip of a few seconds is not the one thing to do after a loop of minutes.
  const weighty = costliestFirst.filter(({ activeMs }) => activeMs >= worst.activeMs * LEAST_SHARE_OF_WORST);
  const telling = weighty.filter(({ fault }) => fault !== "unclear");
  const lesson = telling.find(({ fault }) => fault !== "failing-check") ?? telling[0];
  if (lesson) return `${ADVICE[lesson.fault].prevention} (no. ${lesson.number})`;
  return `Nothing for now. If no. ${worst.number} recurs, put what worked into the instructions.`;
}
