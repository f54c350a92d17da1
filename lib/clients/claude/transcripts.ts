// Where Claude Code keeps transcripts: `<config>/projects/<slug of the start folder>/<session id>.jsonl`.
import { join, sep } from "node:path";
import { keptByFolder } from "../../util/checked-file.ts";
import { namesIn } from "../../util/files.ts";
import { claudeFolder, type Host } from "../../util/host.ts";
import { cacheFolder } from "../../util/private-files.ts";
import type { Glance, Listing, Source, Transcript } from "../client.ts";
import { peekRecords } from "../json-lines.ts";
import { earlyRecord, folderListing, lastTime, namedWith, transcriptsInAll, unlessUnreadable } from "../listing.ts";
import { checkoutsOf, membershipOf, type Project } from "../project.ts";
import { firstText, type JsonObject } from "../values.ts";
import { readClaude } from "./read.ts";
import { CONVERSATION_TYPES, IGNORED_TYPES, STATE_TYPES, stateSchema, typeOf } from "./records.ts";

const MAX_SLUG = 200;
const SUFFIX = ".jsonl";

/** The name of a folder's place under `projects`. It cannot be reversed, and two folders can share one. */
export function slugOf(folder: string): string {
  const slug = folder.replace(/[^A-Za-z0-9]/g, "-");
  if (slug.length <= MAX_SLUG) return slug;
  let hash = 0;
  for (let index = 0; index < folder.length; index++) hash = (hash * 31 + folder.charCodeAt(index)) | 0;
  return `${slug.slice(0, MAX_SLUG)}-${Math.abs(hash).toString(36)}`;
}

function projectsFolder(host: Host): string {
  return join(claudeFolder(host), "projects");
}

function sessionNamesIn(folder: string): string[] {
  return namesIn(folder).filter((name) => name.endsWith(SUFFIX) && !name.startsWith("agent-"));
}

function listingIn(folder: string, idPrefix?: string): Listing {
  const names = sessionNamesIn(folder);
  const wanted = idPrefix ? names.filter((name) => name.startsWith(idPrefix)) : names;
  return folderListing("claude", folder, wanted, namedWith(SUFFIX));
}

function listings(host: Host, project?: Project): Listing[] {
  const root = projectsFolder(host);
  const slugs = project ? slugsOf(project, root, host) : namesIn(root);
  return slugs.map((slug) => listingIn(join(root, slug)));
}

// A subfolder's slug starts with its checkout's. A worktree that is gone can lie anywhere, and one file tells.
function slugsOf(project: Project, root: string, host: Host): string[] {
  const starts = checkoutsOf(project).map((checkout) => slugOf(checkout).slice(0, MAX_SLUG));
  const isNamedForIt = (slug: string): boolean => starts.some((start) => slug.startsWith(start));
  const slugs = namesIn(root);
  const others = slugs.filter((slug) => !isNamedForIt(slug));
  const startFolders = startFoldersOf(host, root, others, firstStartFolders);
  const belongs = membershipOf(project);
  return slugs.filter((slug) => isNamedForIt(slug) || startFolders.get(slug)?.some(belongs));
}

// Some files hold only titles, and name no folder.
function firstStartFolders(folder: string): string[] {
  for (const name of sessionNamesIn(folder)) {
    const folders = unlessUnreadable(() => glance(join(folder, name)).folders);
    if (folders?.length) return folders;
  }
  return [];
}

function withIdPrefix(host: Host, prefix: string): Transcript[] {
  const root = projectsFolder(host);
  return transcriptsInAll(namesIn(root).map((slug) => listingIn(join(root, slug), prefix)));
}

function isClaudeRecord(record: JsonObject): boolean {
  const type = typeOf(record);
  const speaks = CONVERSATION_TYPES.has(type) && ("message" in record || "uuid" in record);
  return speaks || STATE_TYPES.has(type) || IGNORED_TYPES.has(type) || "parentUuid" in record;
}

function glance(file: string): Glance {
  let original: string | undefined;
  for (const record of peekRecords(file)) {
    if (record.type === "worktree-state") original ??= stateSchema.parse(record).worktreeSession?.originalCwd;
    if (typeof record.cwd !== "string") continue;
    const delegated = record.isSidechain === true && typeof record.agentId === "string";
    return {
      id: firstText(record, ["sessionId"]),
      folders: original ? [record.cwd, original] : [record.cwd],
      delegated,
    };
  }
  return { folders: [], delegated: false };
}

export const claudeSource: Source = {
  client: "claude",
  folders: (host) => [projectsFolder(host)],
  list: (host, project) => transcriptsInAll(listings(host, project)),
  listings,
  withIdPrefix,
  recognises: (file) => earlyRecord(file, isClaudeRecord) !== undefined,
  glance,
  lastActive: (file) => lastTime(file, (record) => CONVERSATION_TYPES.has(typeOf(record))),
  read: readClaude,
};

// Where the sessions under each slug were started. Finding out means listing a folder and opening a file for every
// project on the machine, so the answers are kept.

/** For each of the slugs under `root`, what `find` says of its folder. */
export function startFoldersOf(
  host: Host,
  root: string,
  slugs: string[],
  find: (folder: string) => string[],
): Map<string, string[]> {
  const folderOf = (slug: string): string => root + sep + slug;
  const kept = keptByFolder(join(cacheFolder(host), "start-folders"), slugs.map(folderOf), find);
  return new Map(slugs.map((slug) => [slug, kept.get(folderOf(slug)) ?? []]));
}
