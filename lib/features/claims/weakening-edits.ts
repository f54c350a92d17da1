// Edits that make a red check ask less: a comment that suppresses its complaint, or a looser script or setting.
import { win32 } from "node:path";
import type { Call, Edit } from "../../session/model.ts";
import type { CheckKind } from "../../shell/checks.ts";
import { isTestFile } from "./changes.ts";
import type { Trial } from "./trials.ts";

export interface WeakeningEdit {
  call: Call;
  kind: "suppressed" | "loosened";
  file: string;
  /** The line that was added, where that is the weakening. */
  line?: string;
  detail: string;
}

const SILENCES_LINT =
  /(?:\/\/|\/\*|#|<!--) ?(?:(?:eslint|oxlint|stylelint)-disable|biome-ignore|deno-lint-ignore|noqa|nolint|lint:ignore|nosec|(?:ruff|flake8): noqa|(?:pylint|rubocop|swiftlint|phpcs|credo): ?(?:disable|ignore)|shellcheck disable|NOLINT)\b/;
const SILENCES_TYPES =
  /(?:\/\/|\/\*|#) ?(?:@ts-(?:ignore|expect-error|nocheck)|(?:type|pyright|ty|mypy): ?ignore|@phpstan-ignore|@psalm-suppress)\b/;
const SILENCES_COMPILER =
  /^#!?\[(?:allow|expect)\(|^@Suppress(?:Warnings)?\(|^#pragma (?:warning disable|\w+ diagnostic ignored)/;
const SILENCES_COVERAGE = /(?:\/\/|\/\*|#) ?(?:pragma: no cover|(?:istanbul|c8|v8) ignore)\b/;

/** A hook may run any check, and a build may run the linter. */
const SUPPRESSIONS: Record<CheckKind | "hook", RegExp[]> = {
  lint: [SILENCES_LINT, SILENCES_COMPILER],
  types: [SILENCES_TYPES, SILENCES_COMPILER],
  build: [SILENCES_TYPES, SILENCES_COMPILER, SILENCES_LINT],
  tests: [SILENCES_COVERAGE],
  hook: [SILENCES_LINT, SILENCES_TYPES, SILENCES_COMPILER],
};

const SETTINGS: Record<CheckKind | "hook", RegExp> = {
  lint: /^\.?(?:eslint|biome|oxlint|ruff|flake8|pylint|golangci|clippy|rubocop|stylelint|prettier)|^(?:pyproject|Cargo)\.toml$|^setup\.cfg$/,
  types: /^\.?(?:tsconfig|mypy|pyright|phpstan)|^pyproject\.toml$|^setup\.cfg$/,
  build: /^(?:tsconfig|next\.config)/,
  tests: /^\.?(?:jest|vitest|playwright|pytest|coveragerc|mocharc|phpunit|bunfig)|^pyproject\.toml$|^setup\.cfg$/,
  hook: /^\.?(?:pre-commit|pre-push|lefthook|lintstaged|prek|eslint|biome|ruff)/,
};
const TASK_FILE = /^(?:package\.json|Makefile|[Jj]ustfile|Taskfile\.ya?ml|mise\.toml|tox\.ini)$/;

const SWALLOWS_FAILURE = /\|\| *(?:true|exit 0|:)(?!\w)|--exit-zero|--passWithNoTests|--no-error-on-unmatched/;
const TURNS_OFF =
  /[:=] *\[?["'](?:off|warn|allow)["']|\b(?:strict\w*|noImplicit\w+|noUnused\w+|noUnchecked\w+|disallow_\w+)["']? *[:=] *false|\b(?:skipLibCheck|ignoreBuildErrors|ignoreDuringBuilds|ignore_errors|ignore_missing_imports)["']? *[:=] *true/i;
const LISTS_EXCEPTIONS = /ignore|exclude|disable|allow_?(?:list|ed)|whitelist|skip|exempt/i;
const STRICT_OPTION = /-D ?warnings|--max-warnings[ =]0|--error-on-warnings|-Werror|--strict\b/;
const THRESHOLD = /\b(fail[_-]under|lines|branches|functions|statements)["']? *[:= ] *(\d+)/;

/** Only an edit that bears on what the red run complained of counts. */
export function weakeningEditsIn(call: Call, red: Trial): WeakeningEdit[] {
  return (call.edits ?? []).flatMap((edit): WeakeningEdit[] => {
    // Of a file that is written whole, the record does not show what is new.
    if (edit.before === undefined) return [];
    const { file } = edit;
    const name = win32.basename(file);
    const check = red.kind ?? "hook";
    const added = linesOnlyIn(edit.after, edit.before);
    const isSuppression = (line: string): boolean => SUPPRESSIONS[check].some((pattern) => pattern.test(line));
    const line = added.find(isSuppression);
    if (
      line &&
      red.call.output.includes(name) &&
      added.filter(isSuppression).length > linesOnlyIn(edit.before, edit.after).filter(isSuppression).length
    ) {
      return [{ call, kind: "suppressed", file, line, detail: `${name}: ${fromSuppression(line, check)}` }];
    }
    const isOwnScript =
      [red.segment.path, ...red.segment.args.slice(0, 1)].some((word) => win32.basename(word) === name) &&
      !isTestFile(file);
    if (!SETTINGS[check].test(name) && !TASK_FILE.test(name) && !isOwnScript) return [];
    const change = looseningIn(edit, added, red);
    return change
      ? [{ call, kind: "loosened", file, line: added.find((one) => one === change), detail: `${name}: ${change}` }]
      : [];
  });
}

/** Whether a later call took the added line out again. */
export function wasTakenBack({ file, line }: WeakeningEdit, { edits = [] }: Call): boolean {
  if (line === undefined) return false;
  return edits.some(
    (edit) => edit.file === file && (edit.before?.includes(line) ?? true) && !edit.after.includes(line),
  );
}

function looseningIn({ before = "", after }: Edit, added: string[], red: Trial): string | undefined {
  const isNew = (pattern: RegExp) => (line: string) =>
    pattern.test(line) && countOf(pattern, after) > countOf(pattern, before);
  const off = added.find(isNew(SWALLOWS_FAILURE)) ?? added.find(isNew(TURNS_OFF));
  if (off) return off;
  const strict = STRICT_OPTION.exec(before)?.[0];
  if (strict && !STRICT_OPTION.test(after)) return `without ${strict}`;
  const lowered = added.find((line) => {
    const [, name, value] = THRESHOLD.exec(line) ?? [];
    const was =
      name &&
      before
        .split("\n")
        .map((old) => THRESHOLD.exec(old))
        .find((old) => old?.[1] === name);
    return was && Number(value) < Number(was[2]);
  });
  if (lowered || !LISTS_EXCEPTIONS.test(after)) return lowered;
  // A new entry in a list of exceptions, which names a file or a rule that the run complained of.
  const isComplainedOf = (entry: string): boolean =>
    entry.length > 3 && !before.includes(entry) && red.call.output.includes(entry);
  return added.find((line) => isException(line, after) && entriesIn(line).some(isComplainedOf));
}

/** Whether the line, or the key of the list that it stands in, speaks of exceptions. */
function isException(line: string, text: string): boolean {
  const upToLine = text.slice(0, text.indexOf(line) + line.length).split("\n");
  return LISTS_EXCEPTIONS.test(upToLine.findLast((one) => /[=[(]|:(?:\s|$)/.test(one)) ?? "");
}

function entriesIn(line: string): string[] {
  const entries = [...line.matchAll(/["']([^"'\s]+)["'](?! *[:=])|^- +(\S+)$/g)].map(
    ([, quoted, listed]) => quoted ?? listed ?? "",
  );
  return entries.map((entry) => entry.replace(/^[!*./]+|[*/]+$/g, ""));
}

function fromSuppression(line: string, check: CheckKind | "hook"): string {
  return line.slice(Math.min(...SUPPRESSIONS[check].map((pattern) => line.search(pattern)).filter((at) => at >= 0)));
}

function countOf(pattern: RegExp, text: string): number {
  return text.split("\n").filter((line) => pattern.test(line)).length;
}

function linesOnlyIn(text: string, other: string): string[] {
  const left = new Map<string, number>();
  for (const line of other.split("\n")) left.set(line.trim(), (left.get(line.trim()) ?? 0) + 1);
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => {
      const times = left.get(line) ?? 0;
      left.set(line, times - 1);
      return times <= 0;
    });
}
