// A gap: as a finding reports it, as the ledger holds it, and how two accounts of the same gap add up.
import * as z from "zod";
import { parseCitation } from "../../../session/citation.ts";
import { groupBy } from "../../../util/collections.ts";

const GAP_TYPES = [
  "MISSING_SKILL",
  "BROKEN_SKILL",
  "SKILL_NOT_INVOKED",
  "WORKFLOW_GAP",
  "VERIFICATION_GAP",
  "PROMPT_GAP",
] as const;
const SEVERITIES = ["LOW", "MEDIUM", "HIGH", "CRITICAL"] as const;

/** `PENDING` until its lesson has a verdict; `RETIRED` once no lesson for it is in force. */
const GAP_STATUSES = ["PENDING", "FIXED", "NOT_FIXED", "RETIRED"] as const;
export type GapStatus = (typeof GAP_STATUSES)[number];

/** A cited place. A fork repeats its parent's citations and times, so those two identify a record across sessions. */
const citedPlaceSchema = z.object({
  session: z.string(),
  at: z.string(),
  /** ISO 8601, where the transcript records it. */
  time: z.string().optional(),
  /** The first place cited for the same incident. It keeps a session's incidents apart when branches are merged. */
  incident: z.string().optional(),
});

export type CitedPlace = z.output<typeof citedPlaceSchema>;

const MAX_SEEN = 200;

/** Written as a search prints it: `19ce1f4c #7.3`. */
const sightingSchema = z.preprocess(
  (written) => {
    const [, session, at] = (typeof written === "string" && /^(\S.{0,1000}) (#\S{1,200})$/.exec(written)) || [];
    return session ? { session, at } : written;
  },
  z.object(citedPlaceSchema.shape, { error: 'it needs a session and a citation in quotes, such as "19ce1f4c #7.3"' }),
);

export const gapSchema = z.strictObject({
  /** The ledger's id is this and the date. The name or id of an entry that is there marks a repeat of it. */
  name: z.string().regex(/^[a-z0-9][a-z0-9-]{0,79}$/, "use lower-case words and hyphens, such as unverified-claims"),
  type: z.enum(GAP_TYPES),
  severity: z.enum(SEVERITIES),
  /** Defaults to the finding's summary. */
  description: z.string().trim().min(1).max(2000).optional(),
  /** The file that holds the fix. Defaults to the first file that the finding changes. */
  solution: z.string().trim().min(1).max(1000).optional(),
  /** Why it happened, and the steps of the fix. Both go into the tracking issue. */
  cause: z.string().trim().min(1).max(2000).optional(),
  plan: z.string().trim().min(1).max(4000).optional(),
  /** Where else it happened. Each session adds an incident, and none of its words are kept. */
  seen: z.array(sightingSchema).max(MAX_SEEN).optional(),
  /** With `mcp` no issue file is written: the agent calls `issues_create`. */
  tracker: z.enum(["file", "mcp"]).optional(),
});

export type Gap = z.output<typeof gapSchema>;

const text = z.string().optional().catch(undefined);

/** Entries may be others' work, so a field that is not as expected counts as absent. */
export const gapEntrySchema = z.object({
  id: z.string(),
  type: text,
  description: text,
  frequency: z.number().int().nonnegative().catch(1),
  severity: text,
  firstOccurrence: text,
  lastOccurrence: text,
  proposedSolution: text,
  status: text,
  /** The tracking issue's id, or `mcp`. */
  trackingIssue: text,
  /** The places cited so far, by which a second report of an incident is known. */
  afteractionEvidence: z.array(citedPlaceSchema).catch([]),
});

export type LedgerEntry = z.output<typeof gapEntrySchema>;

/** An id without its date. */
export function nameOf(id: string): string {
  return id.replace(/-\d{4}-\d\d-\d\d$/, "");
}

/** A status in other words than ours was set by someone else. */
export function isOurStatus(status: string | undefined): boolean {
  return GAP_STATUSES.some((ours) => ours === status);
}

/** The entry with another account's evidence. Its count, dates, severity and status move only with a new incident. */
export function combine(entry: LedgerEntry, other: LedgerEntry): LedgerEntry {
  const { evidence, added } = addEvidence(entry.afteractionEvidence, other.afteractionEvidence);
  const combined = {
    ...entry,
    trackingIssue: entry.trackingIssue ?? other.trackingIssue,
    afteractionEvidence: evidence,
  };
  if (added === 0) return combined;
  const times = [entry.firstOccurrence, entry.lastOccurrence, other.firstOccurrence, other.lastOccurrence]
    .filter((time) => Date.parse(time ?? "") > 0)
    .sort((a, b) => Date.parse(a ?? "") - Date.parse(b ?? ""));
  const worse = rankOf(entry.severity) >= 0 && rankOf(other.severity) > rankOf(entry.severity);
  return {
    ...combined,
    frequency: entry.frequency + added,
    severity: worse ? other.severity : entry.severity,
    firstOccurrence: times[0],
    lastOccurrence: times.at(-1),
    proposedSolution: other.proposedSolution || entry.proposedSolution,
    status: isOurStatus(entry.status) ? "PENDING" : entry.status,
  };
}

function rankOf(severity = ""): number {
  return (SEVERITIES as readonly string[]).indexOf(severity);
}

/**
 * Both lists as one, and how many incidents the second adds. What one finding cites in one session is one incident,
 * and it is a known one when it shares a turn with what was cited before, in that session or in a fork of it.
 */
export function addEvidence(known: CitedPlace[], places: CitedPlace[]): { evidence: CitedPlace[]; added: number } {
  let evidence = known;
  let added = 0;
  for (const group of groupBy(places, ({ session, incident }) => `${session} ${incident}`).values()) {
    const earlier = evidence.find((one) => group.some((other) => overlap(one, other)));
    if (!earlier) added++;
    const incident = earlier ? earlier.incident : (group[0].incident ?? group[0].at);
    const unseen = group.filter((one) => !evidence.some(({ session, at }) => session === one.session && at === one.at));
    if (unseen.length) evidence = [...evidence, ...unseen.map((place) => ({ ...place, incident }))];
  }
  return { evidence, added };
}

function overlap(one: CitedPlace, other: CitedPlace): boolean {
  if (one.session !== other.session) return one.time !== undefined && one.time === other.time && one.at === other.at;
  const [first, last] = turnsOf(one);
  const [otherFirst, otherLast] = turnsOf(other);
  return first <= otherLast && otherFirst <= last;
}

function turnsOf({ at }: CitedPlace): [number, number] {
  const citation = parseCitation(at);
  const first = citation?.from.turn ?? 0;
  return [first, citation?.to?.turn ?? first];
}
