// The earlier versions of a project's instruction files, from one `git log` and one `git cat-file`.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { isProjectInstructions, isSkillOrCommand } from "../clients/instruction-paths.ts";
import type { Project } from "../clients/project.ts";
import { decodeText, textOf } from "../util/files.ts";

export interface Versions {
  /** Those that changed an instruction file, newest first. What was merged in counts as one, at the merge. */
  commits: Commit[];
  /** By blob id. */
  texts: Map<string, string>;
  /** Why the commits do not go back to the start. */
  cut?: "shallow" | "unread";
}

export interface Commit {
  id: string;
  at: number;
  /** Paths are from the top of the checkout. A blob id is absent where the file is. */
  changes: { path: string; before?: string; after?: string }[];
}

const TIME_LIMIT_MS = 10_000;
const MAX_OUTPUT = 200_000_000;
const MAX_VERSIONS = 2000;
/** Each option also overrides a setting of the user's that would change the output. */
const LOG = [
  ...["log", "--first-parent", "-m", "--root", "--raw", "--no-abbrev", "-z", "--find-renames", "--no-relative"],
  ...["--no-follow", "--no-show-signature", "--no-color", "--format=%x01%H %at"],
];
const CHANGE = /:\d+ \d+ (\w+) (\w+) (?:R\d+\0([^\0]*)\0([^\0]*)|\w+\0([^\0]*))\0/g;

/** Of the given paths, their earlier names, and whatever else was ever an instruction file. Undefined if git cannot run. */
export function versionsOf(paths: string[], { checkout, repository }: Project): Versions | undefined {
  const others = paths.filter((path) => !path.endsWith(".md")).map((path) => `:(literal)${path}`);
  // A clone that has no commit yet has no history, which is no failure.
  const log = git([...LOG, "--ignore-missing", "HEAD", "--", "*.md", ...others], checkout);
  if (!log.whole && log.output.length === 0) return undefined;
  const wanted = new Set(paths);
  const all = log.output
    .toString()
    .split("\x01")
    .slice(1, log.whole ? undefined : -1)
    .flatMap((entry) => commitOf(entry, wanted));
  const ids = [...new Set(all.flatMap(blobsOf))].slice(0, MAX_VERSIONS);
  const texts = textsOf(ids, checkout);
  const shallow = new Set(repository ? textOf(join(repository, "shallow"))?.split("\n") : []);
  const firstUnread = all.findIndex((commit) => blobsOf(commit).some((id) => !texts.has(id)));
  const commits = firstUnread < 0 ? all : all.slice(0, firstUnread);
  if (firstUnread >= 0 || !log.whole) return { commits, texts, cut: "unread" };
  const oldest = commits.at(-1);
  if (!oldest || !shallow.has(oldest.id)) return { commits, texts };
  // A shallow clone's first commit seems to create every file.
  oldest.changes = oldest.changes.map((change) => ({ ...change, before: change.after }));
  return { commits, texts, cut: "shallow" };
}

/** A rename is a deletion and a creation. The old name is added to `wanted`. */
function commitOf(entry: string, wanted: Set<string>): Commit[] {
  const [, id = "", seconds] = /^(\w+) (\d+)/.exec(entry) ?? [];
  const isWanted = (path: string): boolean =>
    wanted.has(path) || (isProjectInstructions(path) && !isSkillOrCommand(path));
  const changes = [...entry.matchAll(CHANGE)]
    .flatMap(([, old, fresh, from, to = "", path]): Commit["changes"] => {
      const [before, after] = [old, fresh].map((blob = "") => (/^0+$/.test(blob) ? undefined : blob));
      if (from === undefined) return [{ path: path ?? "", before, after }];
      if (isWanted(to)) wanted.add(from);
      return [
        { path: from, before },
        { path: to, after },
      ];
    })
    .filter(({ path }) => isWanted(path));
  return changes.length ? [{ id, at: Number(seconds) * 1000, changes }] : [];
}

function blobsOf({ changes }: Commit): string[] {
  return changes.flatMap(({ before, after }) => [after ?? [], before ?? []].flat());
}

function textsOf(ids: string[], checkout: string): Map<string, string> {
  const texts = new Map<string, string>();
  const { output } = git(["cat-file", "--batch"], checkout, ids.map((id) => `${id}\n`).join(""));
  for (let offset = 0; offset < output.length; ) {
    const start = output.indexOf("\n", offset) + 1;
    const [id = "", , size] = output.toString("utf8", offset, start).trim().split(" ");
    const end = start + Number(size);
    if (start === 0 || !(end <= output.length)) break;
    texts.set(id, decodeText(output.subarray(start, end)));
    offset = end + 1;
  }
  return texts;
}

function git(args: string[], checkout: string, input = ""): { output: Buffer; whole: boolean } {
  const { stdout, status } = spawnSync("git", ["--git-dir=.git", ...args], {
    cwd: checkout,
    input,
    // A partial clone would fetch what it lacks.
    env: { ...process.env, GIT_ALLOW_PROTOCOL: "none", GIT_NO_LAZY_FETCH: "1" },
    timeout: TIME_LIMIT_MS,
    maxBuffer: MAX_OUTPUT,
  });
  return { output: stdout ?? Buffer.alloc(0), whole: status === 0 };
}
