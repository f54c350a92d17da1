// A repository's remotes, by which a checkout can be recognised after it has gone.
import { join } from "node:path";
import { textOf } from "../util/files.ts";
import { memoize } from "../util/memoize.ts";
import type { Project } from "./project.ts";

const REMOTE_URL = /^\s*\[remote "[^\n]*\][^[]*?^\s*url\s*=\s*(.+)$/gm;

export const remotesOf = memoize(({ repository }: Project): Set<string> => {
  const config = repository ? (textOf(join(repository, "config")) ?? "") : "";
  return new Set([...config.matchAll(REMOTE_URL)].map(([, url = ""]) => remoteName(url)));
});

/** The same over SSH and HTTPS, and without any user name or token. */
export function remoteName(url: string): string {
  return url
    .trim()
    .replace(/^(?:[\w+]+:\/\/)?(?:[^/]*@)?/, "")
    .replace(/(?:\.git)?\/?$/, "")
    .replace(":", "/")
    .toLowerCase();
}
