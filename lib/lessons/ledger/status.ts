// A gap's status follows the lessons that were meant to close it.
import { join } from "node:path";
import { replaceFile } from "../../store/atomic.ts";
import { isWithin, realPath } from "../../store/files.ts";
import { withLock } from "../../store/lock.ts";
import { GAP_STATUSES, type GapStatus, type Write } from "./gap.ts";
import { entriesOf, type Ledger, ledgerProblem, readLedger } from "./ledger-file.ts";
import { writeOf } from "./shared-json.ts";

/**
 * What giving these gaps their statuses would write, for a caller that holds the project's lock. A status in other
 * words than ours was set by someone else, and stays.
 */
export function planStatuses(
  checkout: string,
  statuses: Map<string, GapStatus>,
  draft?: Ledger,
): { writes: Write[]; notes: string[] } {
  if (statuses.size === 0) return { writes: [], notes: [] };
  const ledger = draft ?? readLedger(checkout);
  const problem = ledgerProblem(ledger);
  if (problem) return { writes: [], notes: [problem] };
  const notes = entriesOf(ledger).flatMap(({ entry, record }) => {
    const status = statuses.get(entry.id);
    if (!status || status === entry.status || !GAP_STATUSES.some((ours) => ours === entry.status)) return [];
    record.status = status;
    return `Gap ${entry.id} is now ${status}.`;
  });
  const inside = isWithin(realPath(checkout), realPath(ledger.file));
  return notes.length && inside ? { writes: [writeOf(ledger)], notes } : { writes: [], notes: [] };
}

/** Sets the statuses, and says what changed or could not. With nothing to change it touches nothing. */
export function setGapStatuses(checkout: string, statuses: Map<string, GapStatus>): string[] {
  const first = planStatuses(checkout, statuses);
  if (first.writes.length === 0) return first.notes;
  return withLock(join(checkout, ".afteraction"), () => {
    const { writes, notes } = planStatuses(checkout, statuses);
    for (const { file, content } of writes) replaceFile(file, content, { durable: true });
    return notes;
  });
}
