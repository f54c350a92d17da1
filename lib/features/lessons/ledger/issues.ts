// Tracking issues as Markdown files in `.wrangler/issues/`.
import { spawnSync } from "node:child_process";
import { basename, join } from "node:path";
import { blocks, bullets, code } from "../../../output/markdown.ts";
import { entriesIn } from "../../../util/files.ts";
import { count } from "../../../util/format.ts";
import { hashOf } from "../../../util/hash.ts";
import { clean, excerpt } from "../../../util/text.ts";
import { type LedgerEntry, nameOf } from "./gap.ts";
import { COUNTER_FILE, ISSUES_FOLDER, readSharedFile, rewrite, type Write } from "./shared-file.ts";

const NUMBERED = /^(?:ISS-(\d{1,9})|(\d{6})(?=[-.]))/i;
const MAX_TITLE = 120;
const MAX_QUOTE = 1000;
/** Closed issues are moved to subfolders, and their numbers stay taken. */
const MAX_DEPTH = 3;
/** Wider makes a shared number rarer, and uses up the six digits sooner. */
const MAX_SKIP = 2000;
const GIT_TIMEOUT_MS = 10_000;

export interface IssuePlan {
  checkout: string;
  /** The highest number in use. */
  last: number;
  writes: Write[];
}

/** What an issue says beyond the ledger's entry. */
export interface Account {
  title: string;
  cause?: string;
  plan?: string;
  /** What the fix changes. */
  files: string[];
  quotes: { session: string; at: string; quote?: string }[];
}

export function startIssuePlan(checkout: string): IssuePlan {
  const counted = counterOf(readSharedFile(checkout, COUNTER_FILE).text)?.number ?? 0;
  return { checkout, last: Math.max(highestNumberIn(join(checkout, ISSUES_FOLDER), MAX_DEPTH), counted), writes: [] };
}

function highestNumberIn(folder: string, depth: number): number {
  return entriesIn(folder).reduce((highest, entry) => {
    const below = entry.isDirectory() && depth > 0 ? highestNumberIn(join(folder, entry.name), depth - 1) : 0;
    return Math.max(highest, numberOf(entry.name), below);
  }, 0);
}

function numberOf(fileName: string): number {
  const [, prefixed, bare = "0"] = NUMBERED.exec(fileName) ?? [];
  return Number(prefixed ?? bare);
}

/** The text of `.counter` with one number in it, and the highest that it held: a merge leaves each branch's line. */
function counterOf(text = ""): { text: string; number: number } | undefined {
  const shapes = text.split("\n").map((line) => line.replace(/\d+/, "0"));
  const single = text
    .split("\n")
    .filter((line, index) => !/\d/.test(line) || shapes[index] !== shapes[index + 1])
    .join("\n");
  if (!/^\D{0,200}\d{1,9}\D{0,200}$/.test(single)) return undefined;
  return { text: single, number: Math.max(...(text.match(/\d+/g) ?? []).map(Number)) };
}

/** Plans an issue for the entry and gives its id. */
export function addIssue(plan: IssuePlan, entry: LedgerEntry, account: Account, now: number): string {
  plan.last = nextNumber(plan, entry);
  const id = `ISS-${String(plan.last).padStart(6, "0")}`;
  const file = join(plan.checkout, ISSUES_FOLDER, `${id}-${nameOf(entry.id)}.md`);
  plan.writes.push({ file, content: issueText(id, entry, account, new Date(now).toISOString()) });
  return id;
}

/**
 * The next number, where the repository has no other branch. Otherwise it comes after those on the other branches, and
 * skips a stretch, since a clone that git cannot see may be taking the next one at this moment. The stretch comes from
 * a hash, so that the preview and `apply` name the same issue.
 */
function nextNumber({ checkout, last }: IssuePlan, { id, afteractionEvidence }: LedgerEntry): number {
  const branches = gitLines(checkout, ["for-each-ref", "--format=%(HEAD)%(refname)", "refs/heads", "refs/remotes"]);
  const current = branches.find((branch) => branch.startsWith("*"));
  if (branches.every((branch) => branch === current)) return last + 1;
  const log = ["log", "--no-show-signature", "--name-only", "--format=", "--branches", "--remotes", "--not", "HEAD"];
  const elsewhere = gitLines(checkout, [...log, "--", ISSUES_FOLDER]).map((file) => numberOf(basename(file)));
  const hash = hashOf(JSON.stringify([current, nameOf(id), afteractionEvidence]), 8);
  // One more, because a clone with a single branch takes the very next number.
  return Math.max(last, ...elsewhere) + 2 + (Number.parseInt(hash, 16) % MAX_SKIP);
}

/** Empty without git or a repository. */
function gitLines(checkout: string, args: string[]): string[] {
  const { stdout } = spawnSync("git", args, { cwd: checkout, encoding: "utf8", timeout: GIT_TIMEOUT_MS });
  return (stdout ?? "").split("\n").filter(Boolean);
}

/** The planned issues, and `.counter` moved past them where there is one, so that its owner does not reuse a number. */
export function issueWrites({ checkout, last, writes }: IssuePlan): { writes: Write[]; notes: string[] } {
  const file = readSharedFile(checkout, COUNTER_FILE);
  const counter = counterOf(file.text);
  if (!counter) {
    const inTheWay = writes.length > 0 && file.text?.trim();
    return { writes, notes: inTheWay ? [`${COUNTER_FILE} does not hold one number, so it was left alone.`] : [] };
  }
  if (writes.length === 0 && counter.text === file.text) return { writes, notes: [] };
  const text = counter.text.replace(/\d+/, (digits) => String(last).padStart(digits.length, "0"));
  return { writes: [...writes, rewrite(file, text)], notes: [] };
}

function issueText(id: string, entry: LedgerEntry, account: Account, now: string): string {
  const { type = "", severity = "" } = entry;
  const labels = ["workflow-gap", type.toLowerCase().replaceAll("_", "-")];
  return [
    "---",
    `id: ${id}`,
    // A JSON string is a YAML string too.
    `title: ${JSON.stringify(excerpt(account.title, MAX_TITLE))}`,
    "type: issue",
    "status: open",
    `priority: ${severity.toLowerCase()}`,
    "labels:",
    ...[...new Set(labels)].map((label) => `  - ${label}`),
    `createdAt: "${now}"`,
    `updatedAt: "${now}"`,
    "---",
    "",
    issueBody(entry, account),
    "",
  ].join("\n");
}

function issueBody(entry: LedgerEntry, { cause, plan, files, quotes }: Account): string {
  const { id, type, severity, frequency, firstOccurrence = "", lastOccurrence = "", proposedSolution } = entry;
  const days = new Set([firstOccurrence, lastOccurrence].map((time) => time.slice(0, 10)));
  const evidence = entry.afteractionEvidence.map(({ session, at }) => {
    const quote = quotes.find((one) => one.session === session && one.at === at)?.quote;
    return `\`afteraction view ${session} --at '${at}'\`${quote ? `: ${code(quote, MAX_QUOTE)}` : ""}`;
  });
  const changed = [...new Set([proposedSolution ?? "", ...files])].filter(Boolean);
  return blocks(
    entry.description,
    bullets([
      `Gap: \`${id}\` (${type}, ${severity})`,
      `Seen: ${count(frequency, "incident")}, ${[...days].join(" to ")}`,
    ]),
    "## Evidence",
    bullets(evidence),
    cause && `## Cause\n\n${clean(cause)}`,
    "## Plan",
    plan && clean(plan),
    bullets(changed.map((file) => `Fix: ${code(file, MAX_QUOTE)}`)),
  );
}
