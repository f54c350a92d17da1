import { sep } from "node:path";

/** For fewer files than this, going to their folder and back saves nothing. */
const MANY_FILES = 16;

/**
 * Looks at each of a folder's files, under a path that holds only during the look. The system walks every folder of a
 * path each time, and Node cannot name a file from an open folder, so for many files the process goes there meanwhile.
 */
export function lookAtEach(folder: string, names: string[], look: (path: string, name: string) => void): void {
  const origin = names.length >= MANY_FILES ? enter(folder) : undefined;
  try {
    for (const name of names) look(origin === undefined ? folder + sep + name : name, name);
  } finally {
    if (origin !== undefined) process.chdir(origin);
  }
}

/** Gives the folder that was left. Undefined, and nothing changes, in a worker thread or where there is no way back. */
function enter(folder: string): string | undefined {
  try {
    const origin = process.cwd();
    process.chdir(origin);
    process.chdir(folder);
    return origin;
  } catch {
    return undefined;
  }
}
