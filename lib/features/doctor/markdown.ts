import * as z from "zod";
import type { Retention } from "../../instructions/settings.ts";
import { documentText, sessionSchema } from "../../output/json.ts";
import { blocks, bullets, code } from "../../output/markdown.ts";
import { CLIENT_NAMES } from "../../output/session-frame.ts";
import { sumOf } from "../../util/collections.ts";
import { count, day, fileSize, firstFew, number } from "../../util/format.ts";
import type { Survey } from "./survey.ts";

export interface Installation {
  version: string;
  folder: string;
  node: string;
  packages: number;
  missing: string[];
}

interface Checkup {
  now: number;
  project: string;
  installation: Installation;
  sources: Survey[];
  retention: Retention;
}

const DAY_MS = 86_400_000;
const MAX_LISTED = 8;
const MAX_PATH = 400;

const counts = z.record(z.string(), z.number());
const doctorSchema = z.object({
  kind: z.literal("afteraction.doctor/1"),
  version: z.string(),
  node: z.string(),
  folder: z.string(),
  missing_packages: z.array(z.string()),
  project: z.string(),
  sources: z.array(
    z.object({
      client: sessionSchema.shape.client,
      folders: z.array(z.object({ path: z.string(), exists: z.boolean() })),
      sessions: z.number(),
      project_sessions: z.number(),
      bytes: z.number(),
      sessions_read: z.number(),
      versions: counts,
      unknown_records: counts,
      damaged_records: z.number(),
      unreadable_files: z.array(z.string()),
    }),
  ),
  retention: z.object({ days: z.number(), set_in: z.string().nullable(), next_deletion_t: z.number().nullable() }),
  problems: z.array(z.string()),
});

export function doctorJson(checkup: Checkup): string {
  const { installation, project, sources, retention } = checkup;
  return documentText(doctorSchema, {
    kind: "afteraction.doctor/1",
    ...installation,
    missing_packages: installation.missing,
    project,
    sources: sources.map((survey) => ({
      ...survey,
      project_sessions: survey.inProject,
      sessions_read: survey.read,
      versions: Object.fromEntries(survey.versions),
      unknown_records: Object.fromEntries(survey.unknown),
      damaged_records: survey.damaged,
      unreadable_files: survey.unreadable,
    })),
    retention: {
      days: retention.days,
      set_in: retention.setIn ?? null,
      next_deletion_t: nextDeletion(checkup) ?? null,
    },
    problems: problemsOf(checkup),
  });
}

export function doctorMarkdown(checkup: Checkup): string {
  const { version, node, folder, packages, missing } = checkup.installation;
  const problems = problemsOf(checkup);
  const total = (of: (survey: Survey) => number): number => sumOf(checkup.sources, of);
  return blocks(
    "# afteraction doctor",
    problems.length ? bullets(problems) : "Everything is in order.",
    "## Installation",
    bullets([
      `afteraction ${version} on Node ${node}, in ${path(folder)}`,
      `Packages: ${packages - missing.length} of ${packages} installed`,
      `This project: ${path(checkup.project)}`,
    ]),
    ...checkup.sources.map(sourceSection),
    "## How long transcripts are kept",
    retentionText(checkup),
    `Coverage: versions and record types are those of the latest ${number(total(({ read }) => read))} of ` +
      `${count(
        total(({ sessions }) => sessions),
        "session",
      )}. \`afteraction doctor --json\` has every list in full.`,
  );
}

function path(file: string): string {
  return code(file, MAX_PATH);
}

function listed(items: string[]): string {
  return firstFew(items, MAX_LISTED);
}

function problemsOf({ installation: { missing, folder }, sources, retention }: Checkup): string[] {
  const unreadable = sources.flatMap((survey) => survey.unreadable);
  const problems: (string | false)[] = [
    missing.length > 0 &&
      `Missing packages: ${missing.join(", ")}. Run \`npm ci --ignore-scripts\` in ${path(folder)}.`,
    sources.every(({ sessions }) => sessions === 0)
      ? "No session was found. If your transcripts lie elsewhere, set CLAUDE_CONFIG_DIR or CODEX_HOME."
      : sources.every(({ inProject }) => inProject === 0) &&
        "No session belongs to this project. Run afteraction in the project's folder, or see `afteraction sessions --all`.",
    unreadable.length > 0 &&
      `${count(unreadable.length, "transcript")} cannot be read, wholly or mostly: ${listed(unreadable.map(path))}. ` +
        "`afteraction trace FILE` says why.",
    retention.unparsed.length > 0 &&
      `Not valid JSON or not readable, so any retention that it sets is not shown: ${listed(retention.unparsed.map(path))}.`,
  ];
  return problems.filter((problem) => problem !== false);
}

function sourceSection(survey: Survey): string {
  const { client, folders, sessions, inProject, bytes, damaged } = survey;
  const tallied = (entries: [string, number][]): string =>
    listed(entries.map(([name, times]) => `${code(name, 60)} (${number(times)})`));
  const versions = [...survey.versions].sort(([a], [b]) => b.localeCompare(a, "en", { numeric: true }));
  const unknown = [...survey.unknown].sort(([, a], [, b]) => b - a);
  const found = [
    versions.length > 0 && `Versions, newest first: ${tallied(versions)}`,
    `Unknown record types: ${unknown.length ? `${tallied(unknown)}. A newer afteraction may read them.` : "none"}`,
    `Damaged records: ${number(damaged)}`,
  ];
  return blocks(
    `## ${CLIENT_NAMES[client]}`,
    bullets([
      `Searched: ${folders.map((folder) => path(folder.path) + (folder.exists ? "" : " (not there)")).join(", ")}`,
      `Sessions: ${sessions ? `${number(sessions)} (${fileSize(bytes)}), ${number(inProject)} of this project` : "none"}`,
      ...(survey.read ? found : []),
    ]),
  );
}

function nextDeletion({ sources, retention }: Checkup): number | undefined {
  const oldest = sources.find(({ client }) => client === "claude")?.oldestWrite;
  return oldest === undefined ? undefined : Math.round(oldest + retention.days * DAY_MS);
}

function retentionText(checkup: Checkup): string {
  const { days, setIn, userSettings, unparsed } = checkup.retention;
  const due = nextDeletion(checkup);
  const when = due !== undefined && (due <= checkup.now ? "is already due" : `is due on ${day(due)}`);
  return (
    `Claude Code deletes a transcript ${count(days, "day")} after it was last written ` +
    `(${setIn ? `set in ${path(setIn)}` : "its default"}${unparsed.length ? ", unless a settings file that was not read says otherwise" : ""}).${when ? ` Your oldest ${when}.` : ""} ` +
    `To change that, set \`"cleanupPeriodDays"\` in ${path(setIn ?? userSettings)}, for example to ${days < 365 ? 365 : 3650}. ` +
    "Patterns and verdicts go on counting a deleted session if afteraction read it first."
  );
}
