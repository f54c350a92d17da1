// The projects in which /patterns was run. Their checkouts are listed one to a line, so that the hook can tell without
// starting Node that a project is not among them.
import { join } from "node:path";
import { checkoutsOf, type Project } from "../../clients/project.ts";
import { ifWritable, statOf, textOf } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import { replaceFile } from "../../util/replace-file.ts";
import { newsFolder, setWaitingNews } from "./stored.ts";

/** For `patterns` to call. The news that waits is about to be out of date. */
export function notePatternsRun(project: Project, host: Host): void {
  follow(project, host);
  ifWritable(() => setWaitingNews(project, host, []));
}

export function follow(project: Project, host: Host): void {
  const listed = followedFolders(host);
  const added = checkoutsOf(project).filter((folder) => !listed.includes(folder) && statOf(folder));
  if (added.length === 0) return;
  const text = [...listed, ...added].map((folder) => `${folder}\n`).join("");
  ifWritable(() => replaceFile(listFile(host), text, { private: true }));
}

export function isFollowed(project: Project, host: Host): boolean {
  const listed = new Set(followedFolders(host));
  return checkoutsOf(project).some((folder) => listed.has(folder));
}

function followedFolders(host: Host): string[] {
  return (textOf(listFile(host)) ?? "").split("\n").filter(Boolean);
}

function listFile(host: Host): string {
  return join(newsFolder(host), "followed");
}
