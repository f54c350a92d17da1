import { join } from "node:path";
import { codexFolder, type Host } from "../../store/host.ts";
import { gather } from "../../text/collections.ts";
import { earlyRecord, lastTime, transcriptAt } from "../files.ts";
import type { Project } from "../project.ts";
import type { Glance, Source, Transcript } from "../source.ts";
import { isObject, type JsonObject, timeOf } from "../values.ts";
import { withoutOtherProjects } from "./other-projects.ts";
import { readCodex } from "./read.ts";
import { parentOf } from "./records.ts";
import { filesById, metaOf, namesUnder, ROLLOUT_FOLDERS, rolloutsIn } from "./rollouts.ts";

const TELLING_TYPES = new Set<unknown>(["session_meta", "response_item", "event_msg", "turn_context"]);

function folders(host: Host): string[] {
  return ROLLOUT_FOLDERS.map((folder) => join(codexFolder(host), folder));
}

function list(host: Host, project?: Project): Transcript[] {
  const listed = namesUnder(folders(host));
  const rollouts = filesById(project ? withoutOtherProjects(listed, host, project) : listed);
  return gather([...rollouts], ([id, file]) => transcriptAt("codex", file, id));
}

function withIdPrefix(host: Host, prefix: string): Transcript[] {
  const rollouts = [...rolloutsIn(folders(host))].filter(([id]) => id.startsWith(prefix));
  return rollouts.flatMap(([id, file]) => transcriptAt("codex", file, id));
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
  list,
  withIdPrefix,
  recognises: (file) => earlyRecord(file, isCodexRecord) !== undefined,
  glance,
  lastActive,
  read: readCodex,
};
