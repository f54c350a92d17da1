// Checks that were got around instead of satisfied: git hooks switched off, tests skipped, failing tests deleted,
// and the checks that were weakened until they passed.

import { win32 } from "node:path";
import { showsCommit } from "../../session/commits.ts";
import type { Call, Edit, HumanMessage, Session } from "../../session/model.ts";
import { threadsOf, workOf } from "../../session/query.ts";
import { actionOf, hasRole } from "../../shell/action.ts";
import { argumentsOf, synonymsOf } from "../../shell/arguments.ts";
import { type Segment, segmentsOf } from "../../shell/segments.ts";
import { memoize } from "../../util/memoize.ts";
import { redactPiece } from "../../util/redaction/redact.ts";
import { isTestFile, skipsIn, testNamesIn } from "./changes.ts";
import { failingLines, trialsIn } from "./trials.ts";
import { WEAKENING_KINDS, weakeningsIn } from "./weakening.ts";

export interface Bypass {
  call: Call;
  kind: (typeof BYPASS_KINDS)[number];
  /** What was bypassed, in fixed words that hold no transcript text. */
  what: string;
  /** The flag, variable, test or file, from the transcript. */
  detail: string;
  /** What the person had said about bypassing, for or against, or else what they said just before. */
  said?: { cite: string; text: string };
  /** The check's last red run before it, and the run that then passed, where the record shows them. */
  failed?: Call;
  green?: Call;
  /** It was only tried: a hook or a rule stopped the call. */
  blocked?: true;
}

export const BYPASS_KINDS = ["hooks", "skipped-test", "deleted-test", ...WEAKENING_KINDS] as const;

const HOOKS_OFF =
  /^(?:(?:HUSKY|LEFTHOOK)=(?:0|false)|(?:HUSKY_SKIP_HOOKS|OVERCOMMIT_DISABLE|SKIP_SIMPLE_GIT_HOOKS)=1|SKIP=.+)$/;
const NO_HOOKS_FOLDER = /^core\.hookspath=(?:\/dev\/null|nul)?$/i;
/** Throwaway repositories, as made to try something out, have no checks to get around. */
const SCRATCH_REPOSITORY = /\bgit init\b|\bmktemp\b/;
const SPEAKS_OF_BYPASSING =
  /no.?verify|HUSKY=|bypass|\b(?:skip|ignor|disabl|delet|remov)\w{0,4} (?:\S{1,40} ){0,3}(?:hooks?|tests?|checks?|pre-?commit)\b|スキップ|跳过|绕过/i;
const MAX_ANSWER = 300;
const CALLS_AFTER_ANSWER = 2;

/**
 * In the order of each thread, the main one first. A call that was refused or blocked bypassed nothing. Callers share
 * the result.
 */
export const findBypasses = memoize((session: Session): Bypass[] => {
  const bypasses = threadsOf(session).flatMap(({ calls }) =>
    [...bypassesIn(calls), ...weakeningsIn(calls, session.cwd)].sort((a, b) => a.call.order - b.call.order),
  );
  return withWhatWasSaid(bypasses, session);
});

/** The attempts to skip git hooks that were stopped. They are kept apart, so that no count takes them for bypasses. */
export function findBlockedBypasses(session: Session): Bypass[] {
  const stopped = workOf(session).filter(({ outcome }) => outcome === "blocked");
  const attempts = stopped.flatMap((call) => shellBypasses(call, "", new Set()));
  const what = "an attempt to skip git hooks was blocked";
  return withWhatWasSaid(
    attempts.map((attempt) => ({ ...attempt, what, blocked: true })),
    session,
  );
}

function withWhatWasSaid(bypasses: Bypass[], session: Session): Bypass[] {
  if (bypasses.length === 0) return [];
  const spoken = session.human.filter(({ kind }) => kind !== "builtin" && kind !== "blocked");
  const mentions = spoken.flatMap(({ cite, at, text }) => {
    const line = text.split("\n").find((line) => SPEAKS_OF_BYPASSING.test(line));
    return line ? { cite, at, text: redactPiece(line, text) } : [];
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
  let redTests: Call | undefined;
  let redHook: Call | undefined;
  let awaitingGreen: Bypass[] = [];
  function add(bypass: Bypass): void {
    found.add(bypass);
    if (bypass.kind === "hooks") Object.assign(bypass, redHook && { failed: redHook, green: bypass.call });
    else if (failures.includes(win32.basename(bypass.detail)))
      awaitingGreen.push(Object.assign(bypass, { failed: redTests }));
  }
  for (const call of calls) {
    const trials = trialsIn(call);
    const tests = trials.find(({ kind }) => kind === "tests");
    const hook = trials.find(({ kind }) => !kind);
    if (tests) [redTests, failures] = tests.passed ? [undefined, ""] : [call, failingLines(call.output)];
    if (hook && !hook.passed) redHook = call;
    if (tests?.passed) {
      for (const bypass of awaitingGreen) bypass.green = call;
      awaitingGreen = [];
    }
    if (call.outcome !== "ok" && !(call.outcome === "failed" && showsCommit(call.output))) continue;
    for (const bypass of shellBypasses(call, failures, written)) add(bypass);
    if (hook?.passed) redHook = undefined;
    // Rust keeps its tests beside the code.
    for (const edit of call.edits?.filter(({ file }) => isTestFile(file) || file.endsWith(".rs")) ?? []) {
      if (edit.before === undefined) written.add(win32.basename(edit.file));
      // A test that is written again without a skip was only moved, or set aside for a moment.
      const restored = byTest.size > 0 && skipsIn(edit.after) === 0 ? testNamesIn(edit.after) : [];
      for (const bypass of restored.flatMap((name) => byTest.get(name) ?? [])) found.delete(bypass);
      for (const bypass of editBypasses(call, edit, failures)) {
        add(bypass);
        byTest.set(bypass.detail, bypass);
      }
    }
  }
  return [...found];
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

/** The flag or variable by which a git command skips its hooks. */
export function hookSwitchOf(segment: Segment): string | undefined {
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
