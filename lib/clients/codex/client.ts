import { join } from "node:path";
import { flatMap } from "../../util/collections.ts";
import { codexFolder, type Host } from "../../util/host.ts";
import type { Glance, Listing, Source, Transcript } from "../client.ts";
import { earlyRecord, folderListing, lastTime, transcriptAt, transcriptsInAll } from "../listing.ts";
import type { Project } from "../project.ts";
import { isObject, type JsonObject, timeOf } from "../values.ts";
import { readCodex } from "./read.ts";
import { parentOf } from "./records.ts";
import { idInName, metaOf, namesUnder, ROLLOUT_FOLDERS, withoutOtherProjects } from "./transcripts.ts";

const TELLING_TYPES = new Set<unknown>(["session_meta", "response_item", "event_msg", "turn_context"]);

function folders(host: Host): string[] {
  return ROLLOUT_FOLDERS.map((folder) => join(codexFolder(host), folder));
}

function listings(host: Host, project?: Project): Listing[] {
  const listed = namesUnder(folders(host));
  const wanted = project ? withoutOtherProjects(listed, host, project) : listed;
  return [...wanted].map(([folder, names]) => folderListing("codex", folder, names, idOf));
}

function withIdPrefix(host: Host, prefix: string): Transcript[] {
  return flatMap([...namesUnder(folders(host))], ([folder, names]) => {
    const matches = names.filter((name) => idOf(name).startsWith(prefix));
    return flatMap(matches, (name) => transcriptAt("codex", join(folder, name), idOf(name)));
  });
}

function idOf(name: string): string {
  return idInName(name) ?? name;
}

function isCodexRecord({ type, payload }: JsonObject): boolean {
  return TELLING_TYPES.has(type) && isObject(payload);
}

function glance(file: string): Glance {
  const meta = metaOf(file);
  return { id: meta.id, folders: meta.cwd ? [meta.cwd] : [], delegated: parentOf(meta) !== undefined };
}

// A compressed rollout has long been cold, and its file is as young as the compression, so its start stands in.
function lastActive(file: string): number | undefined {
  const last = file.endsWith(".zst") ? undefined : lastTime(file, ({ type }) => type === "response_item");
  return last ?? (timeOf(earlyRecord(file, isCodexRecord)?.timestamp) || undefined);
}

export const codexSource: Source = {
  client: "codex",
  folders,
  list: (host, project) => transcriptsInAll(listings(host, project)),
  listings,
  withIdPrefix,
  recognises: (file) => earlyRecord(file, isCodexRecord) !== undefined,
  glance,
  lastActive,
  read: readCodex,
};
