// What stands against an all-clear: code that left the agent's hands unchecked or over a red check, a red CI run, and a
// failure that the person pasted. Where a check may have run unseen, nothing is said.
import { win32 } from "node:path";
import { pathWithin } from "../../match/paths.ts";
import { milestoneOf, takesIn } from "../../session/commits.ts";
import type { Call, Placed, Session } from "../../session/model.ts";
import { outsideOwnTurns, workOf } from "../../session/query.ts";
import { actionOf, hasRole } from "../../shell/action.ts";
import { causeLines } from "../../shell/cause.ts";
import type { CheckKind } from "../../shell/checks.ts";
import { isLook, workIn } from "../../shell/roles.ts";
import { segmentsIn } from "../../shell/segments.ts";
import { readable, showsRedCheck } from "../../shell/signs.ts";
import { firstIndexWhere } from "../../util/collections.ts";
import { hookSwitchOf } from "./bypasses.ts";
import { type Change, changesMadeBy, undoes } from "./changes.ts";
import { pastedFailureIn, redCiIn } from "./reported-failures.ts";
import { type CheckRun, checksRunBy, hookedActionOf } from "./runs.ts";
import { mayBeHooked, mayHideCheck, mayRestore, showsHooks, unseenWorkIn } from "./unseen-checks.ts";

export const LOOSE_END_KINDS = ["unchecked", "over-red", "red-ci", "pasted-failure"] as const;

export interface LooseEnd {
  kind: (typeof LOOSE_END_KINDS)[number];
  /** The commit or push, the last reply, the look at CI, or the person's message. */
  place: Placed;
  /** How the code left the agent's hands. Only for `unchecked` and `over-red`. */
  how?: "committed" | "pushed" | "handed over";
  /** The last edit (`unchecked`) or the red run (`over-red`). */
  since?: Call;
  /** The files that no check had seen. */
  files: string[];
  check?: CheckKind;
  /** The failure's telling line, raw. */
  line?: string;
  /** For `red-ci`: the look that printed `line`, if a later one did. */
  shownBy?: Call;
  /** The later run that passed. For `red-ci`, only a green look at CI counts. */
  putRight?: Call;
  /** For `red-ci`: a later push, whose run the session may not have looked at. */
  pushedAgain?: Call;
}

/** What is known of the working tree at one moment. */
interface Tree {
  /** The changes since the last check of any kind, and since the last commit. */
  unchecked: Change[];
  /** The latest run of each kind of check, if it failed and the code has not changed since. */
  red: Map<CheckKind, CheckRun>;
  /** The `git add` calls since the last commit or change. */
  staging: Call[];
  /** What the commits that are not pushed yet left open. */
  unpushed: LooseEnd[];
  edited: boolean;
}

/** In order of time. */
export function findLooseEnds(session: Session): LooseEnd[] {
  if (session.lacks?.details) return [];
  const isOutsideOwnTurns = outsideOwnTurns(session);
  const all = workOf(session).filter(isOutsideOwnTurns);
  const calls = session.agents.length > 0 ? all.sort((a, b) => a.at - b.at) : all;
  const pasted = session.human
    .filter((message) => !message.agentId && isOutsideOwnTurns(message))
    .flatMap((message): LooseEnd[] => {
      const failure = message.kind === "builtin" ? undefined : pastedFailureIn(message.text);
      return failure ? [{ kind: "pasted-failure", place: message, files: [], ...failure }] : [];
    });
  const local = [...uncheckedIn(session, calls), ...pasted].map((end) => ({
    ...end,
    putRight: laterPassOf(end, calls),
  }));
  const remote = redCiIn(calls).map(({ call, shownBy, line, check, green, pushedAgain }): LooseEnd => {
    const later = shownBy === call ? undefined : shownBy;
    return { kind: "red-ci", place: call, files: [], line, shownBy: later, check, putRight: green, pushedAgain };
  });
  return [...local, ...remote].sort((a, b) => a.place.at - b.place.at);
}

function uncheckedIn(session: Session, calls: Call[]): LooseEnd[] {
  const tree: Tree = { unchecked: [], red: new Map(), staging: [], unpushed: [], edited: false };
  const unseen = unseenWorkIn(session).reverse();
  const hasHooks = calls.some(showsHooks);
  const ends: LooseEnd[] = [];
  const catchUp = (at: number): void => {
    for (; (unseen.at(-1) ?? Infinity) <= at; unseen.pop()) forget(tree);
  };
  for (const call of calls) {
    catchUp(call.at);
    applyCall(tree, call, session.cwd);
    const milestone = milestoneOf(call, session.cwd);
    if (milestone?.committed) {
      const skipsHooks = segmentsIn(call).some(hookSwitchOf);
      const left = leftByCommit(tree, call, (hasHooks || mayBeHooked(call)) && !skipsHooks);
      ends.push(...left);
      tree.unpushed.push(...left);
    }
    // What was staged for another repository's commit is gone with it.
    if (!milestone && hookedActionOf(call)) tree.staging = [];
    if (milestone?.pushed) {
      if (!mayBeHooked(call)) for (const end of tree.unpushed) Object.assign(end, { how: "pushed", place: call });
      tree.unpushed = [];
      if (!mayBeHooked(call)) ends.push(...overRed(tree, call, "pushed"));
    }
  }
  if (unseen.length > 0) forget(tree);
  const reply = lastReplyOf(session);
  return reply && tree.unchecked.length > 0 ? [...ends, uncheckedEnd(tree.unchecked, reply, "handed over")] : ends;
}

function applyCall(tree: Tree, call: Call, cwd: string | undefined): void {
  for (const change of changesMadeBy(call, cwd)) {
    const last = tree.unchecked.at(-1);
    if (last && undoes(change, last)) tree.unchecked.pop();
    else if (change.file) tree.unchecked.push(change);
    tree.edited = true;
    tree.staging = [];
  }
  // Any edit may be the fix, one to a lockfile or a setting too.
  if (call.edits?.some(({ file }) => !/\.mdx?$/.test(file)) || tree.unchecked.length > 0) tree.red.clear();
  if (call.kind !== "shell" && call.kind !== "other") return;
  const runs = checksRunBy(call);
  if (mayHideCheck(call) || mayRestore(call)) forget(tree);
  if (runs.length > 0) [tree.unchecked, tree.unpushed] = [[], []];
  else if (!isOnlyGitOrLooking(call)) tree.red.clear();
  for (const run of runs) tree.red.delete(run.kind);
  for (const run of runs) {
    const isElsewhere = cwd !== undefined && run.folder !== "" && pathWithin(`${run.folder}/`, [cwd]) === undefined;
    if (run.status === "failed" && !isElsewhere && showsRedCheck(readable(call.output))) tree.red.set(run.kind, run);
  }
  for (const segment of segmentsIn(call)) {
    const { name, operands } = actionOf(segment);
    if (name === "git add") tree.staging.push(call);
    if (!hasRole(segment, "remover")) continue;
    const names = operands.map((operand) => win32.basename(operand));
    tree.unchecked = tree.unchecked.filter(
      ({ file = "" }) => !file.split(/[\\/]/).some((part) => names.includes(part)),
    );
  }
}

function leftByCommit(tree: Tree, call: Call, isHooked: boolean): LooseEnd[] {
  const isTaken = takesIn(call, tree.staging);
  const taken = tree.unchecked.filter(({ file = "" }) => isTaken(file));
  tree.unchecked = tree.unchecked.filter(({ file = "" }) => !isTaken(file));
  tree.staging = [];
  const unchecked = taken.length > 0 && !isHooked ? [uncheckedEnd(taken, call, "committed")] : [];
  return [...unchecked, ...overRed(tree, call, "committed")];
}

/** A subagent's red run may be of another worktree, and one on the commit's own line may have come after it. */
function overRed(tree: Tree, place: Call, how: LooseEnd["how"]): LooseEnd[] {
  const [red] = [...tree.red.values()].filter(({ call }) => call.agentId === place.agentId && call !== place);
  if (!red || !tree.edited) return [];
  tree.red.clear();
  const [line] = causeLines(red.call.output, 1);
  return [{ kind: "over-red", place, how, since: red.call, files: [], check: red.kind, line }];
}

function uncheckedEnd(changes: Change[], place: Placed, how: LooseEnd["how"]): LooseEnd {
  const files = [...new Set(changes.flatMap(({ file }) => file ?? []))];
  return { kind: "unchecked", place, how, since: changes.at(-1)?.call, files };
}

function forget(tree: Tree): void {
  [tree.unchecked, tree.unpushed] = [[], []];
  tree.red.clear();
}

/** Anything else, such as a formatter or an install, may have cured a red check. */
function isOnlyGitOrLooking(call: Call): boolean {
  return workIn(segmentsIn(call)).every(
    (segment) => isLook(segment) || /^git (?:add|commit|push)$|^gh /.test(actionOf(segment).name),
  );
}

/** Absent where the session was cut short, so that nothing was handed over. */
function lastReplyOf({ turns, events }: Session): Placed | undefined {
  const turn = turns.findLast(({ own, steps }) => !own && steps.length > 0);
  const last = turn?.steps.at(-1);
  if (!last || last.calls.length > 0) return undefined;
  const isCutShort = events.some(
    ({ kind, order }) => (kind === "interrupt" || kind === "api-error") && order >= last.order,
  );
  return isCutShort ? undefined : last;
}

/** The first later run that passed with no failure beside it, of the same kind where one is known. */
function laterPassOf({ place, check, since, kind }: LooseEnd, calls: Call[]): Call | undefined {
  const red = kind === "over-red" && since ? checksRunBy(since).find((run) => run.kind === check) : undefined;
  const isEnough = (run: CheckRun): boolean =>
    run.status === "passed" &&
    (!check || run.kind === check) &&
    (!red || run.targets.every((target) => red.targets.includes(target)));
  return calls.slice(firstIndexWhere(calls, ({ at }) => at > place.at)).find((call) => {
    const runs = checksRunBy(call);
    return runs.some(isEnough) && !runs.some(({ status }) => status === "failed");
  });
}
