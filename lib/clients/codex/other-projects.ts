// Codex files the threads of all projects together, and only a file's first line says whose it is. So that is kept.
import { join, sep } from "node:path";
import { keptByFolder, stampOf } from "../../util/checked-file.ts";
import { flatMap, groupBy } from "../../util/collections.ts";
import type { Host } from "../../util/host.ts";
import { cacheFolder } from "../../util/private-files.ts";
import { unlessUnreadable } from "../files.ts";
import { membershipOf, type Project } from "../project.ts";
import { metaOf, type NamesByFolder } from "./rollouts.ts";

/** A folder that threads were started in, with their files' positions among the names, which take far less room. */
type Start = [folder: string, positions: number[]];

/** Leaves out what is known to belong elsewhere. A file that names no folder yet stays. */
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

function startsOf(folder: string, names: string[]): Start[] {
  const starts = names.map((name) => unlessUnreadable(() => metaOf(folder + sep + name).cwd) ?? "");
  return [...groupBy(starts.keys(), (position) => starts[position] ?? "")].filter(([start]) => start !== "");
}
