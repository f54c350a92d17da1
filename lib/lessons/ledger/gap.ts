// The `gap:` key of a finding, and the words that the ledger uses.
import * as z from "zod";

const GAP_TYPES = [
  "MISSING_SKILL",
  "BROKEN_SKILL",
  "SKILL_NOT_INVOKED",
  "WORKFLOW_GAP",
  "VERIFICATION_GAP",
  "PROMPT_GAP",
] as const;
export const SEVERITIES = ["LOW", "MEDIUM", "HIGH", "CRITICAL"] as const;

/** `PENDING` until its lesson has a verdict; `RETIRED` once no lesson for it is in force. */
export const GAP_STATUSES = ["PENDING", "FIXED", "NOT_FIXED", "RETIRED"] as const;
export type GapStatus = (typeof GAP_STATUSES)[number];

export const gapSchema = z.strictObject({
  /** The ledger's id is this and the date. The name or id of an entry that is there marks a repeat of it. */
  name: z.string().regex(/^[a-z0-9][a-z0-9-]{0,79}$/, "use lower-case words and hyphens, such as unverified-claims"),
  type: z.enum(GAP_TYPES),
  severity: z.enum(SEVERITIES),
  /** Defaults to the finding's summary. */
  description: z.string().trim().min(1).max(2000).optional(),
  /** The file that holds the fix. Defaults to the first file that the finding changes. */
  solution: z.string().trim().min(1).max(1000).optional(),
  /** With `mcp` no issue file is written: the agent calls `issues_create`. */
  tracker: z.enum(["file", "mcp"]).optional(),
});

export type Gap = z.output<typeof gapSchema>;

/** A cited place. A fork repeats its parent's citations and times, so those two identify a record across sessions. */
export interface Sighting {
  session: string;
  at: string;
  /** ISO 8601, where the transcript records it. */
  time?: string;
}

export interface GapFinding {
  gap: Gap;
  summary: string;
  incidents: Sighting[];
  /** What the finding changes, from the checkout's root. */
  files: string[];
}

export interface Write {
  /** Absolute. */
  file: string;
  content: string;
}
