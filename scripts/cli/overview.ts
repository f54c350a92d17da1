// What `afteraction` says when its first word is no subcommand: the list of them, or the one that was probably meant.
import { UserError } from "../../lib/util/user-error.ts";
import { answerWith } from "./output.ts";
import { didYouMean } from "./suggest.ts";

const SUBCOMMANDS: Record<string, Record<string, string>> = {
  "Look at one session": {
    backtrack: "Where the agent wasted effort, and what finally worked",
    gaps: "Unsupported claims, bypassed checks and the ledger of workflow gaps",
    trace: "An outline, turn by turn",
    view: "The exchange behind a citation such as '#7.3'",
    report: "A picture of the session or the project, as one HTML file",
  },
  "Look across sessions": {
    sessions: "The project's sessions, with title, time, size and failures",
    patterns: "What keeps going wrong in this project",
    said: "Everything that you typed, to be grouped by meaning",
    tally: "Count the themes in what you typed, and remember them",
    spend: "Where the money and time went",
    related: "Other sessions that bear on this one",
    search: "Where something was said or run",
    export: "The history as data, for your own tools",
    forget: "Remove what is kept of past sessions",
  },
  "Change the instructions": {
    instructions: "What the agent loads here, and where a rule stands",
    audit: "Which of your rules the agent breaks",
    propose: "Verify findings and preview their changes",
    apply: "Land the findings that you approved",
    lessons: "Whether the changes worked",
    undo: "Take a lesson back",
  },
  "Check the set-up": {
    doctor: "Where transcripts are looked for, and whether they can be read",
  },
};

function overview(): string {
  const groups = Object.entries(SUBCOMMANDS).map(([heading, rows]) =>
    [`${heading}:`, ...Object.entries(rows).map(([name, summary]) => `  ${name.padEnd(14)}${summary}`)].join("\n"),
  );
  return [
    "Finds where a coding agent wasted effort, and turns that into changes you approve.",
    "Usage: afteraction SUBCOMMAND [arguments]",
    ...groups,
    "`afteraction SUBCOMMAND --help` gives its options; `afteraction --version` gives the version.",
    "Example: afteraction backtrack --last",
  ].join("\n\n");
}

answerWith(() => {
  const [word = "--help"] = process.argv.slice(2);
  if (word === "--help" || word === "-h") return overview();
  const names = [...Object.values(SUBCOMMANDS).flatMap(Object.keys), "--help", "--version"];
  throw new UserError(`There is no subcommand "${word}".${didYouMean(word, names)} \`afteraction --help\` lists them.`);
});
