// Which of the edits between a failure and the run that worked were made because of its error.
import { causeLinesOf, didNotCompile } from "../../session/causes.ts";
import type { Call, Edit } from "../../session/model.ts";
import { readable } from "../../shell/signs.ts";
import { flatMap } from "../../util/collections.ts";
import { isTestFile } from "../claims/changes.ts";
import { checksRunBy } from "../claims/runs.ts";
import { lastPathPart } from "./detect/aim.ts";

/** A name from code, as opposed to a word: it has an underscore or a capital within it. */
const IDENTIFIER = /\b[A-Za-z]\w{0,60}?(?:_\w|[a-z][A-Z])\w{0,60}\b/g;
const PROSE = /\.(?:mdx?|txt|rst)$/i;
const TEST_AFFIX = /^test_|[._-](?:test|spec)\b/;

/**
 * The files that the error names, that the failing test is named after, or in which a name from the error was changed.
 * Failing that, those that the rest of the output names. `areNamed` is false where nothing points to any edit.
 */
export function editsAddressing(failed: Call, between: Call[]): { edited: string[]; areNamed: boolean } {
  const edits = flatMap(between, (call) => call.edits ?? []);
  const filesOf = (some: Edit[]): string[] => [...new Set(some.map(({ file }) => file))];
  if (edits.length === 0) return { edited: [], areNamed: false };

  const error = causeLinesOf(failed).join("\n");
  const names = new Set(error.match(IDENTIFIER));
  const output = readable(failed.output);
  const tested = `${error}\n${failed.subject}`.split(/[\s\\/:(]+/).map((word) => word.replace(TEST_AFFIX, ""));
  const isNamedIn = (text: string, { file }: Edit): boolean => text.includes(lastPathPart(file));
  const code = edits.filter((edit) => !PROSE.test(edit.file) || isNamedIn(output, edit));
  const inError = code.filter(
    (edit) => isNamedIn(error, edit) || tested.includes(lastPathPart(edit.file)) || changesName(edit, names),
  );
  const named = inError.length > 0 ? inError : code.filter((edit) => isNamedIn(output, edit));
  // A failed assertion names its test, and not the code that was wrong.
  const namesOnlyTests = named.every(({ file }) => isTestFile(file)) && failedAssertion(failed);
  const mayBeWrong = (edit: Edit): boolean => named.includes(edit) || (namesOnlyTests && !isTestFile(edit.file));
  if (named.length > 0) return { edited: filesOf(code.filter(mayBeWrong)), areNamed: true };
  return { edited: filesOf(code.length > 0 ? code : edits), areNamed: false };
}

/** Whether tests ran and failed, as opposed to not compiling. */
export function failedAssertion(call: Call): boolean {
  return !didNotCompile(call) && checksRunBy(call).some(({ kind, status }) => kind === "tests" && status === "failed");
}

/** Whether one of the names stands in a line that the edit added or took out. */
function changesName({ before = "", after }: Edit, names: Set<string>): boolean {
  const [was, is] = [new Set(before.split("\n")), new Set(after.split("\n"))];
  const changed = [...was, ...is].filter((line) => was.has(line) !== is.has(line));
  return changed.some((line) => line.match(IDENTIFIER)?.some((name) => names.has(name)));
}
