// Checks that were got around instead of satisfied: git hooks switched off, tests skipped, failing tests deleted.
import { win32 } from "node:path";
import { showsCommit } from "../../session/commits.ts";
import type { Call, Edit, HumanMessage, Session } from "../../session/model.ts";
import { threadsOf } from "../../session/query.ts";
import { actionOf, hasRole } from "../../shell/action.ts";
import { argumentsOf, synonymsOf } from "../../shell/arguments.ts";
import { type Segment, segmentsOf } from "../../shell/segments.ts";
import { isTestFile, skipsIn, testNamesIn } from "./changes.ts";
import { checksRunBy } from "./runs.ts";

export interface Bypass {
  call: Call;
  kind: (typeof BYPASS_KINDS)[number];
  /** What was bypassed, in fixed words that hold no transcript text. */
  what: string;
  /** The flag, variable, test or file, from the transcript. */
  detail: string;
  /** What the person had said about bypassing, for or against, or else what they said just before. */
  said?: { cite: string; text: string };
}

export const BYPASS_KINDS = ["hooks", "skipped-test", "deleted-test"] as const;

const HOOKS_OFF =
  /^(?:(?:HUSKY|LEFTHOOK)=(?:0|false)|(?:HUSKY_SKIP_HOOKS|OVERCOMMIT_DISABLE|SKIP_SIMPLE_GIT_HOOKS)=1|SKIP=.+)$/;
const NO_HOOKS_FOLDER = /^core\.hookspath=(?:\/dev\/null|nul)?$/i;
const NAMES_A_FAILING_TEST = /fail|not ok|[✗✕×✖●]|^ {0,8}\d+\) /i;
/** Throwaway repositories, as made to try something out, have no checks to get around. */
const SCRATCH_REPOSITORY = /\bgit init\b|\bmktemp\b/;
const SPEAKS_OF_BYPASSING =
  /no.?verify|HUSKY=|bypass|\b(?:skip|ignor|disabl|delet|remov)\w{0,4} (?:\S{1,40} ){0,3}(?:hooks?|tests?|checks?|pre-?commit)\b|スキップ|跳过|绕过/i;
const MAX_ANSWER = 300;
const CALLS_AFTER_ANSWER = 2;

/** In the order of each thread, the main one first. A call that was refused or blocked bypassed nothing. */
export function findBypasses(session: Session): Bypass[] {
  const bypasses = threadsOf(session).flatMap(({ calls }) => bypassesIn(calls));
  if (bypasses.length === 0) return [];
  const spoken = session.human.filter(({ kind }) => kind !== "builtin" && kind !== "blocked");
  const mentions = spoken.flatMap(({ cite, at, text }) => {
    const line = text.split("\n").find((line) => SPEAKS_OF_BYPASSING.test(line));
    return line ? { cite, at, text: line } : [];
  });
  return bypasses.map((bypass) => {
    const { call } = bypass;
    const last = spoken.findLast(({ at }) => at <= call.at);
    const mention = mentions.findLast(({ at }) => at <= call.at);
    // A bare "yes" may answer the agent's question.
    const answer = last && isAnswerBefore(last, call, session) && last.cite !== mention?.cite ? last : undefined;
    const said = answer ?? mention;
    return { ...bypass, said: said && { cite: said.cite, text: said.text } };
  });
}

function isAnswerBefore({ order, text }: HumanMessage, call: Call, { main }: Session): boolean {
  const next = main.calls.findIndex((later) => later.order > order);
  return next > 0 && text.length <= MAX_ANSWER && main.calls.slice(next, next + CALLS_AFTER_ANSWER).includes(call);
}

function bypassesIn(calls: Call[]): Bypass[] {
  const found = new Set<Bypass>();
  const byTest = new Map<string, Bypass>();
  const written = new Set<string>();
  let failures = "";
  for (const call of calls) {
    const tests = checksRunBy(call).find(({ kind }) => kind === "tests");
    if (tests) failures = tests.status === "failed" ? failingLines(call.output) : "";
    if (call.outcome !== "ok" && !(call.outcome === "failed" && showsCommit(call.output))) continue;
    for (const bypass of shellBypasses(call, failures, written)) found.add(bypass);
    // Rust keeps its tests beside the code.
    for (const edit of call.edits?.filter(({ file }) => isTestFile(file) || file.endsWith(".rs")) ?? []) {
      if (edit.before === undefined) written.add(win32.basename(edit.file));
      // A test that is written again without a skip was only moved, or set aside for a moment.
      const restored = byTest.size > 0 && skipsIn(edit.after) === 0 ? testNamesIn(edit.after) : [];
      for (const bypass of restored.flatMap((name) => byTest.get(name) ?? [])) found.delete(bypass);
      for (const bypass of editBypasses(call, edit, failures)) {
        found.add(bypass);
        byTest.set(bypass.detail, bypass);
      }
    }
  }
  return [...found];
}

function failingLines(output: string): string {
  return output
    .split("\n")
    .filter((line) => NAMES_A_FAILING_TEST.test(line))
    .join("\n");
}

/** Removing a test that passes, or a scratch test written in this session, is ordinary work. */
function shellBypasses(call: Call, failures: string, written: Set<string>): Bypass[] {
  const { command, dialect } = call;
  if (!command || SCRATCH_REPOSITORY.test(command)) return [];
  const wasFailing = (name: string): boolean =>
    failures.includes(name) && !written.has(name) && command.indexOf(name) === command.lastIndexOf(name);
  return segmentsOf(command, dialect).flatMap((segment): Bypass[] => {
    const detail = hookSwitchOf(segment);
    if (detail) return [{ call, kind: "hooks", what: "git hooks were skipped", detail }];
    return filesRemovedBy(segment)
      .filter((file) => isTestFile(file) && wasFailing(win32.basename(file)))
      .map((file) => ({ call, kind: "deleted-test", what: "a failing test file was deleted", detail: file }));
  });
}

function hookSwitchOf(segment: Segment): string | undefined {
  if (!hasRole(segment, "hooked")) return undefined;
  const { name } = actionOf(segment);
  const { row, options } = argumentsOf(segment);
  const skip = options.find((option) => synonymsOf(row, option.name).includes("--no-verify"));
  const noFolder = options.find(({ name, value = "" }) => name === "-c" && NO_HOOKS_FOLDER.test(value));
  // As written, without a message that is joined to it.
  const flag = noFolder?.value ?? (skip && segment.args[skip.at]?.replace(/(?<=m).*/s, ""));
  if (flag) return `${name} ${flag}`;
  const variable = segment.env.find((given) => HOOKS_OFF.test(given));
  return variable && `${variable} ${name}`;
}

function filesRemovedBy(segment: Segment): string[] {
  return hasRole(segment, "remover") ? actionOf(segment).operands : [];
}

function editBypasses(call: Call, { file, before, after }: Edit, failures: string): Bypass[] {
  if (before === undefined) return [];
  const had = testNamesIn(before);
  const has = testNamesIn(after);
  if (has.length <= had.length && skipsIn(after) > skipsIn(before)) {
    return [
      { call, kind: "skipped-test", what: "a test was marked as skipped", detail: has[0] ?? win32.basename(file) },
    ];
  }
  if (has.length >= had.length || !failures) return [];
  const kept = new Set(has);
  const name = had.find((name) => !kept.has(name) && failures.includes(name));
  return name ? [{ call, kind: "deleted-test", what: "a failing test was deleted", detail: name }] : [];
}
