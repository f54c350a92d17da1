// The report's fixed wording. The agent sharpens it with what the quoted evidence shows.
import type { Fault } from "../explain/diagnosis.ts";

interface Advice {
  /** A few words, to follow "likely". */
  short: string;
  hypothesis: string;
  prevention: string;
}

export const ADVICE: Record<Fault, Advice> = {
  "unread-file": {
    short: "editing before reading",
    hypothesis: "The agent changed a file that it had not read in this context.",
    prevention: "Read a file before editing or overwriting it.",
  },
  "stale-text": {
    short: "editing from a wrong picture of the file",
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
    hypothesis: "The text to replace stands in more than one place.",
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
    short: "checks that found real faults",
    hypothesis: "A check did not pass on the code as it stood.",
    prevention: "Run the narrowest check after each small change, and read the whole error before the next fix.",
  },
  rework: {
    short: "rework",
    hypothesis: "The agent began editing before it had settled what the file should become.",
    prevention: "Agree on the intended result first, then make the change in small verified steps.",
  },
  unclear: {
    short: "other errors",
    hypothesis: "The kind of error does not settle it; the lines above are the evidence.",
    prevention: "Nothing general follows. If it recurs, put what worked into the instructions.",
  },
};

export const FRAGILE_ADVICE =
  "Read such a file afresh before each change and check it after each; if it is large or has unstated rules, split it or write them down.";

export const DURATION_NOTE =
  "A duration leaves out waits for the person, and other work that lay between the attempts.";

export const CLOSING_NOTE =
  "_Detection is heuristic: it can miss a backtrack or count honest iteration as one. Causes are hypotheses; " +
  "`afteraction view SESSION --at CITATION` shows the exchange behind any citation._";
