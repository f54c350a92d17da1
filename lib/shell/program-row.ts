// What a row of `program-table.ts` can say. Lists of options are separated by spaces, and lists of names by commas.
import type { Dialect } from "./segment.ts";

export const CHECK_KINDS = ["tests", "build", "types", "lint"] as const;
export type CheckKind = (typeof CHECK_KINDS)[number];

export type TaskSource = "package" | "deno" | "composer" | "make" | "just" | "taskfile" | "mise" | "pyproject";

export type Role =
  | "setup" // Prepares or announces the real work
  | "environment" // Changes what later commands see
  | "cd"
  | "pushd"
  | "popd"
  | "echo" // Prints its arguments
  | "sleep"
  | "filter" // Trims or reshapes what is piped into it
  | "viewer" // Shows what is there and changes nothing, so an error in its output is not its own
  | "question" // Its exit status is its answer
  | "reader" // Prints the files that it is given
  | "lister" // Prints the names of files
  | "search"
  | "text" // Prints text that the agent chose, so sending that to a file is an edit
  | "tee" // Writes its input to the files that it is given
  | "remover"
  | "housekeeping" // Makes room for a task's work, or copies what it made
  | "runsScripts" // Its operands are scripts of package.json, or command lines
  | "swapsFiles" // After it, the files may be as they were at any earlier time
  | "changesCheckout" // Changes git's index, work tree or branch
  | "integrates" // Brings in other commits, and may stop at conflicts
  | "hooked" // Runs git hooks
  | "milestone" // Hands work over, and the repository's hooks check it
  | "remoteCi" // Reports checks that ran elsewhere
  | "opaque" // Runs whatever it is given
  | "triesOut" // Runs a program or a snippet to see what it does
  | "interpreter" // Its first operand is a script
  | "runsFile" // Takes a script too, though it is no interpreter
  | "shell" // A POSIX shell, which runs the line after `-c` or its input
  | "formatter" // A check only when it is asked to change nothing
  | "goals" // Takes several subcommands or tasks at once
  | "compilesFirst" // Its tests and linters compile the code, so their pass also answers a failed build
  | "carriesOn" // Goes on after a statement of its script has failed, and exits 0
  | "feeder" // Adds arguments of its own to the command that it runs
  | "timeLimit"
  | "everyday"; // Instructions mention it for many reasons

/** A subcommand adds to its program's `valued` and `synonyms`. It has its `roles`, `check`, `selects`, `attached` and `oneDash` unless it gives its own. */
export interface Row {
  /** Other spellings, in full: `pip3` for `pip`, `npm i` for `npm install`. */
  aliases?: string;
  /** Aliases of which one often works where another fails. A pattern of nothing but such a name means only that name. */
  variants?: string;
  /** Its aliases in PowerShell alone. */
  powershell?: string;
  /** Rows with the same job stand in for one another: whoever ran one might have run the other. */
  job?: string;
  roles?: Role[];

  /** How many words of subcommand follow. A subcommand that has a row is recognised without this. */
  subcommands?: number;
  /** It runs tasks that the project defines. */
  tasks?: Tasks;
  /** The options that take a value. One marked `?` goes without it before another option. */
  valued?: string;
  /** Further short options that take the rest of their word as a value, so that `-uno` is not `-u -n -o`. */
  attached?: string;
  /** The options that take a value only before the subcommand: `-f` in `docker compose -f x.yml logs -f`. */
  leading?: string;
  /** Options that mean the same: `-f --force, -n --dry-run`. */
  synonyms?: string;
  /** Its long options have one dash, so `-run` is not `-r -u -n`. */
  oneDash?: boolean;

  /** It only runs the command that its arguments give. */
  wraps?: Wrapping;
  /** It runs a command line that it is given as text. */
  evaluates?: Evaluation;
  /** The option whose value is a module that it runs as a program. */
  module?: string;
  /** The options after which it runs a command of its own, up to `;` or `+`. */
  executes?: string;
  /** The options that make it edit in place, and those that give its script, as the next word or in their own. */
  edits?: { inPlace: RegExp; script: RegExp };

  check?: CheckKind;
  /** What it prints when the check fails, from the start of a line. It must fit nothing that a passing run may log. */
  fails?: RegExp;
  /** What it prints when the check passes. */
  passes?: RegExp;
  /** What an agent calls the check, as in "pytest passes". Leave out a name that is also an everyday word. */
  called?: string;
  /** The options whose value narrows the check, if they are not the customary ones such as `-t` and `--filter`. */
  selects?: string;
  /** The option with which it only compiles its tests. */
  buildsOnly?: string;
  /** The goals that build and then run the tests too. */
  buildsAndTests?: string;
}

export interface Tasks {
  /** The kind of file that defines them, if afteraction reads it. */
  from?: TaskSource;
  /** The words that may stand before a task's name. */
  run?: string;
  /** Its own subcommands, which are tasks only after such a word. */
  builtins?: string;
  /** A name that is no task runs the installed program of that name: `pnpm prisma`. */
  runsPrograms?: boolean;
  /** What it does when it is given no task. */
  byDefault?: string;
}

export interface Wrapping {
  /** How many words of its own stand before the command. */
  operands?: number;
  /** The command starts only after one of these. */
  after?: string;
  /** With one of these options it runs nothing. */
  unless?: string;
}

export interface Evaluation {
  /** The options whose value the line is. Without any, the line is all its operands. */
  option?: string;
  dialect?: Dialect;
  /** It starts no process, so a `cd` in the line lasts. */
  sameShell?: boolean;
}

export interface Section {
  /** The source files that the section's checks look at. Without it, they may look at any. */
  files?: RegExp;
  /** By program, or by program and subcommand. Names that share a row are separated by commas. */
  rows: Record<string, Row>;
}
