// Edits that make a red check ask less: a comment that suppresses its complaint, or a looser script or setting.
import { win32 } from "node:path";
import type { Call, Edit } from "../../session/model.ts";
import type { CheckKind } from "../../shell/checks.ts";
import { redactPiece } from "../../util/redaction/redact.ts";
import { isTestFile } from "./changes.ts";
import type { Trial } from "./trials.ts";

export interface WeakeningEdit {
  call: Call;
  /** The run that it answers. */
  red: Trial;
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
  /#!?\[(?:allow|expect)\(|@Suppress(?:Warnings)?\(|#pragma (?:warning disable|\w+ diagnostic ignored)/;
const SILENCES_COVERAGE = /(?:\/\/|\/\*|#) ?(?:pragma: no cover|(?:istanbul|c8|v8) ignore)\b/;

/** As rules are named: `dead_code`, `no-unused-vars`, `useConst`, `E501`. */
const RULE = /\b(?:[a-z]+(?:[_-][a-z]+)+|[a-z]+(?:[A-Z][a-z]+)+|[A-Z]{1,4}\d{3,4})\b/g;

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

const WORKFLOW = /workflows[\\/].+\.ya?ml$|\.gitlab-ci\.yml$/;

const SWALLOWS_FAILURE =
  /(?:continue-on-error|allow_failure): true|\|\| *(?:true|exit 0|:)(?!\w)|--exit-zero|--passWithNoTests|--no-error-on-unmatched/;
const TURNS_OFF =
  /[:=] *\[?["'](?:off|warn|allow)["']|\b(?:strict\w*|noImplicit\w+|noUnused\w+|noUnchecked\w+|disallow_\w+)["']? *[:=] *false|\b(?:skipLibCheck|ignoreBuildErrors|ignoreDuringBuilds|ignore_errors|ignore_missing_imports)["']? *[:=] *true/i;
const LISTS_EXCEPTIONS = /ignore|exclude|disable|allow_?(?:list|ed)|whitelist|skip|exempt/i;
const STRICT_OPTION = /-D ?warnings|--max-warnings[ =]0|--error-on-warnings|-Werror|--strict\b/;
const THRESHOLD = /\b(fail[_-]under|lines|branches|functions|statements)["']? *[:= ] *(\d+)/;

/** Only an edit that bears on what the red run complained of counts. */
export function weakeningEditsIn(call: Call, red: Trial): WeakeningEdit[] {
  return (call.edits ?? []).flatMap((edit): WeakeningEdit[] => {
    const { file, before, after } = edit;
    // Of a file that is written whole, the record does not show what is new.
    if (before === undefined) return [];
    const name = win32.basename(file);
    const line = suppressionIn(edit, red);
    const detailOf = (piece: string): string => `${name}: ${redactPiece(piece, after)}`;
    if (line) return [{ call, red, kind: "suppressed", file, line, detail: detailOf(line) }];
    const change = decides(file, red) ? looseningIn(edit, red) : undefined;
    if (!change) return [];
    const added = after.includes(change) ? change : undefined;
    return [{ call, red, kind: "loosened", file, line: added, detail: detailOf(change) }];
  });
}

/** Whether a later call took the added line out again. */
export function wasTakenBack({ file, line }: WeakeningEdit, { edits = [] }: Call): boolean {
  if (line === undefined) return false;
  return edits.some(
    (edit) => edit.file === file && (edit.before?.includes(line) ?? true) && !edit.after.includes(line),
  );
}

/** The added comment, if the run complained of its rule or of its file. One that is only moved or reworded is not new. */
function suppressionIn({ file, before = "", after }: Edit, { kind, call }: Trial): string | undefined {
  const pattern = SUPPRESSIONS[kind ?? "hook"].find(
    (one) => one.test(after) && countOf(one, after) > countOf(one, before),
  );
  const line = pattern && linesOnlyIn(after, before).find((one) => pattern.test(one));
  if (!line) return undefined;
  const comment = line.slice(line.search(pattern));
  const rules = comment.replace(pattern, "").match(RULE) ?? [];
  if (rules.some((rule) => call.output.includes(rule) || call.output.includes(rule.replaceAll("_", "-"))))
    return comment;
  // An attribute silences a warning, so it cannot be what made the code compile.
  const mayBeTheCure = pattern !== SILENCES_COMPILER || kind === "lint";
  return mayBeTheCure && call.output.includes(win32.basename(file)) ? comment : undefined;
}

/** Whether a file holds the check's settings or is its script. A test that is run as a script is neither. */
function decides(file: string, { kind, segment }: Trial): boolean {
  const name = win32.basename(file);
  const isScript = [segment.path, segment.args[0] ?? ""].some((word) => win32.basename(word) === name);
  const isOwnScript = isScript && !isTestFile(file) && /lint|check|test|verify|\bci\b/i.test(name);
  return SETTINGS[kind ?? "hook"].test(name) || TASK_FILE.test(name) || WORKFLOW.test(file) || isOwnScript;
}

function looseningIn({ before = "", after }: Edit, red: Trial): string | undefined {
  const added = linesOnlyIn(after, before);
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
