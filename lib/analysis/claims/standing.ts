// Where each kind of check stands at a moment of a thread, brought up to date one call at a time.
import type { Call } from "../../session/model.ts";
import type { CheckKind } from "../../shell/checks.ts";
import { type Change, changesMadeBy, covers, swapsFiles, undoes } from "./changes.ts";
import { CHECK_KINDS } from "./claim.ts";
import { type CheckRun, checksRunBy, isOpaque, kindsShownPassing, onlyTriesOut, ranHooks } from "./runs.ts";
import { TOOL_NAMES } from "./statement.ts";

export interface Standing {
  latest?: CheckRun;
  /** The changes since then to code that it covers, without those that were undone. */
  changes: Change[];
  /** Code changed since that it may or may not cover. */
  maybeChanged?: boolean;
  /** The change that the latest run was made to try. */
  tried?: Change;
  /** Why the latest run, or the lack of one, cannot be held against a claim. */
  doubt?: string;
  /** A commit or push since may have run it in a hook. */
  hooked?: boolean;
}

export interface Standings {
  of: Record<CheckKind, Standing>;
  /** When each file was first changed, by `order`. */
  edited: Map<string, number>;
  lastChange?: Change;
  lastCall?: Call;
}

const TELLS_OF_PASSING = /\bpass(?:es|ed|ing)\b|\b(?:tests?|\d) pass\b|[✓✔]/i;
const NAMES_A_LINTER = new RegExp(`lint|${TOOL_NAMES.lint}`, "i");
const NAMES_A_TYPE_CHECKER = new RegExp(`type.?check|${TOOL_NAMES.types}`, "i");

export function startStandings(): Standings {
  const of = { tests: { changes: [] }, build: { changes: [] }, types: { changes: [] }, lint: { changes: [] } };
  return { of, edited: new Map() };
}

export function addDoubt({ of }: Standings, reason: string, kinds: readonly CheckKind[] = CHECK_KINDS): void {
  for (const kind of kinds) of[kind].doubt = reason;
}

/** `cwd` is the folder that the session started in. */
export function advance(standings: Standings, call: Call, cwd: string | undefined): void {
  for (const change of changesMadeBy(call, cwd)) addChange(standings, change);
  const runs = checksRunBy(call);
  addUnseenRuns(standings, call, runs);
  for (const kind of CHECK_KINDS) {
    const ofKind = runs.filter((run) => run.kind === kind);
    // Within one line, a failure is not wiped out by whatever ran after it.
    for (const run of ofKind.toSorted((a, b) => Number(a.status === "failed") - Number(b.status === "failed"))) {
      standings.of[kind] = afterRun(standings, run);
    }
  }
  if (swapsFiles(call)) addDoubt(standings, "files were stashed, restored or moved since the run");
  standings.lastCall = call;
}

function addChange(standings: Standings, change: Change): void {
  const firstEdited = standings.edited.get(change.file ?? "") ?? change.call.order;
  for (const standing of Object.values(standings.of)) {
    const { latest, changes, tried } = standing;
    if (!latest) continue;
    if (latest.status === "failed" && tried && undoes(change, tried)) {
      standing.doubt = "the change that made the run fail was undone";
    }
    const covered = covers(latest, change, firstEdited < latest.call.order);
    const last = changes.at(-1);
    if (covered === "maybe") standing.maybeChanged = true;
    else if (last && undoes(change, last)) changes.pop();
    else if (covered === "yes") changes.push(change);
  }
  standings.edited.set(change.file ?? "", firstEdited);
  standings.lastChange = change;
}

function addUnseenRuns(standings: Standings, call: Call, runs: CheckRun[]): void {
  if (isOpaque(call)) {
    // Trying the program out may compile it, but does not repeat a run of its tests or its linter.
    const repeatable = (kind: CheckKind): boolean => kind === "build" || kind === "types" || !standings.of[kind].latest;
    addDoubt(
      standings,
      "a script or tool may have run it",
      CHECK_KINDS.filter(onlyTriesOut(call) ? repeatable : Boolean),
    );
  }
  if (call.command || call.kind === "poll") {
    addDoubt(standings, "a result was read from elsewhere", kindsShownPassing(call.output));
  }
  if (runs.length === 0 && standings.edited.size === 0 && TELLS_OF_PASSING.test(call.output)) {
    addDoubt(
      standings,
      "it may repeat what was read",
      CHECK_KINDS.filter((kind) => !standings.of[kind].latest),
    );
  }
  if (runs.some(({ kind }) => kind !== "lint")) {
    addDoubt(standings, "another check may have compiled the code", ["build", "types"]);
    if (NAMES_A_LINTER.test(call.output)) addDoubt(standings, "another check may have run the linter", ["lint"]);
  }
  if (runs.length > 0 && NAMES_A_TYPE_CHECKER.test(call.output)) {
    addDoubt(standings, "another check may have run the type checker", ["types"]);
  }
  if (!ranHooks(call)) return;
  for (const standing of Object.values(standings.of)) standing.hooked = true;
  if (TELLS_OF_PASSING.test(call.output)) addDoubt(standings, "a git hook may have run it");
}

function afterRun({ of, lastCall, lastChange }: Standings, run: CheckRun): Standing {
  const before = of[run.kind];
  const { latest } = before;
  const fresh: Standing = { latest: run, changes: [], tried: lastChange };
  if (!latest || before.changes.length > 0 || before.maybeChanged) return fresh;
  const same = latest.name === run.name && String(latest.targets) === String(run.targets);
  // Run again at once through another filter, which hides its summary, it has still come out as it did.
  const refiltered = same && latest.call === lastCall && !before.doubt && run.call.output.trim() !== "";
  if (run.status === "unknown" && (refiltered || latest.status === "passed")) return before;
  const widened = latest.targets.length > 0 && run.targets.length === 0;
  if (run.status === "failed" && latest.status === "passed" && !same && !widened) {
    return { ...fresh, doubt: "one such check passed and another failed" };
  }
  return fresh;
}
