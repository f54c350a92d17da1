// The rules in a folder's instruction files, and which of them never reach the agent.
import { dirname, relative, sep } from "node:path";
import type { InstructionFile } from "../clients/instruction-rules.ts";
import { groupBy } from "../util/collections.ts";
import type { Instructions } from "./loaded.ts";
import { comparableRule } from "./patch/normalize.ts";
import { type Statement, statementsIn } from "./statements.ts";

export interface Rule extends Statement {
  file: string;
  loads: InstructionFile["loads"];
  /** Only where it never loads. One object is shared by all such rules of a file. */
  unloaded?: Unloaded;
  /** Where a file that does load has the same words, so that nothing is lost. */
  loadedAt?: { file: string; line: number };
}

export interface Unloaded {
  /** Completes "the file is". */
  why: string;
  fix?: string;
  /** The change that makes the file load, as a proposal takes it. `file` is absolute. */
  import?: { file: string; add: string };
}

/**
 * Everything that the instruction files say, since wording alone cannot tell a rule from a remark. First comes what
 * never reaches the agent, then the directives, then the rest, each in the order of the files. Skills are left out.
 */
export function rulesOf({ files, ignored }: Instructions): Rule[] {
  const rules = [...files, ...ignored].filter(holdsRules).flatMap(rulesIn);
  const loaded = new Map(
    rules
      .filter(({ unloaded }) => !unloaded)
      .reverse()
      .map(({ text, file, line }) => [comparableRule(text), { file, line }]),
  );
  const rankOf = ({ unloaded, loadedAt, directive }: Rule): number =>
    unloaded ? (loadedAt ? 4 : Number(!directive)) : 2 + Number(!directive);
  const compared = rules.map((rule) =>
    rule.unloaded ? { ...rule, loadedAt: loaded.get(comparableRule(rule.text)) } : rule,
  );
  return [...groupBy(compared, ({ file }) => file).values()]
    .flatMap(withoutRepeatingImport)
    .sort((a, b) => rankOf(a) - rankOf(b));
}

/** A file that is mostly a copy of what loads is better not imported. */
function withoutRepeatingImport(ofFile: Rule[]): Rule[] {
  const found = ofFile[0]?.unloaded;
  if (!found?.import || ofFile.filter(({ loadedAt }) => loadedAt).length * 2 <= ofFile.length) return ofFile;
  const fix = "Most of it loads already, and an import would repeat that: copy over only a rule that is missing.";
  const unloaded = { why: found.why, fix };
  return ofFile.map((rule) => ({ ...rule, unloaded }));
}

/** Undefined when all of the file loads. */
export function unloadedOf({ file, loads, linesLoaded, note, fix, importInto }: InstructionFile): Unloaded | undefined {
  if (loads !== "never" && linesLoaded === undefined) return undefined;
  const why = note ?? "not loaded";
  if (!importInto) return { why, fix };
  const path = relative(dirname(importInto), file).replaceAll(sep, "/").replaceAll(" ", "\\ ");
  return { why, import: { file: importInto, add: `@${path}` } };
}

/** Not imported code or data, nor the notes that the agent keeps beside its memory's index. */
function holdsRules({ file, importedBy, scope, loads }: InstructionFile): boolean {
  const isProse = !importedBy || /\.(?:md[cx]?|markdown|te?xt|rst)$|rules$/i.test(file);
  return isProse && !(scope === "memory" && loads === "on-demand");
}

function rulesIn(found: InstructionFile): Rule[] {
  const { file, text, loads, linesLoaded = Infinity } = found;
  const unloaded = unloadedOf(found);
  return statementsIn(text).map((statement) =>
    loads === "never" || statement.endLine > linesLoaded
      ? { ...statement, file, loads: "never", unloaded }
      : { ...statement, file, loads },
  );
}
