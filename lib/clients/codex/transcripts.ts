// Where Codex keeps threads: `<home>/sessions/YYYY/MM/DD/rollout-<time>-<id>.jsonl`, or under `archived_sessions`.
// Old ones are compressed to `.jsonl.zst`.
import { join, sep } from "node:path";
import { keptByFolder, stampOf } from "../../util/checked-file.ts";
import { flatMap, groupBy } from "../../util/collections.ts";
import { namesIn } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import { cacheFolder } from "../../util/private-files.ts";
import type { Header, ListFilter, Transcript } from "../client.ts";
import { earlyRecord, lastTime } from "../json-lines.ts";
import { transcriptAt, unlessUnreadable } from "../listing.ts";
import { membershipOf, type Project } from "../project.ts";
import { isObject, type JsonObject, timeOf } from "../values.ts";
import { type Meta, metaSchema, parentOf } from "./records.ts";

export const ROLLOUT_FOLDERS = ["sessions", "archived_sessions"];
const ROLLOUT_NAME = /^rollout-[\dT-]{19}-([\w-]+)\.jsonl(?:\.zst)?$/;
const DAY_FOLDER = /[\\/](\d{4})[\\/](\d\d)[\\/](\d\d)$/;
const MAX_DEPTH = 3;

/** The names of the rollouts in each folder that has any, sorted. */
type NamesByFolder = Map<string, string[]>;

const DISTINCTIVE_TYPES = new Set<unknown>(["session_meta", "response_item", "event_msg", "turn_context"]);

/** A folder that threads were started in, with their files' positions among the names, which are far shorter to store. */
type Start = [folder: string, positions: number[]];

export function folders(host: Host): string[] {
  return ROLLOUT_FOLDERS.map((folder) => join(codexFolder(host), folder));
}

export function codexFolder({ env, home }: Host): string {
  return env.CODEX_HOME || join(home, ".codex");
}

export function list(host: Host, { project, idPrefix = "" }: ListFilter = {}): Transcript[] {
  const listed = namesUnder(folders(host));
  return [...(project ? withoutOtherProjects(listed, host, project) : listed)].flatMap(([folder, names]) =>
    names.flatMap((name) => {
      const id = idInName(name);
      return id?.startsWith(idPrefix) ? transcriptAt("codex", folder + sep + name, id) : [];
    }),
  );
}

export function recognises(file: string): boolean {
  return earlyRecord(file, isCodexRecord) !== undefined;
}

export function readHeader(file: string): Header {
  const meta = metaOf(file);
  return { id: meta.id, folders: meta.cwd ? [meta.cwd] : [], delegated: parentOf(meta) !== undefined };
}

/** A compressed rollout's end cannot be read cheaply, and its file dates from the compression, so its start is used. */
export function lastActive(file: string): number | undefined {
  const last = file.endsWith(".zst") ? undefined : lastTime(file, ({ type }) => type === "response_item");
  return last ?? (timeOf(earlyRecord(file, isCodexRecord)?.timestamp) || undefined);
}

export function idInName(name: string): string | undefined {
  return ROLLOUT_NAME.exec(name)?.[1];
}

/** `skips` is asked about whatever may be a subfolder. */
export function namesUnder(
  folders: string[],
  { depth = MAX_DEPTH, skips }: { depth?: number; skips?: (folder: string) => boolean } = {},
): NamesByFolder {
  const found: NamesByFolder = new Map();
  const search = (folder: string, levels: number): void => {
    const names: string[] = [];
    for (const name of namesIn(folder)) {
      if (ROLLOUT_NAME.test(name)) names.push(name);
      else if (levels > 0 && !skips?.(folder + sep + name)) search(folder + sep + name, levels - 1);
    }
    if (names.length) found.set(folder, names.sort().filter(isNotSecondForm));
  };
  for (const folder of folders) search(folder, depth);
  return found;
}

/** Of an id that is in several folders, a plain file is taken before a compressed one. */
export function filesById(listed: NamesByFolder): Map<string, string> {
  const files = new Map<string, string>();
  for (const [folder, names] of listed) {
    for (const name of names) {
      const id = idInName(name);
      if (id && (!files.has(id) || files.get(id)?.endsWith(".zst"))) files.set(id, folder + sep + name);
    }
  }
  return files;
}

/** The day that a folder's threads began on, as its start in UTC. Codex goes by local time. NaN for any other folder. */
export function dayOf(folder: string): number {
  return Date.parse(DAY_FOLDER.exec(folder)?.slice(1).join("-") ?? "");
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
    join(cacheFolder(host), "codex-start-folders"),
    [...listed.keys()],
    (folder) => startsOf(folder, namesIn(folder)),
    // Not every file system marks a folder when a file comes to it. The newest name is the last.
    (folder) => `${stampOf(folder)} ${namesIn(folder).length} ${namesIn(folder).at(-1)}`,
  );
  const belongs = membershipOf(project);
  const remaining: NamesByFolder = new Map();
  for (const [folder, names] of listed) {
    const elsewhere = new Set(flatMap(starts.get(folder) ?? [], (start) => (belongs(start[0]) ? [] : start[1])));
    const left = names.filter((_, position) => !elsewhere.has(position));
    remaining.set(folder, left);
  }
  return remaining;
}

function isCodexRecord({ type, payload }: JsonObject): boolean {
  return DISTINCTIVE_TYPES.has(type) && isObject(payload);
}

/** While a rollout is being compressed both forms exist. The plain one, which is sorted just before, is taken. */
function isNotSecondForm(name: string, position: number, sorted: string[]): boolean {
  return !name.endsWith(".zst") || name !== `${sorted[position - 1]}.zst`;
}

function startsOf(folder: string, names: string[]): Start[] {
  const starts = names.map((name) => unlessUnreadable(() => metaOf(folder + sep + name).cwd) ?? "");
  return [...groupBy(starts.keys(), (position) => starts[position] ?? "")].filter(([start]) => start !== "");
}
