// `doctor` as Markdown and as JSON.

import * as z from "zod";
import { missingHomeNote } from "../../clients/left-out.ts";
import { homeVariables } from "../../clients/registry.ts";
import { documentText, sessionSchema } from "../../output/json.ts";
import { blocks, bullets, code } from "../../output/markdown.ts";
import { sumOf } from "../../util/collections.ts";
import { count, day, fileSize, firstFew, number } from "../../util/format.ts";
import type { Checkup, ClientStatus, HomeRetention } from "./checkup.ts";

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
  retention: z
    .object({ days: z.number(), set_in: z.string().nullable(), next_deletion_t: z.number().nullable() })
    .optional(),
  problems: z.array(z.string()),
});

export function doctorJson(checkup: Checkup): string {
  const { installation, project, clients, retentions } = checkup;
  const [retention] = retentions;
  return documentText(doctorSchema, {
    kind: "afteraction.doctor/1",
    ...installation,
    missing_packages: installation.missing,
    project,
    sources: clients.map((status) => ({
      ...status,
      client: status.client.id,
      project_sessions: status.inProject,
      sessions_read: status.read,
      versions: Object.fromEntries(status.versions),
      unknown_records: Object.fromEntries(status.unknown),
      damaged_records: status.damaged,
      unreadable_files: status.unreadable,
    })),
    retention: retention && {
      days: retention.days,
      set_in: retention.setIn ?? null,
      next_deletion_t: nextDeletion(retention) ?? null,
    },
    problems: problemsOf(checkup),
  });
}

export function doctorMarkdown(checkup: Checkup): string {
  const { version, node, folder, packages, missing } = checkup.installation;
  const problems = problemsOf(checkup);
  const total = (of: (status: ClientStatus) => number): number => sumOf(checkup.clients, of);
  return blocks(
    "# afteraction doctor",
    problems.length ? bullets(problems) : "Everything is in order.",
    "## Installation",
    bullets([
      `afteraction ${version} on Node ${node}, in ${path(folder)}`,
      `Packages: ${packages - missing.length} of ${packages} installed`,
      `This project: ${path(checkup.project)}`,
    ]),
    ...checkup.clients.map(clientSection),
    "## How long transcripts are kept",
    ...checkup.retentions.map((retention) => retentionText(checkup, retention)),
    "Patterns and verdicts go on counting a deleted session if afteraction read it first. " +
      "An organisation's managed settings, which can set another retention or allow only their own hooks, were not looked at.",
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

function problemsOf({
  installation: { missing, folder, setup },
  clients,
  retentions,
  halfMade,
  missingHomes,
  hooksOffIn,
  idleHooks,
}: Checkup): string[] {
  const unparsed = [...new Set(retentions.flatMap((retention) => retention.unparsed))];
  const unreadable = clients.flatMap((status) => status.unreadable);
  const problems: (string | false)[] = [
    ...halfMade,
    ...missingHomes.map(missingHomeNote),
    ...hooksOffIn.map(
      ({ agent, file }) =>
        `${agent}'s hooks are turned off in ${path(file)}, so no guard runs, and no hook asks you before \`apply\`.`,
    ),
    ...idleHooks.map(
      ({ agent, idle, all, why, fix }) =>
        `In ${agent}, ${idle === all ? "all" : idle} of afteraction's ${all} hooks ${idle === 1 ? "is" : "are"} ${why}. ` +
        `Guards and your approval of changes depend on them. ${fix}`,
    ),
    missing.length > 0 &&
      `Missing packages: ${missing.join(", ")}. Run ` +
        (setup ? `${path(setup)} with \`node\`.` : `\`npm ci --ignore-scripts\` in ${path(folder)}.`),
    clients.every(({ sessions }) => sessions === 0)
      ? `No session was found. If your transcripts lie elsewhere, set ${homeVariables()}, or list their folders under \`homes\` in the config file.`
      : clients.every(({ inProject }) => inProject === 0) &&
        "No session belongs to this project. Run afteraction in the project's folder, or see `afteraction sessions --all`.",
    unreadable.length > 0 &&
      `${count(unreadable.length, "transcript")} cannot be read, wholly or mostly: ${listed(unreadable.map(path))}. ` +
        "`afteraction trace FILE` says why.",
    unparsed.length > 0 &&
      `Not valid or not readable, so any retention that it sets is not shown: ${listed(unparsed.map(path))}. ` +
        "A file must be JSON, and a retention a whole number of days from 1, or the client ignores all of it.",
  ];
  return problems.filter((problem) => problem !== false);
}

function clientSection(status: ClientStatus): string {
  const { client, folders, sessions, inProject, bytes, damaged } = status;
  const tallied = (entries: [string, number][]): string =>
    listed(entries.map(([name, times]) => `${code(name, 60)} (${number(times)})`));
  const versions = [...status.versions].sort(([a], [b]) => b.localeCompare(a, "en", { numeric: true }));
  const unknown = [...status.unknown].sort(([, a], [, b]) => b - a);
  const found = [
    versions.length > 0 && `Versions, newest first: ${tallied(versions)}`,
    `Unknown record types: ${unknown.length ? `${tallied(unknown)}. A newer afteraction may read them.` : "none"}`,
    `Damaged records: ${number(damaged)}`,
  ];
  return blocks(
    `## ${client.name}`,
    bullets([
      `Searched: ${folders.map((folder) => path(folder.path) + (folder.exists ? "" : " (not there)")).join(", ")}`,
      `Sessions: ${sessions ? `${number(sessions)} (${fileSize(bytes)}), ${number(inProject)} of this project` : "none"}`,
      ...(status.read ? found : []),
    ]),
  );
}

function nextDeletion({ oldestWrite, days }: HomeRetention): number | undefined {
  return oldestWrite === undefined ? undefined : Math.round(oldestWrite + days * DAY_MS);
}

function retentionText(checkup: Checkup, retention: HomeRetention): string {
  const { agent, home, days, setting, setIn, userSettings, unparsed } = retention;
  const due = nextDeletion(retention);
  const when = due !== undefined && (due <= checkup.now ? "is already due" : `is due on ${day(due)}`);
  return (
    `${agent.name} deletes a transcript ${home ? `in ${path(home)} ` : ""}${count(days, "day")} after it was last written ` +
    `(${setIn ? `set in ${path(setIn)}` : "its default"}${unparsed.length ? ", unless a settings file that was not read says otherwise" : ""}).${when ? ` Your oldest ${when}.` : ""} ` +
    `To change that, set \`"${setting}"\` in ${path(setIn ?? userSettings)}, for example to ${days < 365 ? 365 : 3650}.`
  );
}
