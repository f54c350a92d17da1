// Which folders make up one project, in any layout that git allows.
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { isWithin, namesIn, realPath, statOf, textOf } from "../util/files.ts";
import { pathSpeller } from "./windows-paths.ts";

/** A git repository with its subfolders and worktrees, else a folder. */
export interface Project {
  /** The main checkout, or the git directory where a worktree cannot tell which that is. */
  root: string;
  /** The checkout that the folder asked about lies in: `root`, or one of its worktrees. */
  checkout: string;
  isRepository: boolean;
  /** The git directory that all its checkouts share. Absent where `.git` points to nothing. */
  repository?: string;
  /** Set by `withFormerFolders`. */
  former?: FormerFolder[];
}

/** A folder that was one of the project's checkouts, until something else took its place. */
export interface FormerFolder {
  folder: string;
  until: number;
}

/** The file system gives a folder one spelling only while it is there. */
const spelt = pathSpeller();

export function projectOf(folder: string): Project {
  // A path recorded on another kind of system is no path here.
  if (!isAbsolute(folder)) return { root: spelt(folder), checkout: spelt(folder), isRepository: false };
  const start = realPath(spelt(folder));
  for (let checkout = start; ; checkout = dirname(checkout)) {
    const marker = statOf(join(checkout, ".git"));
    if (marker?.isFile()) return linkedProject(checkout);
    if (marker) return { root: checkout, checkout, isRepository: true, repository: realPath(join(checkout, ".git")) };
    if (checkout === dirname(checkout)) break;
  }
  const isBare = statOf(join(start, "HEAD")) && statOf(join(start, "objects"));
  return { root: start, checkout: start, isRepository: false, repository: isBare ? start : undefined };
}

/** What is the same from every folder of a project, and differs between projects. */
export function homeOf({ repository, root }: Project): string {
  return repository ?? root;
}

/** The main checkout, every worktree that git has a record of, and the former folders. */
export function checkoutsOf({ root, checkout, repository, former = [] }: Project): string[] {
  const records = repository
    ? namesIn(join(repository, "worktrees")).map((name) => join(repository, "worktrees", name))
    : [];
  const worktrees = records.flatMap((record) => {
    const marker = textOf(join(record, "gitdir"))?.trim();
    return marker ? [dirname(resolve(record, marker))] : [];
  });
  return [...new Set([root, checkout, ...worktrees, ...former.map(({ folder }) => folder)])];
}

/** A test of whether a recorded folder belongs to the project, or ever did. It remembers its answers. */
export function membershipOf(project: Project): (folder: string) => boolean {
  const until = belongsUntil(project);
  return (folder) => until(folder) > 0;
}

/** A test of whether a session that names these folders and was last active at this time is the project's. */
export function holdsSession(project: Project): (folders: string[], at: number) => boolean {
  const until = belongsUntil(project);
  return (folders, at) => folders.some((folder) => until(folder) > Math.max(0, at));
}

// `.git` is a file that points to a git directory. A worktree's has a `commondir`; a submodule's or a separate one has not.
function linkedProject(checkout: string): Project {
  const pointer = /^gitdir: (.+)$/m.exec(textOf(join(checkout, ".git")) ?? "")?.[1]?.trim();
  const own = pointer && resolve(checkout, pointer);
  if (!own || !statOf(own)) return { root: checkout, checkout, isRepository: true };
  const common = textOf(join(own, "commondir"))?.trim();
  const repository = realPath(resolve(own, common ?? "."));
  const main = basename(repository) === ".git" ? dirname(repository) : repository;
  return { root: common ? main : checkout, checkout, isRepository: true, repository };
}

/** Zero for a folder that never belonged to the project, and infinite for one that does. */
function belongsUntil(project: Project): (folder: string) => number {
  const checkouts = checkoutsOf({ ...project, former: [] }).map(spelt);
  const answers = new Map<string, number>();
  const belongsNow = (folder: string): boolean => {
    const other = projectOf(folder);
    if (homeOf(other) === homeOf(project)) return true;
    // A worktree points to nothing once the main checkout has moved.
    if (other.isRepository && !other.repository) return checkouts.includes(spelt(other.checkout));
    if (statOf(folder)) return false;
    // It is gone, and a repository further up than one of the checkouts does not own it.
    const isNearer = (checkout: string): boolean => !other.isRepository || !isWithin(checkout, spelt(other.checkout));
    return checkouts.some((checkout) => isWithin(checkout, folder) && isNearer(checkout));
  };
  const answer = (folder: string): number => {
    if (belongsNow(folder)) return Infinity;
    const former = project.former?.filter((one) => isWithin(spelt(one.folder), folder)) ?? [];
    return Math.max(0, ...former.map(({ until }) => until));
  };
  return (folder) => {
    if (!answers.has(folder)) answers.set(folder, answer(spelt(folder)));
    return answers.get(folder) ?? 0;
  };
}
