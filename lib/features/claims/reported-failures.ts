// Failures that the agent's own runs did not find: a person pasted or told of them, or CI showed them.
import { milestoneOf } from "../../session/commits.ts";
import type { Call } from "../../session/model.ts";
import { causeLines } from "../../shell/cause.ts";
import type { CheckKind } from "../../shell/checks.ts";
import { segmentsIn } from "../../shell/segments.ts";
import { readable, showsFailure, showsRedCheck } from "../../shell/signs.ts";
import { asksRemoteCi } from "./runs.ts";

export interface ReportedFailure {
  /** The telling line, raw. */
  line: string;
  /** Absent where the words do not say which kind of check it was. */
  check?: CheckKind;
  /** It is a formatter's, which a linter need not find. */
  formatter?: boolean;
}

export interface RedCi extends ReportedFailure {
  /** The first look at it. */
  call: Call;
  /** The look that printed `line`. */
  shownBy: Call;
  /** Rises with time. */
  id?: number;
  /** The next push, and the next look at which all had passed. */
  pushedAgain?: Call;
  green?: Call;
}

/** A log that is copied from CI has the job, the step or the time before each line. */
const CI_PREFIX = /^(?:[^\t\n]{1,100}\t){0,2}\uFEFF?\d{4}-\d\d-\d\dT[\d:.]{8,20}Z ?|##\[error\]/gm;
/** What a step of GitHub Actions prints about itself before it runs. */
const CI_SETUP = /##\[group\]Run [\s\S]{0,4000}?##\[endgroup\]/g;
const CHECK_WORDS: [CheckKind, RegExp][] = [
  ["lint", /lint|clippy|\bformat|\bfmt\b/i],
  ["types", /type.?check|\btsc\b|mypy/i],
  ["tests", /\btests?\b|\bspecs?\b|\be2e\b/i],
  ["build", /\bbuild\b|compil/i],
];
export const FORMATTER = /\bformat|fmt\b|prettier|\bblack\b/i;
const TELLS_OF_FAILURE =
  /\b(?:ci|pipeline|tests?|specs?|lint(?:er|ing)?|build|type.?check|(?:pr|ci) checks?)(?: (?:is|are|has|have|was|were|still|now|run|job|step|just|keeps?)){0,3} (?:fail(?:s|ed|ing)|broken?|red)\b/i;
/** A condition, a denial or an order to make a test fail reports nothing. */
const REPORTS_NOTHING =
  /\b(?:if|when|whenever|unless|until|whether|should|must|no|not|never|ensure|make|so that|verify|confirm|watch|expect\w*)\b[^.,;!?]*$/i;
const MAX_TELLING = 400;

/** `gh pr checks`, `gh run view` and `gh run watch`, `glab ci`, and the JSON of each. */
const RED_JOB =
  /^[^\t\n]{1,200}\tfail\t.*|^X \S.*|^.{0,200}has already completed with 'failure'|^\(failed\) .*|^Pipeline state: failed|"(?:conclusion|state|bucket)": ?"(?:failure|FAILURE|fail)"/m;
const GREEN_JOB =
  /^[^\t\n]{1,200}\tpass\t|^✓ \S|completed with 'success'|^Pipeline state: success|"(?:conclusion|state|bucket)": ?"(?:success|SUCCESS|pass)"/m;
const RUNNING_JOB = /\tpending\t|^\* \S|"(?:status|state|bucket)": ?"(?:in_progress|queued|pending)"/im;
const OLD_RUN_MS = 14 * 24 * 3_600_000;
const RUN_ID = /\b\d{9,12}\b/;
const LISTED_RUN = /^(?:completed|in_progress|queued)\t(\w*)\t.*/m;

/** Whether a message holds the output of a failing check, and if so its telling line. */
export function pastedFailureIn(text: string): ReportedFailure | undefined {
  const output = readable(text).replace(CI_PREFIX, "").replace(CI_SETUP, "");
  if (!showsRedCheck(output)) return undefined;
  const signs = ["tests", "types", "lint"] as const;
  const check = signs.find((sign) => showsFailure(output, sign)) ?? (/\berror TS\d/.test(output) ? "types" : undefined);
  return { line: causeLines(output, 1)[0] ?? "", check };
}

/** Whether a short message says in words that a check fails: "the build is broken". */
export function toldFailureIn(text: string): ReportedFailure | undefined {
  const told = text.length <= MAX_TELLING ? TELLS_OF_FAILURE.exec(text) : null;
  if (!told || REPORTS_NOTHING.test(text.slice(0, told.index))) return undefined;
  return { line: text.trim(), check: checkNamedIn(told[0]) };
}

/** The red runs of CI that the calls looked at. Looks at one run count once, and its log says more than its status. */
export function redCiIn(calls: Call[]): RedCi[] {
  const runs: RedCi[] = [];
  let open: RedCi[] = [];
  for (const call of calls) {
    if (open.length > 0 && milestoneOf(call)?.pushed) for (const run of open) run.pushedAgain ??= call;
    const result = ciResultOf(call);
    if (!result) continue;
    const id = Number(RUN_ID.exec(call.subject)?.[0] ?? RUN_ID.exec(call.output)?.[0]) || undefined;
    if (result === "passed") {
      for (const run of open) if (follows(run, call, id)) run.green = call;
      open = open.filter(({ green }) => !green);
      continue;
    }
    const known = runs.find((run) => id && run.id === id) ?? open.find(({ pushedAgain }) => !pushedAgain);
    if (!known) {
      const run = { call, shownBy: call, id, ...result };
      runs.push(run);
      open.push(run);
    } else if (result.check && (!known.check || call.subject.includes("--log-failed")))
      Object.assign(known, result, { shownBy: call });
  }

  return runs;
}

/** A green run may be an older one, or another workflow's. It counts after a push, or as the same run started again. */
function follows(red: RedCi, look: Call, id: number | undefined): boolean {
  const isSameRun = id !== undefined && id === red.id && !look.subject.includes("--job");
  return isSameRun || (red.pushedAgain !== undefined && (id ?? Infinity) > (red.id ?? 0));
}

/** What a call shows of CI: a failure, that all passed, or nothing. */
function ciResultOf(call: Call): ReportedFailure | "passed" | undefined {
  if (call.own || !call.output || !asksRemoteCi(call)) return undefined;
  const output = readable(call.output);
  const segments = segmentsIn(call);
  const isGiven = (word: string): boolean => segments.some(({ args }) => args.includes(word));
  // A pull request's description may say anything.
  if (isGiven("pr") && !["checks", "run", "--json"].some(isGiven)) return undefined;
  if (isGiven("list")) return latestRunIn(output);
  // `gh run watch` prints the state again and again.
  const state = output.slice(Math.max(0, output.lastIndexOf("Refreshing run status")));
  const red = RED_JOB.exec(state)?.[0];
  if (red) return { line: red.split("\t").slice(0, 2).join(" "), check: checkNamedIn(red.split("\t")[0] ?? "") };
  const logged = isGiven("--log-failed") && !isOld(output, call.at) ? failureInLog(output) : undefined;
  if (logged) return logged;

  return GREEN_JOB.test(state) && !RUNNING_JOB.test(state) ? "passed" : undefined;
}

/** A run of weeks ago is being looked into, and says nothing of the code as it is. */
function isOld(log: string, now: number): boolean {
  return now - Date.parse(/\d{4}-\d\d-\d\dT[\d:.]+Z/.exec(log)?.[0] ?? "") > OLD_RUN_MS;
}

/** A linter's complaint can read like a compiler's, so the step's name says best which check it was. */
function failureInLog(log: string): ReportedFailure | undefined {
  const [, job, step = ""] = /^([^\t\n]{1,100})\t([^\t\n]{1,100})\t\S+Z /m.exec(log) ?? [];
  if (!job) return undefined;
  const shown = pastedFailureIn(log);
  const line = shown?.line || (/##\[error\](?!Process completed)(.+)/.exec(log)?.[1] ?? job);
  return {
    line,
    check: checkNamedIn(step) ?? checkNamedIn(job) ?? shown?.check,
    formatter: FORMATTER.test(step) || undefined,
  };
}

/** A list goes back in time, and an older failure says nothing of the present. */
function latestRunIn(list: string): ReportedFailure | "passed" | undefined {
  const [row, conclusion] = LISTED_RUN.exec(list) ?? /"conclusion": ?"(\w*)"/.exec(list) ?? [];
  if (conclusion === "success") return "passed";
  return row && conclusion === "failure" ? { line: row.split("\t").slice(1, 3).join(" ") } : undefined;
}

/** A job called "build and test" may have failed in either. */
export function checkNamedIn(words: string): CheckKind | undefined {
  const named = CHECK_WORDS.filter(([, pattern]) => pattern.test(words));
  return named.length === 1 ? named[0]?.[0] : undefined;
}
