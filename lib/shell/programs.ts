// Looks programs up in the table.
import { memoizeLatest } from "../util/memoize.ts";
import type { CheckKind, Role, Row } from "./program-row.ts";
import { PROGRAM_TABLE } from "./program-table.ts";
import type { Dialect } from "./segment.ts";

export { CHECK_KINDS, type CheckKind, type Role, type TaskSource } from "./program-row.ts";

/** A program or a subcommand under its usual name, with what it inherits. */
export interface Program extends Row {
  name: string;
  roles: Role[];
  /** The source files of its language. */
  files?: RegExp;
}

/** PowerShell's own commands, such as `Get-Content`. */
export const CMDLET = /^[A-Z][a-z]+(?:[A-Z][a-z]+)?-[A-Z]\w+$/;
/** As in `python3.12`. */
const MINOR_VERSION = /(?<=\d)(?:\.\d+)+$/;

/** More programs than a project's lessons name. */
const MAX_ASKED = 1000;

interface Entry {
  name: string;
  row: Row;
  files?: RegExp;
  /** Made on first use, since a hook needs only a few. */
  program?: Program;
}

const BY_NAME = new Map<string, Entry>();
const BY_POWERSHELL_ALIAS = new Map<string, Entry>();
/** By program: the entries of it and its subcommands that have aliases or variants. */
const OTHER_SPELLINGS = new Map<string, Entry[]>();
const ROWS: Row[] = [];
// Every hook runs this, so it keeps to plain loops.
for (const { files, rows } of PROGRAM_TABLE) {
  for (const names in rows) {
    const row = rows[names] as Row;
    ROWS.push(row);
    for (const name of namesIn(names)) index({ name, row, files, program: undefined });
  }
}

function index(entry: Entry): void {
  const { name, row } = entry;
  BY_NAME.set(name, entry).set(name.toLowerCase(), entry);
  if (row.aliases) for (const alias of namesIn(row.aliases)) BY_NAME.set(alias, entry);
  if (row.variants) for (const alias of namesIn(row.variants)) BY_NAME.set(alias, entry);
  if (row.powershell) for (const alias of namesIn(row.powershell)) BY_POWERSHELL_ALIAS.set(alias, entry);
  const program = row.aliases || row.variants ? name.split(" ", 1)[0] : undefined;
  if (program) OTHER_SPELLINGS.set(program, [...(OTHER_SPELLINGS.get(program) ?? []), entry]);
}

function namesIn(list: string): string[] {
  return list.split(", ");
}

/** Whether a list of options or words from the table has this one. */
export function lists(list: string | undefined, word: string): boolean {
  return list?.includes(word) === true && ` ${list} `.includes(` ${word} `) && !word.includes(" ");
}

/** The program that a shell runs for a name. PowerShell ignores case, and Bash does not. */
export function programNamed(name: string, dialect?: Dialect): Program {
  const key = dialect === "powershell" ? name.toLowerCase() : name;
  const alias = dialect === "powershell" ? BY_POWERSHELL_ALIAS.get(key) : undefined;
  const entry = alias ?? BY_NAME.get(key) ?? BY_NAME.get(key.replace(MINOR_VERSION, ""));
  return entry && !key.includes(" ") ? programOf(entry) : { name, roles: [] };
}

/** The row of a name with its subcommands, such as `git stash`, or of an alias of that. */
export function subcommandNamed(name: string): Program | undefined {
  const entry = BY_NAME.get(name);
  return entry && programOf(entry);
}

function programOf(entry: Entry): Program {
  entry.program ??= inherit(entry);
  return entry.program;
}

function inherit({ name, row, files }: Entry): Program {
  const parent = parentOf(name);
  return {
    ...row,
    name,
    files,
    roles: row.roles ?? parent?.roles ?? [],
    check: row.check ?? parent?.check,
    valued: [parent?.valued, row.valued].filter(Boolean).join(" "),
    synonyms: [parent?.synonyms, row.synonyms].filter(Boolean).join(", "),
    selects: row.selects ?? parent?.selects,
    attached: row.attached ?? parent?.attached,
    oneDash: row.oneDash ?? parent?.oneDash,
  };
}

function parentOf(name: string): Program | undefined {
  const shorter = name.slice(0, Math.max(0, name.lastIndexOf(" ")));
  return shorter ? (subcommandNamed(shorter) ?? parentOf(shorter)) : undefined;
}

/** The words that can stand for one word of a command's usual name: `i` for the `install` of `npm install`. */
export function spellingsOf(program: string, word: string): string[] {
  const others = (OTHER_SPELLINGS.get(program) ?? []).filter(({ name }) => name.split(" ").includes(word));
  const spellings = others.flatMap(({ row }) => [row.aliases ?? [], row.variants ?? []].flat().flatMap(namesIn));
  // Every word of such a spelling is in the line, so one is enough.
  return [word, ...spellings.flatMap((other) => other.split(" ").at(word === program ? 0 : -1) ?? [])];
}

/** The programs that do the same job as this one, itself included, or none. */
export const alternativesTo = memoizeLatest(MAX_ASKED, findAlternatives);

function findAlternatives(name: string): string[] {
  const { job } = programNamed(name);
  if (!job) return [];
  // Only the names that can stand as a program: `docker-compose`, and not `docker compose`.
  return [...BY_NAME].flatMap(([other, { row }]) => (row.job === job && !other.includes(" ") ? other : []));
}

/** The rows of the programs that make a kind of check. */
export function checkers(kind: CheckKind): Row[] {
  return ROWS.filter(({ check }) => check === kind);
}

/** What agents call the tools that make a kind of check, as the alternatives of a regular expression. */
export function checkerNames(kind: CheckKind): string {
  return checkers(kind)
    .flatMap(({ called }) => called?.split(" ") ?? [])
    .join("|");
}

/** Whether a file is in a language that the table knows. */
export function isSourceFile(file: string): boolean {
  return PROGRAM_TABLE.some(({ files }) => files?.test(file));
}
