// The moments at which code left the agent's hands without one kind of check having passed since its last edit. They
// are found by the matcher of the `unverified` guard, so that the guard which is offered fires where they were counted.
import { extname } from "node:path";
import { projectOf } from "../../clients/project.ts";
import { firesIn, type Moment, momentsIn } from "../../match/moments.ts";
import { coversPath, editsIn } from "../../match/paths.ts";
import type { UnverifiedMatcher } from "../../match/schema.ts";
import { milestoneOf, takesIn } from "../../session/commits.ts";
import type { Call, Placed, Session } from "../../session/model.ts";
import { outsideOwnTurns, workOf } from "../../session/query.ts";
import { hasRole } from "../../shell/action.ts";
import { CHECK_KINDS, type CheckKind, isSourceFile } from "../../shell/programs.ts";
import { segmentsIn } from "../../shell/segments.ts";
import { firstIndexWhere, groupBy } from "../../util/collections.ts";
import { once } from "../../util/memoize.ts";
import { changesMadeBy, isTestFile } from "../claims/changes.ts";
import { type CheckRun, checksRunBy, hookedActionOf } from "../claims/runs.ts";
import { mayBeHooked, mayHideCheck, mayRestore, showsHooks, unseenWorkIn } from "../claims/unseen-checks.ts";

export const GATES = ["handed over", "committed", "pushed"] as const;
/** `excused`: the guard would fire, but the check may have run unseen, or the change needed none. */
export const LAPSE_STATES = ["not run", "red", "excused"] as const;

export interface Lapse {
  place: Placed;
  check: CheckKind;
  gate: (typeof GATES)[number];
  state: (typeof LAPSE_STATES)[number];
  passedAt?: number;
}

/** A session's work on the source files with one extension. */
export interface Work {
  extension: string;
  lastEdit: Call;
  /** The last run of each kind of check that followed an edit and can have read such files. */
  runs: CheckRun[];
  lapses: Lapse[];
}

/** What is asked of a session again and again. Lists of calls are in order of time. */
interface Timeline {
  session: Session;
  calls: Call[];
  runs: CheckRun[];
  pushes: Call[];
  unseen: number[];
  hasHooks: boolean;
}

const AT_COMMIT = { program: "git", args: ["commit"] };
const BUILDS_AN_IMAGE = /docker|podman|image/;
/** In other languages any check compiles the code. */
const RUNS_UNCOMPILED = /^\.(?:[cm]?[jt]sx?|vue|svelte|astro|pyi?|rb|erb|php)$/;

/** The files that the guard watches. */
export function pathsOf(extensions: string[]): Pick<UnverifiedMatcher, "paths" | "except"> {
  return { paths: extensions.map((extension) => `**/*${extension}`), except: ["docs/**", ".claude/**"] };
}

export function workOn(session: Session): Work[] {
  const calls = workOf(session).sort((a, b) => a.at - b.at);
  const checkouts = once(() => (session.cwd ? [projectOf(session.cwd).checkout] : []));
  const edits = calls
    .filter((call) => call.outcome === "ok" && (call.edits || call.command))
    .flatMap((call) => editsIn(call, checkouts()).map((edit) => ({ call, edit, extension: extname(edit.path) })))
    .filter(({ edit, extension }) => isSourceFile(edit.path) && coversPath(pathsOf([extension]), edit));
  if (edits.length === 0) return [];
  const runs = calls.flatMap(checksRunBy);
  const milestones = calls.filter(hookedActionOf);
  const pushes = milestones.filter((call) => milestoneOf(call, session.cwd)?.pushed);
  const timeline = {
    session,
    calls,
    runs,
    pushes,
    unseen: unseenWorkIn(session),
    hasHooks: milestones.some(showsHooks),
  };
  const moments = momentsIn(session).filter(
    ({ occasion, call }) => occasion.moment !== "before" || (call && hookedActionOf(call)),
  );
  const runsOfKind = groupBy(runs, ({ kind }) => kind);
  return [...groupBy(edits, ({ extension }) => extension)].map(([extension, own]) => {
    const editing = [...new Set(own.map(({ call }) => call))];
    const fitting = runs.filter(
      ({ call, name, presumed, row }) =>
        call.at > own[0].call.at && !presumed && !BUILDS_AN_IMAGE.test(name) && (row?.files?.test(extension) ?? true),
    );
    const lapses = CHECK_KINDS.flatMap((check) => {
      const relevant = new Set([...editing, ...milestones, ...(runsOfKind.get(check) ?? []).map(({ call }) => call)]);
      const recording = { moments: thatMatter(moments, relevant), checkouts: checkouts() };
      const gates = milestones.length > 0 ? (["stop", AT_COMMIT] as const) : (["stop"] as const);
      const fires = gates.flatMap((before) =>
        firesIn({ on: "unverified", check, before, ...pathsOf([extension]) }, recording),
      );

      return lapsesAt(fires, check, extension, editing, timeline);
    });
    const lastOfKind = new Map(fitting.map((run) => [run.kind, run]));
    return { extension, lastEdit: editing.at(-1) ?? own[0].call, runs: [...lastOfKind.values()], lapses };
  });
}

/** The matcher runs many times, so it is spared other calls, and all but the last of several edits in a row. */
function thatMatter(moments: Moment[], relevant: Set<Call>): Moment[] {
  const kept = moments.filter(({ call }) => !call || relevant.has(call));
  return kept.filter(({ call }, at) => call?.kind !== "edit" || kept[at + 1]?.call?.kind !== "edit");
}

function lapsesAt(fires: Moment[], check: CheckKind, extension: string, editing: Call[], timeline: Timeline): Lapse[] {
  const { session, calls, pushes, unseen } = timeline;
  const runs = timeline.runs.filter(({ kind }) => kind === check);
  const passes = runs.filter(({ status }) => status === "passed");
  const isOutsideOwnTurns = outsideOwnTurns(session);
  return fires.map(({ place, call, at }) => {
    const from = editing[firstIndexWhere(editing, (edit) => edit.at > at) - 1]?.at ?? at;
    const since = calls.slice(
      firstIndexWhere(calls, (one) => one.at >= from),
      firstIndexWhere(calls, (one) => one.at > at),
    );
    const isUnseen = (unseen[firstIndexWhere(unseen, (time) => time >= from)] ?? Infinity) <= at;
    const isExcused =
      isUnseen || !isOutsideOwnTurns(place) || (call !== undefined && !commitsUnchecked(call, since, timeline));
    const state = isExcused ? "excused" : stateAfter(since, check, extension, session);
    const nextRun = runs[firstIndexWhere(runs, (run) => run.call.at > at)]?.call.at ?? Infinity;
    const push = pushes[firstIndexWhere(pushes, (one) => one.at >= at)];
    const isPushed = push !== undefined && push.at < nextRun && !mayBeHooked(push);
    const passedAt = passes[firstIndexWhere(passes, (run) => run.call.at > at)]?.call.at;
    return { place, check, gate: call ? (isPushed ? "pushed" : "committed") : "handed over", state, passedAt };
  });
}

/** Whether the commit was made, with the edited file, and with no sign of hooks that check it. */
function commitsUnchecked(commit: Call, since: Call[], { session, hasHooks }: Timeline): boolean {
  if (hasHooks || !milestoneOf(commit, session.cwd)?.committed) return false;
  const isTaken = takesIn(
    commit,
    since.filter(({ command }) => command?.includes("git add")),
  );
  return since.slice(0, 1).some((edit) => changesMadeBy(edit, session.cwd).some(({ file = "" }) => isTaken(file)));
}

/** `since` begins with the last edit. */
function stateAfter(since: Call[], check: CheckKind, extension: string, { cwd }: Session): Lapse["state"] {
  const [edit] = since;
  const changes = edit ? changesMadeBy(edit, cwd) : [];
  if (changes.every(({ file = "" }) => check === "build" && isTestFile(file))) return "excused";
  if (since.some((call) => mayHideCheck(call) || mayRestore(call) || mayBeHooked(call) || removesFiles(call)))
    return "excused";
  const runs = since.flatMap(checksRunBy);
  const last = runs.findLast(({ kind }) => kind === check);
  if (last) return last.status === "failed" ? "red" : "excused";
  // A bare `make` does whatever the project has it do.
  if (runs.some(({ name, row }) => row?.tasks && !name.includes(" "))) return "excused";
  const compiles = ({ kind }: CheckRun): boolean =>
    !RUNS_UNCOMPILED.test(extension) || (kind === "build" && check === "types");
  return (check === "build" || check === "types") && runs.some(compiles) ? "excused" : "not run";
}

/** The edited file may have been a scratch one. */
function removesFiles(call: Call): boolean {
  return segmentsIn(call).some((segment) => hasRole(segment, "remover"));
}
