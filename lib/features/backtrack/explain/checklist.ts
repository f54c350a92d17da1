// Which prevention items a session's evidence selects. An item that no backtrack calls for is left out.
import type { Call } from "../../../session/model.ts";
import { faultOfCall } from "./diagnosis.ts";
import type { Episode } from "./episode.ts";

export const CHECKLIST_ITEMS = [
  "read-before-editing",
  "verify-paths",
  "test-incrementally",
  "make-smaller-edits",
  "check-command-syntax",
  "re-read-after-failure",
  "state-requirements",
  "document-environment",
] as const;
export type ChecklistItem = (typeof CHECKLIST_ITEMS)[number];

export interface Selected {
  item: ChecklistItem;
  because: Episode[];
}

const MANY_UNCHECKED_EDITS = 4;
const LARGE_EDIT_LINES = 15;

const CALLS_FOR: Record<ChecklistItem, (episode: Episode) => boolean> = {
  "read-before-editing": ({ attempts }) => attempts.some(({ reason }) => reason === "not-read"),
  "verify-paths": ({ fault }) => fault === "wrong-path",
  "test-incrementally": ({ type, fault, uncheckedEdits }) =>
    type === "debugging_loop" && fault === "failing-check" && uncheckedEdits >= MANY_UNCHECKED_EDITS,
  "make-smaller-edits": ({ fault, attempts }) =>
    fault === "rework" || (fault === "stale-text" && attempts.some(isLargeEdit)),
  "check-command-syntax": ({ fault }) => fault === "wrong-syntax",
  "re-read-after-failure": editsAgainUnread,
  "state-requirements": ({ fault }) => fault === "rework",
  "document-environment": (episode) => commandToDocument(episode) !== undefined,
};

export function checklistFor(episodes: Episode[]): Selected[] {
  const items = CHECKLIST_ITEMS.map((item) => ({ item, because: episodes.filter(CALLS_FOR[item]) }));
  return items.filter(({ because }) => because.length > 0);
}

function isLargeEdit({ edits = [] }: Call): boolean {
  return edits.some(({ before = "" }) => before.split("\n").length >= LARGE_EDIT_LINES);
}

/** An edit missed, and the very next call missed again. */
function editsAgainUnread({ calls }: Episode): boolean {
  const missed = (call?: Call): boolean => call?.kind === "edit" && call.outcome === "failed";
  return calls.some((call, index) => missed(call) && missed(calls[index + 1]) && calls[index + 1]?.cite !== call.cite);
}

/**
 * The command worth writing down, where one could not run as it was written and no code had to change: the form of it
 * that worked, or the command that had to come first.
 */
export function commandToDocument({ remedy }: Episode): Call | undefined {
  if (!remedy || remedy.edited.length > 0 || remedy.failed.kind !== "shell") return undefined;
  if (!["environment", "wrong-syntax", "forbidden"].includes(faultOfCall(remedy.failed))) return undefined;
  return remedy.difference.kind === "words" || remedy.difference.kind === "command" ? remedy.call : remedy.ran.at(-1);
}
