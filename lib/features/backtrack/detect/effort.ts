// Which of the calls between two attempts were made for the problem. Its time and cost are counted from these.
import type { Call } from "../../../session/model.ts";
import { readable } from "../../../shell/signs.ts";
import { commandLineOf, isMilestone, mayChange } from "./command-line.ts";
import type { Problem } from "./problems.ts";
import type { Timeline } from "./timeline.ts";
import { lastPart } from "./words.ts";

/** In a longer stretch than this, a call has to show that it belongs. */
const SHORT_STRETCH = 12;
/** The calls right after a failure are the agent's answer to it. */
const FIRST_REACTION = 5;
const FILE_NAME = /(?<![\w.-])[\w-][\w.-]{0,80}\.[A-Za-z]\w{0,5}\b/g;

export function callsSpentOn({ attempts, resolvedBy }: Problem, timeline: Timeline): Call[] {
  const anchors = resolvedBy ? [...attempts, resolvedBy] : attempts;
  const files = new Set<string>();
  return anchors.flatMap((attempt, at) => {
    const next = anchors[at + 1];
    if (!next) return [attempt];
    for (const name of namesIn(`${attempt.subject}\n${readable(attempt.output)}`)) files.add(name);
    const stretch = timeline
      .between(attempt, next)
      .filter((call) => call.cite !== attempt.cite && call.cite !== next.cite);
    const spent = attempt.kind === "shell" ? spentOnCommand(attempt, stretch, files) : spentOnTool(attempt, stretch);
    return [attempt, ...spent];
  });
}

function spentOnCommand(attempt: Call, stretch: Call[], files: Set<string>): Call[] {
  const work = stretch.filter(({ kind }) => kind !== "notes");
  const turnsAway = work.findIndex((call) => call.turn !== attempt.turn || isMilestone(call));
  const unbroken = turnsAway < 0 ? work.length : turnsAway;
  const reaction = turnsAway < 0 && work.length <= SHORT_STRETCH ? work.length : Math.min(unbroken, FIRST_REACTION);
  return work.filter((call, at) => {
    const names = namesIn(call.subject);
    if (at >= reaction) return at < unbroken && names.some((name) => files.has(name));
    if (call.kind === "edit") for (const name of names) files.add(name);
    return !isOtherCheck(call, attempt);
  });
}

/** A failed edit or read is fixed by looking at that file again, or by looking for it. */
function spentOnTool({ file, turn }: Call, stretch: Call[]): Call[] {
  const stem = lastPart(file ?? "").replace(/\.\w+$/, "");
  return stretch.filter((call, at) => {
    if (call.turn !== turn || call.kind === "notes" || (file && mayChange(call))) return false;
    if (stem && call.subject.includes(stem)) return true;
    return at < FIRST_REACTION && (file ? call.kind === "search" : call.kind !== "edit");
  });
}

/** Linting while the tests are red would have been done anyway. */
function isOtherCheck(call: Call, attempt: Call): boolean {
  if (call.kind !== "shell" || mayChange(call)) return false;
  const [{ checks }, aimed] = [commandLineOf(call), commandLineOf(attempt).checks];
  return aimed.length > 0 && checks.length > 0 && !checks.some(({ kind }) => aimed.some((aim) => aim.kind === kind));
}

function namesIn(text: string): string[] {
  return text.match(FILE_NAME) ?? [];
}
