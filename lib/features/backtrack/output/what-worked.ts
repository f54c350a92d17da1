// The call that ended a backtrack, how it differs from those that failed, and what was done in between.

import { code } from "../../../output/markdown.ts";
import { pathCode } from "../../../output/session-frame.ts";
import type { Session } from "../../../session/model.ts";
import { firstFew } from "../../../util/format.ts";
import type { Episode } from "../explain/episode.ts";
import type { Remedy } from "../explain/remedy.ts";
import type { BacktrackReport } from "../explain/report.ts";
import { callText, toolName } from "./phrases.ts";

function differenceText({ difference, failed }: Remedy): string {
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

export function whatWorked({ session, loose }: BacktrackReport, { remedy, resolvedBy, last, type }: Episode): string {
  if (remedy) return `${remedyText(session, remedy)}.`;
  if (type === "iteration_struggle") return `The edits settled at ${last.cite}.`;
  if (session.imported) {
    return resolvedBy ? `The try at ${resolvedBy.cite} did not fail; clens keeps no more.` : "Not recorded.";
  }
  if (loose) return "Not known: the classic rules do not follow a problem to its end.";
  return "Nothing in this session: no later try achieved it.";
}
