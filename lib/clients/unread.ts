// Records that could not be used, and when there are so many that nothing may be concluded from their absence.
import { unknownRecords } from "../session/coverage.ts";
import type { Coverage, Session } from "../session/model.ts";

/** More kinds than any client has. Past this, a new kind is noise and counts as damage. */
const MAX_UNKNOWN_TYPES = 200;

/** Counts a record whose type the reader does not know. One without a type is damaged. */
export function countUnknown(coverage: Coverage, type: unknown): void {
  const named = typeof type === "string" && /^[\w.:/-]{1,60}$/.test(type) && !(type in Object.prototype);
  if (named && (type in coverage.unknown || Object.keys(coverage.unknown).length < MAX_UNKNOWN_TYPES)) {
    coverage.unknown[type] = (coverage.unknown[type] ?? 0) + 1;
  } else coverage.damaged++;
}

/**
 * Whether too little was understood for the session to be called clean: most records are unknown or damaged, or some
 * are unknown and the model's replies, or all their results, may be among them.
 */
export function isMostlyUnread({ coverage, main }: Pick<Session, "coverage" | "main">): boolean {
  const unknown = unknownRecords(coverage);
  if (unknown + coverage.damaged > coverage.lines / 2) return true;
  const unanswered = main.calls.length > 1 && main.calls.every(({ outcome }) => outcome === "unfinished");
  return unknown > 0 && (main.steps.length === 0 || unanswered);
}

/** Adds the warnings that keep a gap in what was read from passing for a zero. */
export function warnOfGaps(session: Session): void {
  const { coverage, main, overhead } = session;
  if (main.steps.length > 0 && overhead.length === 0 && !main.steps.some(({ usage }) => usage)) {
    coverage.warnings.push("No usage is recorded for the model's replies, so their tokens and cost are not counted.");
  }
  if (!isMostlyUnread(session)) return;
  const cause =
    unknownRecords(coverage) >= coverage.damaged
      ? "is in records that afteraction does not know. The client may be newer: update afteraction"
      : "is damaged";
  coverage.warnings.unshift(`Much of this transcript ${cause}. Finding nothing here does not make it a clean session.`);
}
