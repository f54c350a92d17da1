// Whether a path that an instruction names is missing from the project.
import { spawnSync } from "node:child_process";
import { basename, dirname, join, posix, relative, sep } from "node:path";
import { filesNamed } from "../../../../instructions/files.ts";
import { matchesPath } from "../../../../match/wildcard.ts";
import { foldersDownTo, isWithin, namesIn, readFileText, statOf, whyUnread } from "../../../../util/files.ts";
import type { Mention } from "./mentions.ts";

/** A path under one of these is the project's own, even when the whole folder is gone. */
const SOURCE_FOLDER = /^(?:src|lib|apps?|packages|scripts|tools|docs|tests?|spec|cmd|internal|pkg|crates|config)$/;
/** Two bare words under another may be no path: `tools/list` is a method, and `lib/pq` a library. */
const ONLY_A_FOLDER = /^(?:src|apps|packages|crates|cmd|scripts)$/;
/** Walks leave out hidden folders, but instructions speak of what lies in these. */
const HIDDEN_FOLDERS = [".claude", ".agents", ".github"];
const MADE_AT_RUN_TIME = /\.(?:db|sqlite3?|log|pid|sock|lock|env)$/;
const MADE_BY_TOOLS =
  /(?:^|\/)(?:node_modules|vendor|dist|build|out|target|coverage|tmp|temp|logs?|\.?venv|\.git)(?:\/|$)/;
/** Each search walks the project's folders. */
const MAX_SEARCHES = 60;
const GIT_TIME_LIMIT_MS = 3000;

export interface PathMention extends Mention {
  /** The instruction file that it stands in. */
  file: string;
}

export function missingPaths<Found extends PathMention>(mentions: Found[], checkout: string): Found[] {
  const absent = mentions.filter((mention) => !isAtHand(mention, checkout) && !isUntracked(mention, checkout));
  const doubtful = new Set(absent.filter((mention) => !isSurelyOurs(mention, checkout)));
  const doubtfulPaths = [...new Set([...doubtful].map(pathOf))];
  const withParent = doubtfulPaths.filter((path) => /^[^./][^/]*\/[^/]+\//.test(path)).slice(0, MAX_SEARCHES);
  const confirmed = new Set([
    ...deletedInGit(doubtfulPaths, checkout),
    ...withParent.filter((path) => liesDeeper(posix.dirname(path), checkout)),
  ]);
  const suspects = absent.filter((mention) => !doubtful.has(mention) || confirmed.has(pathOf(mention)));
  const paths = [...new Set(suspects.map(pathOf))].slice(0, MAX_SEARCHES);
  const missing = new Set(paths.filter((path) => liesDeeper(path, checkout) === false));
  return suspects.filter((mention) => missing.has(pathOf(mention)));
}

function pathOf({ name }: Mention): string {
  return posix.normalize(name).replace(/\/$/, "");
}

function basesOf({ file }: PathMention, checkout: string): string[] {
  return [checkout, dirname(file), ...HIDDEN_FOLDERS.map((folder) => join(checkout, folder))];
}

function isAtHand(mention: PathMention, checkout: string): boolean {
  return basesOf(mention, checkout).some((base) => isThere(join(base, pathOf(mention))));
}

/** An import leaves out the file's ending, or gives that of its compiled form. */
function isThere(path: string): boolean {
  const stem = basename(path).replace(/\.[cm]?js$/, "");
  return (
    statOf(path) !== undefined ||
    whyUnread(path) !== undefined ||
    namesIn(dirname(path)).some((name) => name.startsWith(`${stem}.`))
  );
}

/** What is built, ignored or in a submodule is missing from every fresh clone. */
function isUntracked(mention: PathMention, checkout: string): boolean {
  const path = pathOf(mention);
  if (MADE_BY_TOOLS.test(path) || MADE_AT_RUN_TIME.test(path)) return true;
  const places = [checkout, dirname(mention.file)].map((base) => join(base, path));
  return places.some((place) =>
    foldersDownTo(dirname(place)).some((folder) => {
      if (!isWithin(checkout, folder)) return false;
      const below = relative(folder, place).replaceAll(sep, "/");
      return untrackedIn(folder).some((glob) => matchesPath(glob, `${below}/_`));
    }),
  );
}

function untrackedIn(folder: string): string[] {
  // A list that was not read may ignore anything.
  const linesOf = (file: string): string[] =>
    readFileText(join(folder, file))?.text.split("\n") ?? (whyUnread(join(folder, file)) ? ["*"] : []);
  const submodules = linesOf(".gitmodules").flatMap((line) => /^\s*path = (.*)/.exec(line)?.[1] ?? []);
  const lines = [...linesOf(".gitignore"), ...linesOf(".git/info/exclude"), ...submodules];
  return lines.map((line) => line.trim()).filter((line) => /^[^#!]/.test(line));
}

/** `origin/main`, `text/html` and a tool's own `.cache/state.json` only look like the project's paths. */
function isSurelyOurs(mention: PathMention, checkout: string): boolean {
  const [top = "", ...below] = pathOf(mention).split("/");
  if (mention.kind === "file") return true;
  if (below.length === 0 || (top.startsWith(".") && top !== ".github")) return false;
  const isFolder = basesOf(mention, checkout)
    .slice(0, 2)
    .some((base) => statOf(join(base, top))?.isDirectory());
  const looksLikeAPath = /\.[a-z]\w{0,4}$|\/$/.test(mention.name) || mention.name.startsWith("./");
  if (looksLikeAPath) return isFolder || SOURCE_FOLDER.test(top);
  const isSymbol = /\.[A-Z]/.test(mention.name);
  return isFolder && !isSymbol && (below.length > 1 || ONLY_A_FOLDER.test(top));
}

/** Those of the paths that were once committed. Without git, or in time, none. */
function deletedInGit(paths: string[], checkout: string): string[] {
  if (paths.length === 0 || !statOf(join(checkout, ".git"))) return [];
  const log = ["log", "--diff-filter=D", "--no-renames", "--no-show-signature", "--name-only", "--format=", "-z"];
  const { stdout } = spawnSync("git", ["--git-dir=.git", "--literal-pathspecs", ...log, "--", ...paths], {
    cwd: checkout,
    encoding: "utf8",
    timeout: GIT_TIME_LIMIT_MS,
  });
  const files = (stdout ?? "").split("\0").map((file) => file.trim());
  return paths.filter((path) => files.some((file) => file === path || file.startsWith(`${path}/`)));
}

/** A section about one package names paths from that package's folder. Undefined if a folder went unread. */
function liesDeeper(path: string, checkout: string): boolean | undefined {
  const [top = ""] = path.split("/");
  const roots = [checkout, ...HIDDEN_FOLDERS.map((folder) => join(checkout, folder))];
  const tops = roots.map((root) => filesNamed(root, [top]));
  const endsSo = (file: string): boolean => file.endsWith(sep + join(path));
  const found =
    tops.some(({ files }) => files.some((folder) => isThere(join(dirname(folder), path)))) ||
    roots.some((root) => filesNamed(root, [basename(path)]).files.some(endsSo));
  return found || (tops.every(({ unread }) => unread.length === 0) ? false : undefined);
}
