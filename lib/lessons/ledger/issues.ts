// Tracking issues as Markdown files in `.wrangler/issues/`.
import { join } from "node:path";
import { entriesIn, statOf, textOf } from "../../store/files.ts";
import { excerpt } from "../../text/clean.ts";
import type { GapFinding, Write } from "./gap.ts";
import type { LedgerEntry } from "./ledger-file.ts";

const ISSUES_FOLDER = ".wrangler/issues";
const COUNTER_FILE = `${ISSUES_FOLDER}/.counter`;
const NUMBERED = /^(?:ISS-(\d{1,9})|(\d{6})(?=[-.]))/i;
const MAX_TITLE = 120;
/** Closed issues are moved to subfolders, and their numbers stay taken. */
const MAX_DEPTH = 3;

export interface IssuePlan {
  checkout: string;
  /** The highest number in use. */
  last: number;
  /** The text of `.counter`, if it holds exactly one number. */
  counter?: string;
  problem?: string;
  writes: Write[];
}

export function startIssuePlan(checkout: string): IssuePlan {
  const file = join(checkout, COUNTER_FILE);
  const text = statOf(file)?.isFile() ? textOf(file) : undefined;
  const counted = /^\D{0,200}(\d{1,9})\D{0,200}$/.exec(text ?? "");
  const last = Math.max(highestNumberIn(join(checkout, ISSUES_FOLDER), MAX_DEPTH), Number(counted?.[1] ?? 0));
  const problem =
    text?.trim() && !counted ? `${COUNTER_FILE} does not hold one number, so it was left alone.` : undefined;
  return { checkout, last, counter: counted?.[0], problem, writes: [] };
}

function highestNumberIn(folder: string, depth: number): number {
  return entriesIn(folder).reduce((highest, entry) => {
    const [, prefixed, bare = "0"] = NUMBERED.exec(entry.name) ?? [];
    const below = entry.isDirectory() && depth > 0 ? highestNumberIn(join(folder, entry.name), depth - 1) : 0;
    return Math.max(highest, Number(prefixed ?? bare), below);
  }, 0);
}

/** Plans the next issue and gives its id. */
export function addIssue(plan: IssuePlan, finding: GapFinding, entry: LedgerEntry, now: string): string {
  const id = `ISS-${String(++plan.last).padStart(6, "0")}`;
  const file = join(plan.checkout, ISSUES_FOLDER, `${id}-${finding.gap.name}.md`);
  plan.writes.push({ file, content: issueText(id, finding, entry, now) });
  return id;
}

/** The planned issues, and `.counter` moved past them where there is one, so that its owner does not reuse a number. */
export function issueWrites({ checkout, last, counter, writes }: IssuePlan): Write[] {
  if (writes.length === 0 || counter === undefined) return writes;
  const content = counter.replace(/\d+/, (digits) => String(last).padStart(digits.length, "0"));
  return [...writes, { file: join(checkout, COUNTER_FILE), content }];
}

function issueText(id: string, { gap, summary, incidents }: GapFinding, entry: LedgerEntry, now: string): string {
  const labels = ["workflow-gap", gap.type.toLowerCase().replaceAll("_", "-")];
  return [
    "---",
    `id: ${id}`,
    // A JSON string is a YAML string too.
    `title: ${JSON.stringify(excerpt(summary, MAX_TITLE))}`,
    "type: issue",
    "status: open",
    `priority: ${gap.severity.toLowerCase()}`,
    "labels:",
    ...[...new Set(labels)].map((label) => `  - ${label}`),
    `createdAt: "${now}"`,
    `updatedAt: "${now}"`,
    "---",
    "",
    entry.description ?? excerpt(summary, MAX_TITLE),
    "",
    `- Gap: \`${entry.id}\` (${gap.type}, ${gap.severity})`,
    ...(entry.proposedSolution ? [`- Fix: \`${entry.proposedSolution}\``] : []),
    ...incidents.map(({ session, at }) => `- Evidence: \`afteraction view ${session} --at '${at}'\``),
    "",
  ].join("\n");
}
