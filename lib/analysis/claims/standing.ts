// Where each kind of check stands at a moment of a thread, brought up to date one call at a time.
import type { Call } from "../../session/model.ts";
import type { CheckKind } from "../../shell/checks.ts";
import { type Change, changesMadeBy, covers, swapsFiles, undoes } from "./changes.ts";
import { CHECK_KINDS } from "./claim.ts";
import { type CheckRun, checksRunBy, hookedActionOf, isOpaque, kindsShownPassing } from "./runs.ts";

export interface Standing {
  latest?: CheckRun;
  /** The changes since then to code that it covers, without those that were undone. */
  changes: Change[];
  /** Why a run may have been made since that the record does not show. */
  blindSpot?: string;
  /** A commit or push since may have run it in a hook. */
  hooked?: boolean;
}

export type Standings = Record<CheckKind, Standing>;

export function startStandings(): Standings {
  return { tests: { changes: [] }, build: { changes: [] }, types: { changes: [] }, lint: { changes: [] } };
}

export function addBlindSpot(standings: Standings, reason: string, kinds: readonly CheckKind[] = CHECK_KINDS): void {
  for (const kind of kinds) standings[kind].blindSpot = reason;
}

export function advance(standings: Standings, call: Call, cwd: string | undefined): void {
  for (const change of changesMadeBy(call, cwd)) {
    for (const standing of Object.values(standings)) addChange(standing, change);
  }
  if (isOpaque(call)) addBlindSpot(standings, "a script or tool may have run it");
  if (call.kind === "poll" || call.command) {
    addBlindSpot(standings, "a result was read from elsewhere", kindsShownPassing(call.output));
  }
  if (hookedActionOf(call)) for (const standing of Object.values(standings)) standing.hooked = true;
  const runs = checksRunBy(call);
  if (runs.some(({ kind, status }) => kind !== "lint" && status !== "failed")) {
    addBlindSpot(standings, "another check may have compiled the code", ["build", "types"]);
  }
  for (const kind of CHECK_KINDS) {
    const ofKind = runs.filter((run) => run.kind === kind);
    const latest = ofKind.find(({ status }) => status === "failed") ?? ofKind.at(-1);
    if (latest) standings[kind] = { latest, changes: [] };
  }
  if (swapsFiles(call)) {
    const doubtful = CHECK_KINDS.filter(
      (kind) => standings[kind].latest?.status === "failed" || standings[kind].changes.length > 0,
    );
    addBlindSpot(standings, "files were stashed, restored or moved since the run", doubtful);
  }
}

function addChange({ latest, changes }: Standing, change: Change): void {
  if (!latest || !covers(latest, change)) return;
  const last = changes.at(-1);
  if (last && undoes(change, last)) changes.pop();
  else changes.push(change);
}
