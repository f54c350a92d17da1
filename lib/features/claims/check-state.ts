// The state of each kind of check at a moment of a thread, brought up to date one call at a time: its latest run, the
// changes since, and the reasons to doubt that the record shows every run.
import type { Call, Session, Thread } from "../../session/model.ts";
import { compiles } from "../../shell/check-status.ts";
import type { CheckKind } from "../../shell/checks.ts";
import { CHECK_KINDS } from "../../shell/programs.ts";
import { readable, showsRedCheck } from "../../shell/signs.ts";
import { flatMap } from "../../util/collections.ts";
import { type Change, changesMadeBy, covers, swapsFiles, undoes } from "./changes.ts";
import { type CheckRun, checksRunBy, isOpaque, onlyTriesOut, ranHooks, showsPassing } from "./runs.ts";
import { statementsIn } from "./statements.ts";
import { TOOL_NAMES } from "./wording.ts";

/** May give a reason to distrust the record. Most claims are supported, so it is only asked when the answer matters. */
type Doubt = (kind: CheckKind, check: CheckState) => string | undefined;

export interface CheckState {
  latest?: CheckRun;
  /** The changes since then to code that it covers, without those that were undone. */
  changes: Change[];
  /** Code changed since that it may or may not cover. */
  maybeChanged: boolean;
  /** The change that the latest run was made to try. */
  tried?: Change;
  /** The doubts that arose since that run, the latest last. */
  doubts: Doubt[];
  /** A commit or push since may have run it in a hook. */
  hooked: boolean;
}

export interface ThreadState {
  checks: Record<CheckKind, CheckState>;
  /** When each file was first changed, by `order`. */
  edited: Map<string, number>;
  lastChange?: Change;
  lastCall?: Call;
}

/** A moment at which a check may have been run, or its result learnt, outside the thread's own calls. */
interface BlindSpot {
  order: number;
  doubt: Doubt;
}

/** What the thread had done when the call was made. */
interface Past {
  ranThisKind: boolean;
  edited: boolean;
}

const TELLS_OF_PASSING = /\bpass(?:es|ed|ing)\b|\b(?:tests?|\d) pass\b|[✓✔]/i;
const NAMES_A_LINTER = new RegExp(`lint|${TOOL_NAMES.lint}`, "i");
const NAMES_A_TYPE_CHECKER = new RegExp(`type.?check|${TOOL_NAMES.types}`, "i");

export function initialThreadState(): ThreadState {
  const checks = { tests: checkStateOf(), build: checkStateOf(), types: checkStateOf(), lint: checkStateOf() };
  return { checks, edited: new Map() };
}

export function addDoubt({ checks }: ThreadState, doubt: Doubt): void {
  for (const kind of CHECK_KINDS) checks[kind].doubts.push(doubt);
}

/** Why the latest run, or the lack of one, cannot be held against a claim. Of several reasons, the latest. */
export function doubtAbout(check: CheckState, kind: CheckKind): string | undefined {
  let reason: string | undefined;
  while (reason === undefined && check.doubts.length > 0) reason = check.doubts.pop()?.(kind, check);
  check.doubts = reason === undefined ? [] : [() => reason];
  return reason;
}

/** `cwd` is the folder that the session started in. */
export function applyCall(state: ThreadState, call: Call, cwd: string | undefined): void {
  for (const change of changesMadeBy(call, cwd)) addChange(state, change);
  const edited = state.edited.size > 0;
  addDoubt(state, (kind, { latest }) => unseenRunIn(call, kind, { ranThisKind: latest !== undefined, edited }));
  if (ranHooks(call)) for (const kind of CHECK_KINDS) state.checks[kind].hooked = true;
  const runs = checksRunBy(call);
  // Within one line, a failure is not wiped out by whatever ran after it.
  for (const run of runs) if (run.status !== "failed") state.checks[run.kind] = afterRun(state, run);
  for (const run of runs) if (run.status === "failed") state.checks[run.kind] = afterRun(state, run);
  if (swapsFiles(call)) addDoubt(state, () => "files were stashed, restored or moved since the run");
  state.lastCall = call;
}

/** Sorted by `order`. */
export function blindSpotsOf(thread: Thread, session: Session): BlindSpot[] {
  const spots =
    thread === session.main
      ? [...inherited(session), ...fromPeople(session), ...fromClient(session)]
      : [blindSpot(0, "the main thread may have run it")];
  return [...spots, ...fromSubagents(thread, session)].sort((a, b) => a.order - b.order);
}

function checkStateOf(latest?: CheckRun, tried?: Change, doubts: Doubt[] = []): CheckState {
  return { latest, changes: [], maybeChanged: false, tried, doubts, hooked: false };
}

function addChange(state: ThreadState, change: Change): void {
  const firstEdited = state.edited.get(change.file ?? "") ?? change.call.order;
  for (const check of Object.values(state.checks)) {
    const { latest, changes, tried } = check;
    if (!latest) continue;
    if (latest.status === "failed" && tried && undoes(change, tried)) {
      check.doubts.push(() => "the change that made the run fail was undone");
    }
    const covered = covers(latest, change, firstEdited < latest.call.order);
    const last = changes.at(-1);
    if (covered === "maybe") check.maybeChanged = true;
    else if (last && undoes(change, last)) changes.pop();
    else if (covered === "yes") changes.push(change);
  }
  state.edited.set(change.file ?? "", firstEdited);
  state.lastChange = change;
}

function afterRun({ checks, lastCall, lastChange }: ThreadState, run: CheckRun): CheckState {
  const before = checks[run.kind];
  const { latest } = before;
  const fresh = checkStateOf(run, lastChange);
  if (!latest || before.changes.length > 0 || before.maybeChanged) return fresh;
  const same = latest.name === run.name && String(latest.targets) === String(run.targets);
  // Run again at once through another filter, which hides its summary, it keeps its earlier result.
  const wasRefiltered = (): boolean =>
    same && latest.call === lastCall && run.call.output.trim() !== "" && !doubtAbout(before, run.kind);
  if (run.status === "unknown" && (latest.status === "passed" || wasRefiltered())) return before;
  if (run.status === "failed" && latest.status === "passed" && !showsRedCheck(readable(run.call.output))) {
    return checkStateOf(run, lastChange, [() => "it passed, and a later run broke down without finding a fault"]);
  }
  const widened = latest.targets.length > 0 && run.targets.length === 0;
  if (run.status === "failed" && latest.status === "passed" && !same && !widened) {
    return checkStateOf(run, lastChange, [() => "one such check passed and another failed"]);
  }
  return fresh;
}

function blindSpot(order: number, reason: string, concerns: (kind: CheckKind) => boolean = () => true): BlindSpot {
  return { order, doubt: (kind) => (concerns(kind) ? reason : undefined) };
}

function inherited({ turns, main, events, forkedFrom, parentId, coverage }: Session): BlindSpot[] {
  const firstCall = main.calls[0]?.order ?? Infinity;
  const summarised = events.some(({ kind, order }) => kind === "compaction" && order < firstCall);
  const continues = turns[0]?.opener === "start" || summarised || forkedFrom || parentId || coverage.damaged > 0;
  return continues ? [blindSpot(0, "the record does not hold all that came before")] : [];
}

function fromPeople({ human }: Session): BlindSpot[] {
  return human.map(({ kind, text, order }) => {
    if (kind === "shell") return blindSpot(order, "the user ran a command");
    const tellsOf = (check: CheckKind): boolean =>
      statementsIn(text).some(({ about }) => about === check) || showsPassing(text, check);
    return blindSpot(order, "the user reported a result", tellsOf);
  });
}

function fromClient({ events }: Session): BlindSpot[] {
  return flatMap(events, ({ kind, text, order, agentId }) => {
    if (agentId) return [];
    if (kind === "rewind") return [blindSpot(order, "the conversation was rewound")];
    return kind === "hook-feedback"
      ? [blindSpot(order, "a hook may have run it", (check) => showsPassing(text, check))]
      : [];
  });
}

/** A subagent in the background reports later, so each notice of a finished task renews the doubt. */
function fromSubagents(thread: Thread, { agents, events }: Session): BlindSpot[] {
  const reason = "a subagent may have run it";
  const byCall = new Map(agents.map((agent) => [agent.callId, agent]));
  const spots = thread.calls
    .filter(({ kind, outcome }) => kind === "agent" && outcome !== "refused" && outcome !== "blocked")
    .map(({ id, endOrder }): BlindSpot => {
      const calls = byCall.get(id)?.calls;
      const mayRun = (call: Call, check: CheckKind): boolean =>
        call.kind === "agent" || isOpaque(call) || checksRunBy(call).some(({ kind }) => kind === check);
      return blindSpot(endOrder, reason, (check) => calls?.some((call) => mayRun(call, check)) ?? true);
    });
  if (agents.length === 0 && spots.length === 0) return [];
  const notices = events.filter(({ kind }) => kind === "task-notice");
  const shells = new Set(thread.calls.filter(({ command }) => command).map(({ id }) => id));
  return [
    ...spots,
    ...notices.filter(({ callId = "" }) => !shells.has(callId)).map(({ order }) => blindSpot(order, reason)),
  ];
}

/** How a call may have run a check, or learnt its result, without the record showing a run of it. */
function unseenRunIn(call: Call, kind: CheckKind, past: Past): string | undefined {
  const { output } = call;
  if (ranHooks(call) && TELLS_OF_PASSING.test(output)) return "a git hook may have run it";
  const runs = checksRunBy(call);
  if (kind === "types" && runs.length > 0 && NAMES_A_TYPE_CHECKER.test(output)) {
    return "another check may have run the type checker";
  }
  if (runs.some((run) => run.kind !== "lint")) {
    if (compiles(kind)) return "another check may have compiled the code";
    if (kind === "lint" && NAMES_A_LINTER.test(output)) return "another check may have run the linter";
  }
  if (runs.length === 0 && !past.edited && !past.ranThisKind && TELLS_OF_PASSING.test(output)) {
    return "it may repeat what was read";
  }
  if ((call.kind === "shell" || call.kind === "poll") && showsPassing(output, kind))
    return "a result was read from elsewhere";
  // Trying the program out may compile it, but does not repeat a run of its tests or its linter.
  const mayHaveRunIt = isOpaque(call) && (compiles(kind) || !past.ranThisKind || !onlyTriesOut(call));
  return mayHaveRunIt ? "a script or tool may have run it" : undefined;
}
