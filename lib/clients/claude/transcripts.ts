// Where Claude Code keeps transcripts: `<config>/projects/<slug of the start folder>/<session id>.jsonl`.
import { join, sep } from "node:path";
import { keptByFolder } from "../../util/checked-file.ts";
import { namesIn } from "../../util/files.ts";
import { checksumOf } from "../../util/hash.ts";
import type { Host } from "../../util/host.ts";
import { cacheFolder } from "../../util/private-files.ts";
import type { Header, ListFilter, Transcript } from "../client.ts";
import { earlyRecord, lastTime, peekRecords } from "../json-lines.ts";
import { transcriptAt, unlessUnreadable } from "../listing.ts";
import { checkoutsOf, membershipOf, type Project } from "../project.ts";
import { firstText, type JsonObject } from "../values.ts";
import { CONVERSATION_TYPES, IGNORED_TYPES, METADATA_TYPES, metadataSchema, typeOf } from "./records.ts";
import { claudeFolder } from "./settings.ts";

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

export function projectsFolder(host: Host): string {
  return join(claudeFolder(host), "projects");
}

export function readHeader(file: string): Header {
  let original: string | undefined;
  for (const record of peekRecords(file)) {
    if (record.type === "worktree-state") original ??= metadataSchema.parse(record).worktreeSession?.originalCwd;
    if (typeof record.cwd !== "string") continue;
    const delegated = record.isSidechain === true && typeof record.agentId === "string";
    return {
      id: firstText(record, ["sessionId"]),
      folders: original ? [record.cwd, original] : [record.cwd],
      delegated,
      readWith: delegated ? firstText(record, ["sessionId"]) : undefined,
    };
  }
  return { folders: [], delegated: false };
}

export function list(host: Host, { project, idPrefix = "" }: ListFilter = {}): Transcript[] {
  const root = projectsFolder(host);
  return (project ? slugsOf(project, root, host) : namesIn(root)).flatMap((slug) => {
    const folder = join(root, slug);
    return sessionNamesIn(folder)
      .filter((name) => name.startsWith(idPrefix))
      .flatMap((name) => transcriptAt("claude", folder + sep + name, name.slice(0, -SUFFIX.length)));
  });
}

export function recognises(file: string): boolean {
  return earlyRecord(file, isClaudeRecord) !== undefined;
}

export function lastActive(file: string): number | undefined {
  return lastTime(file, (record) => CONVERSATION_TYPES.has(typeOf(record)));
}

export function sessionNamesIn(folder: string): string[] {
  return namesIn(folder).filter((name) => name.endsWith(SUFFIX) && !name.startsWith("agent-"));
}

// Some files hold only titles, and name no folder.
function firstStartFolders(folder: string): string[] {
  for (const name of sessionNamesIn(folder)) {
    const folders = unlessUnreadable(() => readHeader(join(folder, name)).folders);
    if (folders?.length) return folders;
  }
  return [];
}

function isClaudeRecord(record: JsonObject): boolean {
  const type = typeOf(record);
  const speaks = CONVERSATION_TYPES.has(type) && ("message" in record || "uuid" in record);
  return speaks || METADATA_TYPES.has(type) || IGNORED_TYPES.has(type) || "parentUuid" in record;
}

/** A subfolder's slug starts with its checkout's. A removed worktree can lie anywhere, so other slugs are opened. */
function slugsOf(project: Project, root: string, host: Host): string[] {
  const starts = checkoutsOf(project).map((checkout) => slugOf(checkout).slice(0, MAX_SLUG));
  const isNamedForIt = (slug: string): boolean => starts.some((start) => slug.startsWith(start));
  const slugs = namesIn(root);
  const others = slugs.filter((slug) => !isNamedForIt(slug)).map((slug) => root + sep + slug);
  // That is one file for every project on the machine, so the answers are cached.
  const cache = join(cacheFolder(host), `start-folders-${checksumOf(root)}`);
  const startFolders = keptByFolder(cache, others, firstStartFolders);
  const belongs = membershipOf(project);
  return slugs.filter((slug) => isNamedForIt(slug) || startFolders.get(root + sep + slug)?.some(belongs));
}
