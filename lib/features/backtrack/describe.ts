// Short Markdown descriptions of calls and backtracks, which the report shares with other outputs.
import { code } from "../../output/markdown.ts";
import { pathCode } from "../../output/session-frame.ts";
import { causeLineOf } from "../../session/causes.ts";
import { citeRange } from "../../session/citation.ts";
import type { Call, Placed, Session } from "../../session/model.ts";
import { gistOf } from "../../shell/segment.ts";
import { count, duration } from "../../util/format.ts";
import type { Backtrack } from "./backtrack.ts";

export function toolName({ tool }: Pick<Call, "tool">): string {
  return /^[A-Za-z]{1,30}$/.test(tool) ? tool : code(tool, 60);
}

/** A call by its command, else by its tool and what it was aimed at. */
export function callText(session: Session, call: Call, max = 120): string {
  if (call.command) return code(gistOf(call.command), max);
  return `${toolName(call)} ${call.file ? pathCode(session, call.file) : code(call.subject, max)}`.trim();
}

export function causeOf(call: Call, max = 200): string {
  return code(causeLineOf(call), max) || "no output";
}

/** The cause that every output gives for a backtrack. Empty where no attempt printed anything. */
export function causeText({ cause }: Backtrack, max = 200): string {
  return code(cause?.line ?? "", max);
}

export function citeOf({ attempts: [first], last }: Backtrack): string {
  return citeRange(first.cite, last.cite);
}

/** `3 attempts in 18s`. */
export function sizeOf({ tries, activeMs }: Backtrack): string {
  return `${count(tries.length, "attempt")}${inTime(activeMs)}`;
}

/** Zero means that no time was recorded. */
export function inTime(activeMs: number): string {
  return activeMs ? ` in ${duration(activeMs)}` : "";
}

/** Without repeats, since calls made in one step share a citation. */
export function citesOf(places: Placed[]): string[] {
  return [...new Set(places.map(({ cite }) => cite))];
}
