import { basename, dirname, isAbsolute, join, resolve, sep } from "node:path";
import { namesIn, realPath, statOf, textOf } from "../store/files.ts";

/** A git repository with its subfolders and worktrees, else a folder. */
export interface Project {
  /** The main checkout, which identifies the project. */
  root: string;
  /** The checkout that the folder asked about lies in: `root`, or one of its worktrees. */
  checkout: string;
  isRepository: boolean;
}

export function projectOf(folder: string): Project {
  // A path recorded on another kind of system is no path here.
  if (!isAbsolute(folder)) return { root: folder, checkout: folder, isRepository: false };
  const start = realPath(folder);
  for (let checkout = start; ; checkout = dirname(checkout)) {
    const marker = statOf(join(checkout, ".git"));
    if (marker) return { root: marker.isFile() ? mainCheckoutOf(checkout) : checkout, checkout, isRepository: true };
    if (checkout === dirname(checkout)) return { root: start, checkout: start, isRepository: false };
  }
}

// A worktree's `.git` is a file that points into the main repository. A submodule's has no `commondir` behind it.
function mainCheckoutOf(checkout: string): string {
  const pointer = /^gitdir: (.+)$/m.exec(textOf(join(checkout, ".git")) ?? "")?.[1]?.trim();
  const common = pointer && textOf(resolve(checkout, pointer, "commondir"))?.trim();
  if (!pointer || !common) return checkout;
  const repository = realPath(resolve(checkout, pointer, common));
  return basename(repository) === ".git" ? dirname(repository) : repository;
}

/** The main checkout and every worktree that git still has a record of. */
export function checkoutsOf({ root, checkout }: Project): string[] {
  const records = join(root, ".git", "worktrees");
  const worktrees = namesIn(records).flatMap((name) => {
    const marker = textOf(join(records, name, "gitdir"))?.trim();
    return marker ? [dirname(resolve(records, name, marker))] : [];
  });
  return [...new Set([root, checkout, ...worktrees])];
}

/** A test of whether a recorded folder belongs to the project. It remembers its answers. */
export function membershipOf(project: Project): (folder: string) => boolean {
  const checkouts = checkoutsOf(project);
  const answers = new Map<string, boolean>();
  const belongs = (folder: string): boolean => {
    const { root, isRepository } = projectOf(folder);
    if (root === project.root) return true;
    if (isRepository || statOf(folder)) return false;
    return checkouts.some((checkout) => folder === checkout || folder.startsWith(checkout + sep));
  };
  return (folder) => {
    if (!answers.has(folder)) answers.set(folder, belongs(folder));
    return answers.get(folder) === true;
  };
}
