// The first lines of the report, for a reader who reads nothing else.
import { isMostlyUnread } from "../../clients/reader.ts";
import { bullets, code } from "../../output/markdown.ts";
import { groupBy } from "../../util/collections.ts";
import { count, firstFew } from "../../util/format.ts";
import type { Bypass } from "../claims/bypasses.ts";
import { CHECK_NAMES, looseEndText } from "../claims/loose-end-text.ts";
import type { LooseEnd } from "../claims/unchecked.ts";
import type { Backtrack, Sidestep } from "./backtrack.ts";
import { callText, causeOf, causeText, citeOf, citesOf, sizeOf } from "./describe.ts";
import { wasNotPermitted } from "./diagnosis.ts";
import { nextStep } from "./next-step.ts";
import type { BacktrackReport } from "./report.ts";
import { laterPassOf, passedOtherwise, type RedCheck } from "./standing.ts";
import { endingLabel, endingText } from "./what-worked.ts";

const MAX_PER_LINE = 2;

export function openingOf(report: BacktrackReport): string {
  const [worst] = report.costliestFirst;
  const troubles = [
    line("Bypassed", bypassTexts(report)),
    line(report.leftRed.every(wasStopped) ? "Left unresolved" : "Still broken", brokenTexts(report)),
    line("Unverified", [...looseEndTexts(report, ["over-red", "unchecked"]), ...claimTexts(report)]),
    line("Found by others", looseEndTexts(report, ["red-ci", "pasted-failure"])),
  ].filter(Boolean);
  const next = nextStep(report, unresolvedOf(report)[0]?.last);
  return bullets([
    ...troubles,
    worst && troubles.length === 0 && allClearText(report),
    line("Blocked", groupedTexts(report.blockedBypasses)),
    worst && `**Worst backtrack:** ${worstText(report, worst)}`,
    worst && `**${endingLabel(worst, "What finally worked")}:** ${endingText(report, worst)}`,
    next && `**Next:** ${next}`,
  ]);
}

function line(label: string, clauses: string[]): string | false {
  return clauses.length > 0 && `**${label}:** ${firstFew(clauses, MAX_PER_LINE, "; ")}.`;
}

/** Finding nothing is no all-clear: that takes a check which passed on the code as it was left. */
function allClearText(report: BacktrackReport): string | undefined {
  const { finalPass, backtracks } = report;
  const isSettled = ({ ending, type }: Backtrack): boolean => ending === "fixed" || type === "iteration_struggle";
  if (!finalPass || !knowsEndings(report) || !backtracks.every(isSettled)) return undefined;
  const check = `the ${CHECK_NAMES[finalPass.kind]} at ${finalPass.call.cite}`;
  return `**Nothing was left broken or bypassed**, as far as the record shows: ${check} passed after the last change to code.`;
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

/** A check that the system would not let run has shown nothing to be broken. */
function wasStopped({ call }: RedCheck): boolean {
  return wasNotPermitted(call);
}

function brokenTexts(report: BacktrackReport): string[] {
  const { session, leftRed } = report;
  const red = leftRed.map(
    ({ call, kind, editedAt }) =>
      `the last ${CHECK_NAMES[kind]}, ${callText(session, call, 70)} at ${call.cite}, failed: ${causeOf(call, 140)}` +
      (editedAt ? ` (it was not run again after the edit at ${editedAt.cite})` : ""),
  );
  const unresolved = unresolvedOf(report)
    .filter(({ tries }) => !leftRed.some(({ call }) => tries.includes(call)))
    .map(({ last }) => `${callText(session, last, 70)} never succeeded (last at ${last.cite}): ${causeOf(last, 140)}`);
  return [...red, ...unresolved];
}

function bypassTexts({ session, bypasses, costliestFirst }: BacktrackReport): string[] {
  const listed = new Set(bypasses.map(({ call }) => call));
  const howOf = ({ call, part }: Sidestep): string => (part ? code(part, 70) : callText(session, call, 70));
  const sidesteps = costliestFirst.flatMap(({ sidestep, number }) =>
    sidestep && !listed.has(sidestep.call)
      ? `${sidestep.what} (${howOf(sidestep)}) at ${sidestep.call.cite} (no. ${number})`
      : [],
  );
  return [...groupedTexts(bypasses), ...sidesteps];
}

function groupedTexts(bypasses: Bypass[]): string[] {
  return [...groupBy(bypasses, ({ what }) => what)].map(
    ([what, alike]) => `${what} (${code(alike[0].detail, 70)}) at ${firstFew(citesOf(alike.map(({ call }) => call)))}`,
  );
}

/** Of each kind, the latest that was not put right, with the places of the others. */
function looseEndTexts({ session, looseEnds }: BacktrackReport, kinds: LooseEnd["kind"][]): string[] {
  return kinds.flatMap((kind) => {
    const alike = looseEnds.filter((end) => end.kind === kind);
    const shown = alike.findLast(({ putRight }) => !putRight) ?? alike.at(-1);
    if (!shown) return [];
    const others = citesOf(alike.map(({ place }) => place)).filter((cite) => cite !== shown.place.cite);
    return `${looseEndText(session, shown)}${others.length ? `, with more of the kind at ${firstFew(others)}` : ""}`;
  });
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
  const together = attempts.filter(({ cite }) => cite === attempts[0].cite).length - 1;
  const others = together > 0 && worst.type === "failure_retry" ? ` and ${count(together, "call")} made with it` : "";
  return `no. ${number}, ${callText(session, attempts[0], 70)}${others}, ${sizeOf(worst)} (${citeOf(worst)})${cause}.`;
}
