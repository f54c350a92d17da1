// Where Codex keeps threads: `<home>/sessions/YYYY/MM/DD/rollout-<time>-<id>.jsonl`, or under `archived_sessions`.
// Old ones are compressed to `.jsonl.zst`.
import { join } from "node:path";
import { entriesIn } from "../../store/files.ts";
import { earlyRecord } from "../files.ts";
import { type Meta, metaSchema } from "./records.ts";

export const ROLLOUT_FOLDERS = ["sessions", "archived_sessions"];
const ROLLOUT_NAME = /^rollout-[\dT-]{19}-([\w-]+)\.jsonl(?:\.zst)?$/;
const MAX_DEPTH = 3;

export function idInName(name: string): string | undefined {
  return ROLLOUT_NAME.exec(name)?.[1];
}

/** Each thread's file by its id. While one is being compressed both forms exist, and the plain one is taken. */
export function rolloutsIn(folders: string[], depth = MAX_DEPTH): Map<string, string> {
  const files = new Map<string, string>();
  const search = (folder: string, levels: number): void => {
    for (const entry of entriesIn(folder)) {
      const id = idInName(entry.name);
      if (id && (!files.has(id) || files.get(id)?.endsWith(".zst"))) files.set(id, join(folder, entry.name));
      else if (!id && !entry.isFile() && levels > 0) search(join(folder, entry.name), levels - 1);
    }
  };
  for (const folder of folders) search(folder, depth);
  return files;
}

/** What a rollout's opening says of its thread. Where that line is lost, the first turn still names the folder. */
export function metaOf(file: string): Meta {
  const first = earlyRecord(file, ({ type }) => type === "session_meta" || type === "turn_context");
  return metaSchema.safeParse(first?.payload).data ?? {};
}
