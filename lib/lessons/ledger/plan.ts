// What recording some gaps would write. Nothing is written here: `apply` lands it with the rest, under its lock.
import { clean } from "../../text/clean.ts";
import { sumOf } from "../../text/collections.ts";
import { count, day } from "../../text/format.ts";
import { type GapFinding, SEVERITIES, type Write } from "./gap.ts";
import { countNewIncidents } from "./incidents.ts";
import { addIssue, type IssuePlan, issueWrites, startIssuePlan } from "./issues.ts";
import { entryNamed, type Ledger, type LedgerEntry, ledgerProblem, nameOf, readLedger } from "./ledger-file.ts";
import { planCount } from "./metrics.ts";
import { writeOf } from "./shared-json.ts";

export interface GapPlan {
  /** Each gap's id in the ledger, in the order given. */
  ids: string[];
  writes: Write[];
  /** Sentences for the preview and for `apply`: what each gap comes to, and what was left alone. */
  notes: string[];
}

/** The ledger is changed in place, so that a caller can go on to change it further. */
export function planGaps(
  checkout: string,
  findings: GapFinding[],
  now: number,
  ledger = readLedger(checkout),
): GapPlan {
  if (findings.length === 0) return { ids: [], writes: [], notes: [] };
  const problem = ledgerProblem(ledger);
  if (problem) {
    const ids = findings.map((finding) => newEntry(finding, now).id);
    return { ids, writes: [], notes: [`The gap is not recorded: ${problem}`] };
  }
  const before = writeOf(ledger).content;
  const issues = startIssuePlan(checkout);
  const recorded = findings.map((finding) => record(finding, ledger, issues, now));
  const incidents = sumOf(recorded, ({ added }) => added);
  const counter = incidents > 0 ? planCount(checkout, incidents) : {};
  const after = writeOf(ledger);
  return {
    ids: recorded.map(({ id }) => id),
    writes: [after.content === before ? [] : after, counter.write ?? [], issueWrites(issues)].flat(),
    notes: [...recorded.map(({ note }) => note), counter.problem ?? [], issues.problem ?? []].flat(),
  };
}

/** Adds the gap to the ledger, or raises the entry that it repeats. */
function record(
  finding: GapFinding,
  ledger: Ledger,
  issues: IssuePlan,
  now: number,
): { id: string; added: number; note: string } {
  const { name, tracker } = finding.gap;
  const known = entryNamed(ledger, name);
  const old = known?.entry ?? newEntry(finding, now);
  const { id } = old;
  const added = Math.max(countNewIncidents(old.afteractionEvidence, finding.incidents), known ? 0 : 1);
  const entry = raised(old, finding, added, now);
  let tracking = "";
  if (!entry.trackingIssue && added > 0) {
    entry.trackingIssue = tracker === "mcp" ? "mcp" : addIssue(issues, finding, entry, new Date(now).toISOString());
    tracking =
      tracker === "mcp"
        ? " Its tracking issue is to be made with issues_create."
        : ` Tracking issue: ${entry.trackingIssue}.`;
  }
  // Only what changed is set, so a value of others' that could not be read stays as it is.
  const changes = Object.entries(entry).filter(([key, value]) => value !== old[key as keyof LedgerEntry]);
  if (known) Object.assign(known.record, Object.fromEntries(changes));
  else ledger.records.push(entry);
  const how = known ? (added ? "a repeat" : "this incident is already counted") : "new";
  return { id, added, note: `Gap ${id}: ${how}, ${count(entry.frequency, "incident")} in all.${tracking}` };
}

function newEntry({ gap, summary }: GapFinding, now: number): LedgerEntry {
  return {
    id: `${nameOf(gap.name)}-${day(now)}`,
    type: gap.type,
    description: clean(gap.description ?? summary),
    frequency: 0,
    severity: gap.severity,
    firstOccurrence: undefined,
    lastOccurrence: undefined,
    proposedSolution: "",
    status: "PENDING",
    trackingIssue: undefined,
    afteractionEvidence: [],
  };
}

/** The entry with a finding's evidence and fix. Its count, dates and severity move only with a new incident. */
function raised(old: LedgerEntry, { gap, incidents, files }: GapFinding, added: number, now: number): LedgerEntry {
  const unseen = incidents
    .filter((one) => !old.afteractionEvidence.some(({ session, at }) => session === one.session && at === one.at))
    .map(({ session, at, time }) => ({ session, at, time }));
  const solution = gap.solution ?? files[0];
  const entry = {
    ...old,
    afteractionEvidence: unseen.length ? [...old.afteractionEvidence, ...unseen] : old.afteractionEvidence,
    proposedSolution: solution === undefined ? old.proposedSolution : clean(solution),
    status: /^(?:NOT_FIXED|RETIRED)$/.test(old.status ?? "") ? "PENDING" : old.status,
  };
  if (added === 0) return entry;
  const seen = incidents.flatMap(({ time }) => time ?? []);
  const times = [old.firstOccurrence, old.lastOccurrence, ...(seen.length ? seen : [new Date(now).toISOString()])]
    .filter((time) => Date.parse(time ?? "") > 0)
    .sort((a, b) => Date.parse(a ?? "") - Date.parse(b ?? ""));
  const worse = rankOf(old.severity) >= 0 && rankOf(gap.severity) > rankOf(old.severity);
  return {
    ...entry,
    frequency: old.frequency + added,
    severity: worse ? gap.severity : old.severity,
    firstOccurrence: times[0],
    lastOccurrence: times.at(-1),
    status: entry.status === "FIXED" ? "PENDING" : entry.status,
  };
}

function rankOf(severity = ""): number {
  return (SEVERITIES as readonly string[]).indexOf(severity);
}
