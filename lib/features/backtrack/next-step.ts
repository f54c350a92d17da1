// The one thing to do next: the gravest of what was left open, else what would have prevented the costliest trouble.
import { code } from "../../output/markdown.ts";
import type { Call } from "../../session/model.ts";
import { gistOf } from "../../shell/segment.ts";
import { CHECK_NAMES } from "../claims/loose-end-text.ts";
import type { LooseEnd } from "../claims/unchecked.ts";
import { preventionOf } from "./advice.ts";
import { type Backtrack, commandLineOf } from "./backtrack.ts";
import { wasNotPermitted } from "./diagnosis.ts";
import type { BacktrackReport } from "./report.ts";
import { laterPassOf } from "./standing.ts";
import { passedUnchanged } from "./what-worked.ts";

const LEAST_SHARE_OF_WORST = 0.2;
const MAX_REUSABLE_COMMAND = 60;
const OUTPUT_HANDLING = /(?: 2>&1| ?\| ?(?:head|tail)(?: -n)?(?: -?\d+)?)+$/;

/** `unresolved` is the last try of a backtrack that never went through. */
export function nextStep(report: BacktrackReport, unresolved?: Call): string | undefined {
  return openMatterText(report, unresolved) ?? workaroundText(report) ?? preventionText(report);
}

function openMatterText(report: BacktrackReport, unresolved?: Call): string | undefined {
  const { session, leftRed, bypasses, looseEnds, unsupportedClaims, costliestFirst } = report;
  const stuck = leftRed[0]?.call ?? unresolved;
  if (stuck && wasNotPermitted(stuck)) return `Run the command at ${stuck.cite} where it has the permission it lacked.`;
  if (stuck) return `Find out whether the failure at ${stuck.cite} still stands, and fix it if so.`;
  const bypass = bypasses.at(-1);
  if (bypass) return `Run the check that was bypassed at ${bypass.call.cite}, and fix what it finds.`;
  const loose = looseEnds.findLast(({ putRight }) => !putRight);
  if (loose) return looseEndStep(loose);
  const claim = unsupportedClaims.at(-1);
  if (claim && !laterPassOf(session, claim)) {
    return `Run the ${claim.kind === "tests" ? "tests" : CHECK_NAMES[claim.kind]} before relying on ${claim.cite}.`;
  }
  const sidestep = costliestFirst.find((backtrack) => backtrack.sidestep)?.sidestep;
  return sidestep && `Make sure that you agree with what was done at ${sidestep.call.cite}.`;
}

function looseEndStep({ kind, how, place, since, pushedAgain }: LooseEnd): string {
  if (kind === "unchecked") return `Run the project's checks on the code that was ${how} at ${place.cite}.`;
  if (pushedAgain) return `See whether CI passed after the push at ${pushedAgain.cite}.`;
  return `Find out whether the failure at ${(since ?? place).cite} still stands, and fix it if so.`;
}

/** A long command is a one-off; a short one that needed only a small change will be typed again. */
function workaroundText({ checklist }: BacktrackReport): string | undefined {
  const found = checklist.find(({ item }) => item === "document-environment")?.because ?? [];
  for (const { remedy, number } of found) {
    if (remedy?.difference.kind !== "words" || remedy.ran.length > 0 || remedy.edited.length > 0) continue;
    if (remedy.call.subject.length > MAX_REUSABLE_COMMAND) continue;
    const [works, fails] = [remedy.call.subject, failingPartOf(remedy.failed)].map((command) =>
      code(gistOf(command).replace(OUTPUT_HANDLING, ""), 70),
    );
    return `Note in the instructions that ${works} works here and ${fails} does not. (no. ${number})`;
  }
  return undefined;
}

function failingPartOf(call: Call): string {
  const { work, suspects, blamed } = commandLineOf(call);
  return (work.length > 1 && blamed && suspects[0]?.text) || call.subject;
}

function preventionText({ session, costliestFirst }: BacktrackReport): string | undefined {
  const [worst] = costliestFirst;
  if (!worst) return undefined;
  if (worst.remedy && passedUnchanged(session, worst.remedy)) {
    return `Find out whether the check that failed at ${worst.remedy.failed.cite} is flaky.`;
  }
  // Advice about a slip of a few seconds must not displace that about a loop of minutes.
  const isCostly = ({ activeMs }: Backtrack): boolean => activeMs >= worst.activeMs * LEAST_SHARE_OF_WORST;
  const diagnosed = costliestFirst.filter(isCostly).filter(preventionOf);
  const chosen = diagnosed.find(({ fault }) => fault !== "failing-check") ?? diagnosed[0];
  if (chosen) return `${preventionOf(chosen)} (no. ${chosen.number})`;
  // The fix of one bug, or of one malformed call, is nothing to write down.
  const isReusable = worst.remedy && worst.fault !== "failing-check" && worst.remedy.failed.reason !== "bad-input";
  return `Nothing for now.${isReusable ? ` If no. ${worst.number} recurs, put what worked into the instructions.` : ""}`;
}
