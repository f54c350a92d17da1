// The report's fixed advice for each kind of fault, and the prevention checklist, which holds only the items that a
// backtrack calls for. The agent makes both specific with what the quoted evidence shows.
import { bullets } from "../../output/markdown.ts";
import { pathCode } from "../../output/session-frame.ts";
import { causeLineOf } from "../../session/causes.ts";
import type { Call, Session } from "../../session/model.ts";
import { isSourceFile } from "../../shell/programs.ts";
import { firstFew } from "../../util/format.ts";
import type { Backtrack } from "./backtrack.ts";
import { callText } from "./describe.ts";
import { type Fault, faultOfCall } from "./diagnosis.ts";

interface Advice {
  /** A few words, to follow "likely". */
  short: string;
  /** Only where the error settles it. */
  hypothesis?: string;
  prevention?: string;
}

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
type ChecklistItem = (typeof CHECKLIST_ITEMS)[number];

export interface ChecklistEntry {
  item: ChecklistItem;
  because: Backtrack[];
}

export const ADVICE: Record<Fault, Advice> = {
  "unread-file": {
    short: "editing before reading",
    hypothesis: "The agent changed a file that it had not read in this context.",
    prevention: "Read a file before editing or overwriting it.",
  },
  "stale-text": {
    short: "editing from an outdated view of the file",
    hypothesis: "The edit was written from a picture of the file that was out of date or inexact.",
    prevention: "Copy the text to replace from a fresh read of those lines.",
  },
  "wrong-whitespace": {
    short: "whitespace that differs from the file's",
    hypothesis: "The text to replace was right but for its indentation or line ends.",
    prevention: "Copy whitespace exactly from a read, and say in the instructions if the project indents with tabs.",
  },
  "ambiguous-text": {
    short: "edit text that matches several places",
    hypothesis: "The text to replace occurs more than once.",
    prevention: "Include enough surrounding lines to make the match unique.",
  },
  "wrong-path": {
    short: "wrong paths",
    hypothesis: "The path, or the folder that it was relative to, was not what the agent assumed.",
    prevention: "List or search before using a path, and correct any instruction that names the wrong one.",
  },
  "wrong-syntax": {
    short: "wrong options or syntax",
    hypothesis: "The call used an option or a form that this tool does not accept.",
    prevention: "Check the usage first, and write the working form into the instructions if it will be needed again.",
  },
  environment: {
    short: "a missing command, script or service",
    hypothesis: "The agent assumed a command, script or service that is not available here.",
    prevention: "Write the command that works into the project's instructions.",
  },
  forbidden: {
    short: "a hook or permission rule",
    hypothesis: "A hook or permission rule stopped the call, and the agent learned its terms only by running into it.",
    prevention: "State in the instructions what the hook or rule demands.",
  },
  "failing-check": {
    short: "checks that did not pass",
    prevention: "Run the narrowest check after each small change, and read the whole error before the next fix.",
  },
  rework: {
    short: "rework",
    prevention: "Agree on the intended result first, then make the change in small verified steps.",
  },
  unclear: { short: "other errors" },
};

/** The stock advice for its fault, where that would have helped. */
export function preventionOf(backtrack: Backtrack): string | undefined {
  const { fault, cause, remedy } = backtrack;
  // A check that is red once and then put right has done its job, and with no code edited there was no fix to check.
  if (fault === "failing-check" && !(isLoop(backtrack) && editedCode(backtrack))) return undefined;
  // A slip in a tool's input is the model's own, and a hook that lets the same call through has demanded nothing.
  if (cause?.call.reason === "bad-input") return undefined;
  const wasOnlyRepeated = remedy?.difference.kind === "none" && remedy.ran.length + remedy.edited.length === 0;
  return fault === "forbidden" && wasOnlyRepeated ? undefined : ADVICE[fault].prevention;
}

const MANY_UNCHECKED_EDITS = 4;
const LARGE_EDIT_LINES = 15;

const SELECTS_ITEM: Record<ChecklistItem, (backtrack: Backtrack) => boolean> = {
  "read-before-editing": ({ attempts }) => attempts.some(({ reason }) => reason === "not-read"),
  "verify-paths": (backtrack) => shows(backtrack, "wrong-path"),
  "test-incrementally": (backtrack) =>
    isLoop(backtrack) &&
    shows(backtrack, "failing-check") &&
    // Each run found another fault, so they had piled up.
    (backtrack.uncheckedEdits >= MANY_UNCHECKED_EDITS || (editedCode(backtrack) && !metOneErrorAgain(backtrack))),
  "make-smaller-edits": ({ fault, attempts }) =>
    fault === "rework" || (fault === "stale-text" && attempts.some(isLargeEdit)),
  "check-command-syntax": (backtrack) => shows(backtrack, "wrong-syntax") || triedSeveralForms(backtrack),
  "re-read-after-failure": (backtrack) =>
    editsAgainUnread(backtrack) ||
    (isLoop(backtrack) && (metOneErrorAgain(backtrack) || backtrack.fault === "unclear")),
  "state-requirements": ({ fault }) => fault === "rework",
  "document-environment": (backtrack) =>
    commandToDocument(backtrack) !== undefined ||
    (isLoop(backtrack) && (shows(backtrack, "environment") || shows(backtrack, "forbidden") || onlySetUp(backtrack))),
};

const MAX_NUMBERS = 8;

const ITEM_TITLES: Record<ChecklistItem, string> = {
  "read-before-editing": "Read before editing",
  "verify-paths": "Verify paths",
  "test-incrementally": "Test incrementally",
  "make-smaller-edits": "Make smaller edits",
  "check-command-syntax": "Check command syntax",
  "re-read-after-failure": "Re-read after a failure",
  "state-requirements": "State requirements",
  "document-environment": "Document the environment",
};

export function checklistFor(backtracks: Backtrack[]): ChecklistEntry[] {
  const items = CHECKLIST_ITEMS.map((item) => ({ item, because: backtracks.filter(SELECTS_ITEM[item]) }));
  return items.filter(({ because }) => because.length > 0);
}

export function checklistText(session: Session, checklist: ChecklistEntry[]): string {
  if (checklist.length === 0) return "The evidence of this session selects no item.";
  return bullets(
    checklist.map((selected) => {
      const numbers = selected.because.map(({ number }) => String(number));
      return `[ ] **${ITEM_TITLES[selected.item]}** (no. ${firstFew(numbers, MAX_NUMBERS)})${itemDetail(session, selected)}`;
    }),
  );
}

function isLoop({ type }: Backtrack): boolean {
  return type === "debugging_loop";
}

function editedCode({ files }: Backtrack): boolean {
  return files.some(isSourceFile);
}

/** A check met one error after another, and no code had to change for any of them. */
function onlySetUp(backtrack: Backtrack): boolean {
  return shows(backtrack, "failing-check") && !editedCode(backtrack) && !metOneErrorAgain(backtrack);
}

/** A loop can meet several kinds of fault in turn. */
function shows(backtrack: Backtrack, fault: Fault): boolean {
  return (
    backtrack.fault === fault || (isLoop(backtrack) && backtrack.wasted.some((call) => faultOfCall(call) === fault))
  );
}

/** A try ended in the same error as the one before it, so what was done in between had missed the cause. */
function metOneErrorAgain({ wasted }: Backtrack): boolean {
  return wasted.map(causeLineOf).some((line, index, lines) => line === lines[index - 1]);
}

/** Only the command changed from try to try, and no error says why it failed. */
function triedSeveralForms(backtrack: Backtrack): boolean {
  const { fault, files, wasted } = backtrack;
  const forms = new Set(wasted.map(({ command }) => command));
  return isLoop(backtrack) && fault === "unclear" && files.length === 0 && forms.size > 1;
}

function isLargeEdit({ edits = [] }: Call): boolean {
  return edits.some(({ before = "" }) => before.split("\n").length >= LARGE_EDIT_LINES);
}

/** An edit missed, and the very next call missed again. */
function editsAgainUnread({ calls }: Backtrack): boolean {
  const missed = (call?: Call): boolean => call?.kind === "edit" && call.outcome === "failed";
  return calls.some((call, index) => missed(call) && missed(calls[index + 1]) && calls[index + 1]?.cite !== call.cite);
}

/**
 * The command worth writing down, where one could not run as it was written and no code had to change: the form of it
 * that worked, or the command that had to come first.
 */
function commandToDocument({ remedy }: Backtrack): Call | undefined {
  if (!remedy || remedy.edited.length > 0 || remedy.failed.kind !== "shell") return undefined;
  if (!["environment", "wrong-syntax", "forbidden"].includes(faultOfCall(remedy.failed))) return undefined;
  return remedy.difference.kind === "words" || remedy.difference.kind === "command" ? remedy.call : remedy.ran.at(-1);
}

/** Two items name what they are about: the files, and the commands that worked. */
function itemDetail(session: Session, { item, because }: ChecklistEntry): string {
  const named = (lead: string, names: string[]): string => (names.length ? lead + firstFew([...new Set(names)]) : "");
  if (item === "state-requirements") {
    const files = because.flatMap(({ file }) => (file ? pathCode(session, file) : []));
    return named(" for ", files);
  }
  if (item !== "document-environment") return "";
  const calls = because.flatMap((backtrack) => commandToDocument(backtrack) ?? []);
  const commands = calls.map((call) => callText(session, call, 80));
  return named("; what worked: ", commands);
}
