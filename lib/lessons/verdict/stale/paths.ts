// Whether a path that an instruction names is missing from the project.
import { spawnSync } from "node:child_process";
import { basename, dirname, join, posix, sep } from "node:path";
import { matchesPath } from "../../../guards/wildcard.ts";
import { readFileText } from "../../../instructions/file.ts";
import { filesNamed } from "../../../instructions/folders.ts";
import { namesIn, statOf } from "../../../store/files.ts";
import type { Mention } from "./mentions.ts";

/** A path under one of these is the project's own, even when the whole folder is gone. */
const SOURCE_FOLDER = /^(?:src|lib|apps?|packages|scripts|tools|docs|tests?|spec|cmd|internal|pkg|crates|config)$/;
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
  return [checkout, dirname(file), join(checkout, ".claude"), join(checkout, ".github")];
}

function isAtHand(mention: PathMention, checkout: string): boolean {
  return basesOf(mention, checkout).some((base) => isThere(join(base, pathOf(mention))));
}

/** An import leaves out the file's ending, or gives that of its compiled form. */
function isThere(path: string): boolean {
  const stem = basename(path).replace(/\.[cm]?js$/, "");
  return statOf(path) !== undefined || namesIn(dirname(path)).some((name) => name.startsWith(`${stem}.`));
}

/** What is built or ignored is missing from every fresh clone. */
function isUntracked(mention: PathMention, checkout: string): boolean {
  const path = pathOf(mention);
  const folders = [checkout, dirname(mention.file), join(checkout, path.split("/")[0] ?? "")];
  const ignored = folders.flatMap((folder) => readFileText(join(folder, ".gitignore"))?.text.split("\n") ?? []);
  const globs = ignored.map((line) => line.trim()).filter((line) => /^[^#!]/.test(line));
  return MADE_BY_TOOLS.test(path) || globs.some((glob) => matchesPath(glob, path) || matchesPath(glob, `${path}/_`));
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
  return looksLikeAPath ? isFolder || SOURCE_FOLDER.test(top) : isFolder && !/\.[A-Z]/.test(mention.name); // `pkg/cart.Total` is a symbol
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

/** A section about one package names paths from that package's folder. Undefined with too many folders to tell. */
function liesDeeper(path: string, checkout: string): boolean | undefined {
  const [top = ""] = path.split("/");
  const tops = filesNamed(checkout, [top]);
  const endsSo = (file: string): boolean => file.endsWith(sep + join(path));
  const found =
    tops.files.some((folder) => isThere(join(dirname(folder), path))) ||
    filesNamed(checkout, [basename(path)]).files.some(endsSo);
  return found || (tops.complete ? false : undefined);
}
