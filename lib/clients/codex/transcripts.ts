// Finds Codex's threads, and says whose each is.
import { join, sep } from "node:path";
import { keptByFolder, stampOf } from "../../util/checked-file.ts";
import { flatMap, groupBy } from "../../util/collections.ts";
import { statOf } from "../../util/files.ts";
import { checksumOf } from "../../util/hash.ts";
import type { Host } from "../../util/host.ts";
import { cacheFolder } from "../../util/private-files.ts";
import type { Header, ListFilter, Transcript } from "../client.ts";
import { earlyRecord, lastTime } from "../json-lines.ts";
import { transcriptAt, unlessUnreadable } from "../listing.ts";
import { membershipOf, type Project } from "../project.ts";
import { remoteName, remotesOf } from "../remotes.ts";
import { isObject, type JsonObject, timeOf } from "../values.ts";
import { importState } from "./copies.ts";
import { isHousekeeping, type Meta, metaSchema, parentOf } from "./records.ts";
import { idInName, type NamesByFolder, namesUnder, ROLLOUT_FOLDERS, rolloutInName } from "./rollouts.ts";
import { joinThreads } from "./threads.ts";

const DISTINCTIVE_TYPES = new Set<unknown>(["session_meta", "response_item", "event_msg", "turn_context"]);

/** A folder that threads were started in, with their files' positions among the names, which are far shorter to store. */
type Start = [folder: string, positions: number[], remote: string];

export function folders(host: Host): string[] {
  return ROLLOUT_FOLDERS.map((folder) => join(codexFolder(host), folder));
}

export function codexFolder({ env, home }: Host): string {
  return env.CODEX_HOME || join(home, ".codex");
}

export function list(host: Host, { project, idPrefix = "" }: ListFilter = {}): Transcript[] {
  const listed = namesUnder(folders(host));
  const files = [...(project ? withoutOtherProjects(listed, host, project) : listed)].flatMap(([folder, names]) =>
    names.flatMap((name) => {
      const id = idInName(name);
      return id?.startsWith(idPrefix) ? transcriptAt("codex", folder + sep + name, id) : [];
    }),
  );
  return joinThreads(files);
}

export function recognises(file: string): boolean {
  return earlyRecord(file, isCodexRecord) !== undefined;
}

export function readHeader(file: string): Header {
  const meta = metaOf(file);
  const parent = parentOf(meta);
  return {
    id: meta.id,
    folders: meta.cwd ? [meta.cwd] : [],
    delegated: parent !== undefined,
    readWith: isHousekeeping(meta) ? undefined : parent,
    copy: importState(file, meta.id) === "only" || undefined,
  };
}

/** Codex makes a worktree for a thread and removes it later. The thread still names the repository's remote. */
export function wasStartedIn(project: Project, file: string): boolean {
  return remotesOf(project).size > 0 && remotesOf(project).has(remoteIn(metaOf(file)));
}

/** A compressed rollout's end cannot be read cheaply, and its file dates from the compression, so its start is used. */
export function lastActive(file: string): number | undefined {
  const last = file.endsWith(".zst") ? undefined : lastTime(file, ({ type }) => type === "response_item");
  return last ?? (timeOf(earlyRecord(file, isCodexRecord)?.timestamp) || undefined);
}

/** What a rollout's opening says of its thread. Where that line is lost, the first turn still names the folder. */
export function metaOf(file: string): Meta {
  const first = earlyRecord(file, ({ type }) => type === "session_meta" || type === "turn_context");
  return metaSchema.safeParse(first?.payload).data ?? {};
}

/**
 * Leaves out what is known to belong elsewhere; a file that names no folder yet stays. All projects' threads lie
 * together and only a file's first line says whose it is, so the answers are cached.
 */
export function withoutOtherProjects(listed: NamesByFolder, host: Host, project: Project): NamesByFolder {
  const namesIn = (folder: string): string[] => listed.get(folder) ?? [];
  const starts = keptByFolder(
    join(cacheFolder(host), `codex-start-folders-${checksumOf(codexFolder(host))}`),
    [...listed.keys()],
    (folder) => startsOf(folder, namesIn(folder)),
    // Not every file system marks a folder when a file comes to it. The newest name is the last.
    (folder) => `remotes ${stampOf(folder)} ${namesIn(folder).length} ${namesIn(folder).at(-1)}`,
  );
  const belongs = membershipOf(project);
  const mayBelong = ([folder, , remote]: Start): boolean =>
    belongs(folder) || (remotesOf(project).has(remote) && !statOf(folder));
  // The later files of a thread can name another folder, and must stay with its first.
  const later = flatMap([...listed.values()], (names) =>
    names.filter((name) => name.includes("_") && rolloutInName(name)),
  );
  const continued = new Set(later.map(idInName));
  const remaining: NamesByFolder = new Map();
  for (const [folder, names] of listed) {
    const elsewhere = new Set(flatMap(starts.get(folder) ?? [], (start) => (mayBelong(start) ? [] : start[1])));
    const left = names.filter(
      (name, position) => !elsewhere.has(position) || (later.length > 0 && continued.has(idInName(name))),
    );
    remaining.set(folder, left);
  }
  return remaining;
}

function isCodexRecord({ type, payload }: JsonObject): boolean {
  return DISTINCTIVE_TYPES.has(type) && isObject(payload);
}

function startsOf(folder: string, names: string[]): Start[] {
  const starts = names.map((name, position) => {
    const meta = unlessUnreadable(() => metaOf(folder + sep + name)) ?? {};
    return { position, cwd: meta.cwd, remote: remoteIn(meta) };
  });
  return [...groupBy(starts, ({ cwd, remote }) => `${cwd}\n${remote}`).values()].flatMap((same): Start[] => {
    const [{ cwd, remote }] = same;
    return cwd ? [[cwd, same.map(({ position }) => position), remote]] : [];
  });
}

function remoteIn({ git }: Meta): string {
  return remoteName(git?.repository_url ?? "");
}
