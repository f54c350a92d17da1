// Which calls change code, which checks a change puts out of date, and what tests look like in source code. To teach
// it another test framework, add a row to `DECLARATIONS` and `SKIPS`.
import { win32 } from "node:path";
import { pathWithin } from "../../match/paths.ts";
import type { Call, Edit } from "../../session/model.ts";
import { hasRole } from "../../shell/action.ts";
import { isSourceFile } from "../../shell/programs.ts";
import { segmentsIn } from "../../shell/segments.ts";
import { writesIn } from "../../shell/writes.ts";
import { sumOf } from "../../util/collections.ts";
import { pathBelow } from "../../util/paths.ts";
import type { CheckRun } from "./runs.ts";

export interface Change {
  call: Call;
  /** Absent where a linter fixed files that it does not name. */
  file?: string;
  edit?: Edit;
}

const NOT_THE_PROJECT =
  /(?:^|[\\/])\.(?:claude|codex)[\\/](?!worktrees)|(?:^|[\\/])(?:docs?|examples?|tmp|scratch(?:pad)?)[\\/]/;
const FIXED_FILES = /\bFixed [1-9]\d* (?:files?|errors?)|\([1-9]\d* fixed|[1-9]\d* offenses? corrected/;
const COMMENT = /^\s*(?:\/\/|#(?![[!a-z])|\/?\*|--\s)/;
const DOCSTRING = /^[ \t]{0,40}"""\s{0,80}[A-Z][a-z][\s\S]*?"""/gm;

const TEST_FILE =
  /[._-](?:test|spec|cy)s?\.\w{1,6}$|(?:^|[\\/])test_[^\\/]{1,200}\.\w{1,6}$|(?:Tests?|Spec|IT)\.\w{1,6}$|(?:^|[\\/])(?:tests?|__tests__|spec)[\\/].{1,300}\.\w{1,6}$/;

/** Each gives the test's name as its first group. */
const DECLARATIONS = [
  /^[ \t]{0,40}x?(?:it|test|specify)(?:\.\w{1,12})?[ (]{1,3}["'`]([^"'`\n]{1,200})/gm,
  /^[ \t]{0,40}(?:async |public )?(?:def|func|function) (test\w{1,200})/gim,
  /(?:#\[(?:\w{1,12}::)?test\]|@Test|\[(?:Fact|Test)\])[^(){}]{0,120}?(\w{1,200})\(/g,
];

/** Skips that hold always. One under a condition, such as `skipif` or an indented `t.Skip`, says where a test applies. */
const SKIPS = [
  /\b(?:it|test|describe|suite|context)\.(?:skip|fixme)\( ?["'`]/g,
  /^[ \t]{0,40}x(?:it|test|describe|context)[ (]["'`]/gm,
  /@(?:pytest\.mark\.(?:skip|xfail)|unittest\.skip|Disabled|Ignore|(?:module)?tag :skip)\b/g,
  /^\tt\.Skip(?:f|Now)?\(/gm,
  /#\[ignore\b|\(Skip = "|\{ ?skip: true\b/g,
];

/** `cwd` is the session's folder: a script written outside it is no part of the project. */
export function changesMadeBy(call: Call, cwd = ""): Change[] {
  if (call.outcome !== "ok") return [];
  const edits = (call.edits ?? []).filter((edit) => isProjectCode(edit.file, cwd) && changesMeaning(edit));
  const writes = writesIn(segmentsIn(call), call.cwd ?? "").filter(({ file }) => isProjectCode(file, cwd));
  const fixed = call.command && /fix|--write|\s-[aA]\b/.test(call.command) && FIXED_FILES.test(call.output);
  return [
    ...edits.map((edit) => ({ call, file: edit.file, edit })),
    ...writes.map(({ file }) => ({ call, file })),
    ...(fixed ? [{ call }] : []),
  ];
}

export function swapsFiles(call: Call): boolean {
  return segmentsIn(call).some(
    (segment) => hasRole(segment, "swapsFiles") && !segment.args.some((arg) => /^(?:-[bc]|--staged)$/.test(arg)),
  );
}

export function undoes({ edit }: Change, earlier: Change): boolean {
  return (
    edit !== undefined &&
    edit.file === earlier.file &&
    edit.before === earlier.edit?.after &&
    edit.after === earlier.edit?.before
  );
}

/**
 * Whether a run looked at what changed. One narrowed to some files or to a folder surely did only if it names the file,
 * or if the file is among those `edited` before it, which it was presumably run for.
 */
export function covers(run: CheckRun, { file }: Change, edited: boolean): "yes" | "maybe" | "no" {
  const { kind, row, targets, folder } = run;
  if (file === undefined) return kind === "lint" ? "no" : targets.length ? "maybe" : "yes";
  if (kind === "build" && isTestFile(file)) return "no";
  if (row?.files && !row.files.test(file)) return "no";
  if (folder !== "" && pathBelow(folder, file) === undefined) return "maybe";
  const named = targets.some((target) => file.includes(stemOf(target)));
  return targets.length === 0 || named || (edited && kind === "tests" && !isTestFile(file)) ? "yes" : "maybe";
}

export function isTestFile(file: string): boolean {
  return TEST_FILE.test(file);
}

export function testNamesIn(code: string): string[] {
  return DECLARATIONS.flatMap((declaration) => [...code.matchAll(declaration)].map(([, name = ""]) => name));
}

export function skipsIn(code: string): number {
  return sumOf(SKIPS, (skip) => code.match(skip)?.length ?? 0);
}

function isProjectCode(file: string, cwd: string): boolean {
  if (!isSourceFile(file)) return false;
  const path = cwd ? pathWithin(file, [cwd]) : file;
  const inside = path !== undefined || !/^(?:[\\/~$]|\w:)/.test(file);
  return inside && !NOT_THE_PROJECT.test(path ?? file);
}

/** Comments and layout change nothing that a test or a compiler could object to. */
function changesMeaning({ file, before, after }: Edit): boolean {
  // A formatter adds and drops the comma that ends a list. In Python and Rust it can make a tuple.
  const layout = /\.(?:py|rs)$/.test(file) ? /\s+/g : /,\s*(?=[)\]}])|\s+/g;
  const meaning = (code: string): string =>
    (file.endsWith(".py") ? code.replace(DOCSTRING, "") : code)
      .split("\n")
      .filter((line) => !COMMENT.test(line))
      .join("")
      .replace(layout, "");
  return before === undefined || meaning(before) !== meaning(after);
}

/** `cart` for `test/cart.test.js` and `tests/test_cart.py`; `./pkg/cart/...` gives `cart` too. */
export function stemOf(target: string): string {
  const name = win32.basename(target.replace(/[\\/.]+$/, ""));
  return name.replace(/^test_|[._-](?:test|spec)\b.*|\.\w+$/g, "") || target;
}
