// Short descriptions that several sections of the report share.

import type { Episode } from "../../analysis/backtrack-report/episode.ts";
import type { Difference, Remedy } from "../../analysis/backtrack-report/remedy.ts";
import { citeRange } from "../../session/citation.ts";
import type { Call, Placed, Session } from "../../session/model.ts";
import { gistOf } from "../../shell/gist.ts";
import { causeLines } from "../../text/cause.ts";
import { firstFew } from "../../text/format.ts";
import { code } from "../markdown.ts";
import { pathCode } from "../session-frame.ts";

export function toolName({ tool }: Pick<Call, "tool">): string {
  return /^[A-Za-z][A-Za-z0-9]{0,30}$/.test(tool) ? tool : code(tool, 60);
}

/** A call by its command, else by its tool and what it was aimed at. */
export function callText(session: Session, call: Call, max = 120): string {
  if (call.command) return code(gistOf(call.command), max);
  return `${toolName(call)} ${call.file ? pathCode(session, call.file) : code(call.subject, max)}`.trim();
}

export function causeOf(call: Call, max = 200): string {
  return code(causeLines(call.output, 1)[0] ?? "", max) || "no output";
}

export function citeOf({ attempts: [first], last }: Episode): string {
  return citeRange(first.cite, last.cite);
}

/** Each once: calls made side by side share their step's. */
export function citesOf(places: Placed[]): string[] {
  return [...new Set(places.map(({ cite }) => cite))];
}

function differenceText(difference: Difference, { failed }: Remedy): string {
  const words = (list: string[]): string => code(list.join(" "), 100);
  switch (difference.kind) {
    case "none":
      return `the same as at ${failed.cite}`;
    case "plumbing":
      return `as at ${failed.cite}, but for its output handling`;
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

/** The call that worked, how it differs from the last that failed, and what was done between the two. */
function remedyText(session: Session, remedy: Remedy): string {
  const { call, difference, edited, read, ran } = remedy;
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
  return `${callText(session, call)} at ${call.cite} (${differenceText(difference, remedy)})${after}`;
}

export function whatWorked(session: Session, { remedy, resolvedBy, last, type }: Episode): string {
  if (remedy) return `${remedyText(session, remedy)}.`;
  if (type === "iteration_struggle") return `The edits settled at ${last.cite}.`;
  if (session.imported)
    return resolvedBy ? `The try at ${resolvedBy.cite} did not fail; clens keeps no more.` : "Not recorded.";
  return "Nothing in this session: no later call achieved it.";
}

export { firstFew as some };
