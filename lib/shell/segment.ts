import type { Whole } from "../util/collections.ts";

/** A huge session keeps all its segments, and would double their size if it kept what was read from each. */
export const MAX_MEMOIZED_SEGMENTS = 10_000;

export type Dialect = "bash" | "powershell";

/** A new line counts as `;`. */
export type Operator = "&&" | "||" | "|" | ";";

export interface Invocation {
  /** Without its folder or Windows suffix: `git` for `/usr/bin/git` and for `git.exe`. */
  program: string;
  /** With quotes resolved. */
  args: string[];
  /** The shell that reads it, which decides whether case matters and which aliases exist. Bash if absent. */
  dialect?: Dialect;
}

/** A shell that another started. It inherits that one's folder and variables, and its own changes end with it. */
export interface Subshell {
  parent?: Subshell;
}

/** A word that sets a variable. */
export const ASSIGNMENT = /^[A-Za-z_]\w*=/;

/** One simple command of a command line. Quoted text and here-documents are arguments, never segments. */
export interface Segment extends Invocation {
  /** The program as written, with its folder. Both are empty where the segment only sets variables. */
  path: string;
  /** As written, with its wrappers and redirections. */
  text: string;
  /** What it is run through, outermost first, each with all its arguments: `sudo`, `npx`, `uv run`, `bash -c`. */
  wrappers: Invocation[];
  /** The variables that the line sets for it, as `NAME=value`: in front of it, or by an earlier `export`. */
  env: string[];
  /** What joins it to the segments on either side. */
  before?: Operator;
  after?: Operator;
  /** Where its standard output is redirected to. */
  writesTo?: string;
  /** Its here-document. */
  input?: string;
  /** It runs inside another command, as in a substitution or by `find -exec`, and so is no link of the chain. */
  captured?: boolean;
  /** Its exit status is asked for, by `if`, `while` or `!`. */
  asked?: boolean;
  /** It is started with `&` and not waited for. */
  background?: boolean;
  /** Absent where the line's own shell runs it. */
  subshell?: Subshell;
}

export function programName(path: string): string {
  const name = path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
  return name.replace(/\.(?:exe|cmd|bat)$/i, "");
}

/** What the surrounding syntax says about each command inside it. */
export type Setting = Pick<Segment, "captured" | "asked" | "writesTo" | "subshell" | "dialect">;

/** A segment of these words, as yet with its wrappers on. */
export function plainSegment(words: string[], text: string, setting: Setting = {}): Segment {
  const path = words[0] ?? "";
  const segment: Whole<Segment> = {
    program: programName(path),
    path,
    args: words.slice(1),
    dialect: setting.dialect,
    text,
    wrappers: [],
    env: [],
    before: undefined,
    after: undefined,
    writesTo: setting.writesTo,
    input: undefined,
    captured: setting.captured,
    asked: setting.asked,
    background: undefined,
    subshell: setting.subshell,
  };
  return segment;
}

/** A command line for display, without a long opening `cd` or commit message that would crowd out the rest. */
export function gistOf(command: string): string {
  return command
    .replace(/^cd (?:"[^"\n]{30,400}"|\S{30,400}) ?(?:&&|\n)\s*/, "cd … && ")
    .replace(/(\bcommit [^\n"']{0,40}-a?m )(?:"\$\(cat <<[\s\S]{0,8000}?\n\s*\)"|"[^"]{30,8000}")/, '$1"…"');
}
