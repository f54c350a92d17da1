// Changes to the ledger: recording gaps, and letting their statuses follow the lessons that were meant to close them.
import { join } from "node:path";
import { isWithin, realPath } from "../../../util/files.ts";
import { count, day } from "../../../util/format.ts";
import { hashOf } from "../../../util/hash.ts";
import { withLock } from "../../../util/lock.ts";
import { replaceFile } from "../../../util/replace-file.ts";
import { clean } from "../../../util/text.ts";
import { isInForce, type Lesson } from "../lesson.ts";
import {
  addEvidence,
  type CitedPlace,
  combine,
  type Gap,
  type GapStatus,
  isOurStatus,
  type LedgerEntry,
  nameOf,
} from "./gap.ts";
import { type Account, addIssue, type IssuePlan, issueWrites, startIssuePlan } from "./issues.ts";
import { entryNamed, type Ledger, ledgerProblem, ledgerWrite, readLedger, updateRow } from "./ledger-file.ts";
import { planMetrics } from "./metrics.ts";
import { ATTRIBUTES_FILE, planMergeAttributes, type Write } from "./shared-file.ts";

const PRIVATE_DESCRIPTION = "Recorded by a private lesson.";

export interface GapFinding {
  gap: Gap;
  summary: string;
  /** What the finding cites. A quote goes into the tracking issue, never the ledger. */
  incidents: (CitedPlace & { quote?: string })[];
  /** What the finding changes, from the checkout's root. */
  files: string[];
  /** Set for a private lesson: the name to use, unless the ledger already has the gap's own. */
  alias?: string;
}

export interface LedgerPlan {
  writes: Write[];
  /** Sentences for the person: what each gap comes to, and what was left alone. */
  notes: string[];
}

/** A change in the making. */
export interface LedgerDraft {
  checkout: string;
  ledger: Ledger;
  issues: IssuePlan;
  /** The ledger's text before the change. */
  before: string;
  /** How many incidents were recorded. */
  added: number;
  notes: string[];
}

export function startLedgerDraft(checkout: string, lessons?: Lesson[]): LedgerDraft {
  const ledger = readLedger(checkout, lessons);
  const before = ledgerWrite(ledger).content;
  return { checkout, ledger, issues: startIssuePlan(checkout), before, added: 0, notes: [] };
}

/** Adds the gap, or raises the entry that it repeats. Gives this report alone as an entry, for its lesson to keep. */
export function recordGap(draft: LedgerDraft, finding: GapFinding, now: number): LedgerEntry {
  const { ledger, notes } = draft;
  const { gap, alias } = finding;
  const row = entryNamed(ledger, gap.name) ?? (alias ? entryNamed(ledger, alias) : undefined);
  const report = entryOf(finding, row?.entry.id ?? `${nameOf(alias ?? gap.name)}-${day(now)}`, now);
  if (ledger.problem) {
    notes.push(`The gap is not recorded: ${ledgerProblem(ledger)}`);
    return report;
  }
  const entry = row ? combine(row.entry, report) : report;
  const added = entry.frequency - (row?.entry.frequency ?? 0);
  draft.added += added;
  // A new fix for a known incident is on trial too.
  entry.proposedSolution = report.proposedSolution || entry.proposedSolution;
  if (entry.status === "NOT_FIXED" || entry.status === "RETIRED") entry.status = "PENDING";
  const how = row ? (added ? "a repeat" : "this incident is already counted") : "new";
  const note = [`Gap ${entry.id}: ${how}, ${count(entry.frequency, "incident")} in all.`];
  if (alias) {
    note.push("The lesson is private, so the ledger gets only the type, severity, times and citations. Make no issue.");
  } else if (!entry.trackingIssue && added > 0) {
    const isMcp = gap.tracker === "mcp";
    entry.trackingIssue = isMcp ? "mcp" : addIssue(draft.issues, report, accountOf(finding), now);
    note.push(
      isMcp ? "Its tracking issue is to be made with issues_create." : `Tracking issue: ${entry.trackingIssue}.`,
    );
  }
  if (row) updateRow(row, entry);
  else ledger.records.push({ ...entry });
  notes.push(note.join(" "));
  return { ...report, trackingIssue: entry.trackingIssue };
}

/**
 * The ledger's name for a private lesson's gap: the one that an earlier lesson gave it, else a new one. A hash of the
 * gap's own name would let anyone confirm a guess at it.
 */
export function aliasFor(name: string, { proposal, finding }: Lesson, lessons: Lesson[]): string {
  const earlier = lessons.find(({ gap_name }) => gap_name === nameOf(name));
  return earlier?.gap ?? `private-${hashOf(`${proposal} ${finding}`, 8)}`;
}

function accountOf({ gap: { cause, plan }, summary, incidents, files }: GapFinding): Account {
  return { title: summary, cause, plan, files, quotes: incidents };
}

function entryOf({ gap, summary, incidents, files, alias }: GapFinding, id: string, now: number): LedgerEntry {
  const places = [...incidents, ...(gap.seen ?? [])].map(({ session, at, time }) => ({ session, at, time }));
  const { evidence, added } = addEvidence([], places);
  const times = places.flatMap(({ time }) => time ?? []).sort((a, b) => Date.parse(a) - Date.parse(b));
  const firstOccurrence = times[0] ?? new Date(now).toISOString();
  return {
    id,
    type: gap.type,
    description: alias ? PRIVATE_DESCRIPTION : clean(gap.description ?? summary),
    frequency: Math.max(added, 1),
    severity: gap.severity,
    firstOccurrence,
    lastOccurrence: times.at(-1) ?? firstOccurrence,
    proposedSolution: alias ? "" : clean(gap.solution ?? files[0] ?? ""),
    status: "PENDING",
    trackingIssue: undefined,
    afteractionEvidence: evidence,
  };
}

/** A gap is retired when its last lesson goes out of force, and is pending again when one comes back. */
export function followLessons(draft: LedgerDraft, before: Lesson[], after: Lesson[]): void {
  // Lessons from two branches may know one entry by two ids.
  const idOf = (gap: string): string => entryNamed(draft.ledger, gap)?.entry.id ?? gap;
  const gapsOf = (lessons: Lesson[]): Set<string> =>
    new Set(lessons.filter(isInForce).flatMap(({ gap }) => (gap ? idOf(gap) : [])));
  const [then, now] = [gapsOf(before), gapsOf(after)];
  const statuses = new Map<string, GapStatus>();
  for (const gap of then) if (!now.has(gap)) statuses.set(gap, "RETIRED");
  for (const gap of now) if (!then.has(gap)) statuses.set(gap, "PENDING");
  setStatuses(draft, statuses);
}

/** A status that someone else set stays, and none is worth making a ledger for. */
function setStatuses({ checkout, ledger, notes }: LedgerDraft, statuses: Map<string, GapStatus>): void {
  const problem = ledgerProblem(ledger);
  if (problem && statuses.size > 0 && !notes.some((note) => note.includes(problem))) notes.push(problem);
  if (ledger.text === undefined || !isInside(checkout, ledger.file)) return;
  // Of two ids of one entry, the later decides.
  const byEntry = new Map([...statuses].map(([id, status]) => [entryNamed(ledger, id)?.entry.id ?? id, status]));
  for (const [id, status] of byEntry) {
    const row = entryNamed(ledger, id);
    if (!row || row.entry.status === status || !isOurStatus(row.entry.status)) continue;
    row.record.status = status;
    notes.push(`Gap ${id} is now ${status}.`);
  }
}

/** What the draft would write. A draft that changes nothing leaves even a merge as it is, unless asked to `tidy`. */
export function planOf(draft: LedgerDraft, { tidy = false } = {}): LedgerPlan {
  const { checkout, ledger, added, notes } = draft;
  const write = ledgerWrite(ledger);
  const changed = write.content !== draft.before;
  if (ledger.problem || !(changed || (tidy && ledger.text !== undefined))) return { writes: [], notes };
  const metrics = planMetrics(checkout, ledger, added);
  const issues = issueWrites(draft.issues);
  const attributes = added > 0 ? planMergeAttributes(checkout) : [];
  const writes = [...(changed || ledger.repaired ? [write] : []), ...metrics.writes, ...issues.writes, ...attributes];
  return {
    writes,
    notes: [
      ...notes,
      ...(ledger.repaired ? ["The ledger is brought up to date with other branches' entries and the lessons."] : []),
      ...metrics.notes,
      ...issues.notes,
      ...attributes.map(() => `Commit ${ATTRIBUTES_FILE} too: it lets git merge the ledgers of two branches.`),
    ],
  };
}

/** What the statuses of gaps become when the project's lessons change, for a caller that holds the project's lock. */
export function planGapStatuses(checkout: string, before: Lesson[], after: Lesson[]): LedgerPlan {
  const draft = startLedgerDraft(checkout, before);
  followLessons(draft, before, after);
  return planOf(draft);
}

/** Sets the statuses, tidies up after a merge, and says what changed. With nothing to change it touches nothing. */
export function setGapStatuses(checkout: string, statuses: Map<string, GapStatus>): string[] {
  const plan = (): LedgerPlan => {
    const draft = startLedgerDraft(checkout);
    setStatuses(draft, statuses);
    const { writes, notes } = planOf(draft, { tidy: true });
    return writes.every(({ file }) => isInside(checkout, file)) ? { writes, notes } : { writes: [], notes: [] };
  };
  const first = plan();
  if (first.writes.length === 0) return first.notes;
  return withLock(join(checkout, ".afteraction"), () => {
    const { writes, notes } = plan();
    for (const { file, content } of writes) replaceFile(file, content, { durable: true });
    return notes;
  });
}

function isInside(checkout: string, file: string): boolean {
  return isWithin(realPath(checkout), realPath(file));
}
