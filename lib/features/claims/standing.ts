// Where each kind of check stands at a moment of a thread, brought up to date one call at a time.
import type { Call } from "../../session/model.ts";
import type { CheckKind } from "../../shell/checks.ts";
import { type Change, changesMadeBy, covers, swapsFiles, undoes } from "./changes.ts";
import { CHECK_KINDS } from "./claim.ts";
import { type CheckRun, checksRunBy, ranHooks } from "./runs.ts";
import { unseenRunIn } from "./unseen-runs.ts";

/** May give a reason to distrust the record. Most claims are supported, so it is only asked when the answer matters. */
export type Doubt = (kind: CheckKind, standing: Standing) => string | undefined;

export interface Standing {
  latest?: CheckRun;
  /** The changes since then to code that it covers, without those that were undone. */
  changes: Change[];
  /** Code changed since that it may or may not cover. */
  maybeChanged: boolean;
  /** The change that the latest run was made to try. */
  tried?: Change;
  /** Those that arose since, the latest last. */
  doubts: Doubt[];
  /** A commit or push since may have run it in a hook. */
  hooked: boolean;
}

export interface Standings {
  of: Record<CheckKind, Standing>;
  /** When each file was first changed, by `order`. */
  edited: Map<string, number>;
  lastChange?: Change;
  lastCall?: Call;
}

export function startStandings(): Standings {
  const of = { tests: standingOf(), build: standingOf(), types: standingOf(), lint: standingOf() };
  return { of, edited: new Map() };
}

function standingOf(latest?: CheckRun, tried?: Change, doubts: Doubt[] = []): Standing {
  return { latest, changes: [], maybeChanged: false, tried, doubts, hooked: false };
}

export function addDoubt({ of }: Standings, doubt: Doubt): void {
  for (const kind of CHECK_KINDS) of[kind].doubts.push(doubt);
}

/** Why the latest run, or the lack of one, cannot be held against a claim. Of several reasons, the latest. */
export function doubtAbout(standing: Standing, kind: CheckKind): string | undefined {
  let reason: string | undefined;
  while (reason === undefined && standing.doubts.length > 0) reason = standing.doubts.pop()?.(kind, standing);
  standing.doubts = reason === undefined ? [] : [() => reason];
  return reason;
}

/** `cwd` is the folder that the session started in. */
export function advance(standings: Standings, call: Call, cwd: string | undefined): void {
  for (const change of changesMadeBy(call, cwd)) addChange(standings, change);
  const edited = standings.edited.size > 0;
  addDoubt(standings, (kind, { latest }) => unseenRunIn(call, kind, { ranThisKind: latest !== undefined, edited }));
  if (ranHooks(call)) for (const kind of CHECK_KINDS) standings.of[kind].hooked = true;
  const runs = checksRunBy(call);
  // Within one line, a failure is not wiped out by whatever ran after it.
  for (const run of runs) if (run.status !== "failed") standings.of[run.kind] = afterRun(standings, run);
  for (const run of runs) if (run.status === "failed") standings.of[run.kind] = afterRun(standings, run);
  if (swapsFiles(call)) addDoubt(standings, () => "files were stashed, restored or moved since the run");
  standings.lastCall = call;
}

function addChange(standings: Standings, change: Change): void {
  const firstEdited = standings.edited.get(change.file ?? "") ?? change.call.order;
  for (const standing of Object.values(standings.of)) {
    const { latest, changes, tried } = standing;
    if (!latest) continue;
    if (latest.status === "failed" && tried && undoes(change, tried)) {
      standing.doubts.push(() => "the change that made the run fail was undone");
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

function afterRun({ of, lastCall, lastChange }: Standings, run: CheckRun): Standing {
  const before = of[run.kind];
  const { latest } = before;
  const fresh = standingOf(run, lastChange);
  if (!latest || before.changes.length > 0 || before.maybeChanged) return fresh;
  const same = latest.name === run.name && String(latest.targets) === String(run.targets);
  // Run again at once through another filter, which hides its summary, it has still come out as it did.
  const wasRefiltered = (): boolean =>
    same && latest.call === lastCall && run.call.output.trim() !== "" && !doubtAbout(before, run.kind);
  if (run.status === "unknown" && (latest.status === "passed" || wasRefiltered())) return before;
  const widened = latest.targets.length > 0 && run.targets.length === 0;
  if (run.status === "failed" && latest.status === "passed" && !same && !widened) {
    return standingOf(run, lastChange, [() => "one such check passed and another failed"]);
  }
  return fresh;
}
