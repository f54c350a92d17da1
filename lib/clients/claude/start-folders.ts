// Where the sessions under each slug were started. Finding out means listing a folder and opening a file for every
// project on the machine, so the answers are kept.
import { join, sep } from "node:path";
import { keptByFolder } from "../../util/checked-file.ts";
import type { Host } from "../../util/host.ts";
import { cacheFolder } from "../../util/private-files.ts";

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
