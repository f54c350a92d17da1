// Instruction lines, ours or not, that name a path or a script which the project does not have.

import { spawnSync } from "node:child_process";
import { basename, dirname, join, posix, relative, sep } from "node:path";
import { filesNamed } from "../../../clients/instruction-files.ts";
import type { InstructionFile, Unread } from "../../../clients/instruction-rules.ts";
import { matchesPath } from "../../../match/wildcard.ts";
import { foldersDownTo, isWithin, jsonOf, namesIn, readFileText, statOf, whyUnread } from "../../../util/files.ts";
import { type Reference, referencesIn } from "./references.ts";

/** A user's own files, and those above the project, speak of many projects. */
const ABOUT_THIS_PROJECT = new Set(["project", "local", "nested", "rule", "memory"]);
/** Each costs a few looks at the disk. The longest real files have a few hundred. */
const MAX_REFERENCES = 3000;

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

/** A Makefile that is generated from one of these is in no fresh clone. */
const MAKEFILE_SOURCES = ["CMakeLists.txt", "Makefile.am", "Makefile.in"];

const TASK_FILES: Record<TaskKind, TaskFile> = {
  // Most package managers also run a dependency's program, or a file, by that word.
  script: {
    names: ["package.json"],
    mayDefine: (file, text, task) =>
      jsonOf(file) === undefined ||
      [`"${task}"`, `/${task}"`, `"@${task}/`].some((name) => text.includes(name)) ||
      (task === "tsc" && text.includes('"typescript"')) ||
      [`node_modules/.bin/${task}`, `${task}.ts`, `${task}.js`].some((path) => statOf(join(dirname(file), path))),
  },
  "make target": {
    names: ["Makefile", "makefile", "GNUmakefile", ...MAKEFILE_SOURCES],
    mayDefine: (file, text, task) =>
      MAKEFILE_SOURCES.includes(basename(file)) ||
      /^-?include\s|^(?!\s|#)[^:=\n]{0,200}[%$][^:=\n]{0,200}:(?!=)/m.test(text) ||
      namesTarget(text, task),
  },
  "just recipe": {
    names: ["justfile", "Justfile", ".justfile"],
    mayDefine: (_, text, task) => /^(?:import|mod)\b/m.test(text) || namesTarget(text, task),
  },
};

export interface StaleLine extends Reference {
  /** The instruction file that it stands in. */
  file: string;
  text: string;
}

type TaskKind = Exclude<Reference["kind"], "path" | "file">;

interface TaskFile {
  names: string[];
  /** True also where the file can define tasks that its text does not spell out. */
  mayDefine(file: string, text: string, task: string): boolean;
}

/** Files that were not checked to their end are added to `unread`. */
export function findStaleLines(
  files: Pick<InstructionFile, "file" | "text" | "scope">[],
  checkout: string,
  unread: Unread[] = [],
): StaleLine[] {
  // In a sparse checkout, most of the project is not on the disk.
  if (statOf(join(checkout, ".git", "info", "sparse-checkout"))) return [];
  const all = files
    .filter(({ file, scope }) => ABOUT_THIS_PROJECT.has(scope) && (scope === "memory" || isWithin(checkout, file)))
    .flatMap(({ file, text }) => {
      const lines = text.split(/\r\n|[\r\n]/);
      return referencesIn(text).map((reference) => ({
        ...reference,
        file,
        text: lines[reference.line - 1]?.trim() ?? "",
      }));
    });
  const references = all.slice(0, MAX_REFERENCES);
  for (const file of new Set(all.slice(MAX_REFERENCES).map((reference) => reference.file))) {
    unread.push({ file, why: `past the first ${MAX_REFERENCES} paths and commands` });
  }
  const ofKind = (...kinds: Reference["kind"][]): StaleLine[] => references.filter(({ kind }) => kinds.includes(kind));
  const stale = new Set(missingPaths(ofKind("path", "file"), checkout));
  for (const kind of ["script", "make target", "just recipe"] as const) {
    const tasks = ofKind(kind);
    if (tasks.length === 0) continue;
    const isMissing = missingTaskTest(kind, checkout);
    for (const task of tasks) if (isMissing(task.name)) stale.add(task);
  }
  return references.filter((reference) => stale.has(reference));
}

function missingPaths(references: StaleLine[], checkout: string): StaleLine[] {
  const absent = references.filter(
    (reference) => !existsNearby(reference, checkout) && !isUntracked(reference, checkout),
  );
  const doubtful = new Set(absent.filter((reference) => !isSurelyProjectPath(reference, checkout)));
  const doubtfulPaths = [...new Set([...doubtful].map(pathOf))];
  const withParent = doubtfulPaths.filter((path) => /^[^./][^/]*\/[^/]+\//.test(path)).slice(0, MAX_SEARCHES);
  const confirmed = new Set([
    ...deletedInGit(doubtfulPaths, checkout),
    ...withParent.filter((path) => existsInSubfolder(posix.dirname(path), checkout)),
  ]);
  const suspects = absent.filter((reference) => !doubtful.has(reference) || confirmed.has(pathOf(reference)));
  const paths = [...new Set(suspects.map(pathOf))].slice(0, MAX_SEARCHES);
  const missing = new Set(paths.filter((path) => existsInSubfolder(path, checkout) === false));
  return suspects.filter((reference) => missing.has(pathOf(reference)));
}

function pathOf({ name }: Reference): string {
  return posix.normalize(name).replace(/\/$/, "");
}

function basesOf({ file }: StaleLine, checkout: string): string[] {
  return [checkout, dirname(file), ...HIDDEN_FOLDERS.map((folder) => join(checkout, folder))];
}

function existsNearby(reference: StaleLine, checkout: string): boolean {
  return basesOf(reference, checkout).some((base) => exists(join(base, pathOf(reference))));
}

/** An import leaves out the file's ending, or gives that of its compiled form. */
function exists(path: string): boolean {
  const stem = basename(path).replace(/\.[cm]?js$/, "");
  return (
    statOf(path) !== undefined ||
    whyUnread(path) !== undefined ||
    namesIn(dirname(path)).some((name) => name.startsWith(`${stem}.`))
  );
}

/** What is built, ignored or in a submodule is missing from every fresh clone. */
function isUntracked(reference: StaleLine, checkout: string): boolean {
  const path = pathOf(reference);
  if (MADE_BY_TOOLS.test(path) || MADE_AT_RUN_TIME.test(path)) return true;
  const places = [checkout, dirname(reference.file)].map((base) => join(base, path));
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
function isSurelyProjectPath(reference: StaleLine, checkout: string): boolean {
  const [top = "", ...below] = pathOf(reference).split("/");
  if (reference.kind === "file") return true;
  if (below.length === 0 || (top.startsWith(".") && top !== ".github")) return false;
  const isFolder = basesOf(reference, checkout)
    .slice(0, 2)
    .some((base) => statOf(join(base, top))?.isDirectory());
  const looksLikeAPath = /\.[a-z]\w{0,4}$|\/$/.test(reference.name) || reference.name.startsWith("./");
  if (looksLikeAPath) return isFolder || SOURCE_FOLDER.test(top);
  const isSymbol = /\.[A-Z]/.test(reference.name);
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
function existsInSubfolder(path: string, checkout: string): boolean | undefined {
  const [top = ""] = path.split("/");
  const roots = [checkout, ...HIDDEN_FOLDERS.map((folder) => join(checkout, folder))];
  const tops = roots.map((root) => filesNamed(root, [top]));
  const endsSo = (file: string): boolean => file.endsWith(sep + join(path));
  const found =
    tops.some(({ files }) => files.some((folder) => exists(join(dirname(folder), path)))) ||
    roots.some((root) => filesNamed(root, [basename(path)]).files.some(endsSo));
  return found || (tops.every(({ unread }) => unread.length === 0) ? false : undefined);
}

/** A test for tasks of one kind. With no such file in the project, or folders that were not looked in, none is missing. */
function missingTaskTest(kind: TaskKind, checkout: string): (task: string) => boolean {
  const { names, mayDefine } = TASK_FILES[kind];
  const { files, unread } = filesNamed(checkout, names);
  const texts = files.map((file) => ({ file, text: readFileText(file)?.text }));
  return (task) =>
    unread.length === 0 &&
    files.length > 0 &&
    !texts.some(({ file, text }) => text === undefined || mayDefine(file, text, task));
}

function namesTarget(text: string, task: string): boolean {
  const heads = text.split("\n").filter((line) => /^[^\s#.]/.test(line) && line.includes(":"));
  return heads.some((line) =>
    line
      .slice(0, line.lastIndexOf(":"))
      .replaceAll("\\:", ":")
      .split(/[\s@]+|:(?=\s|$)/)
      .includes(task),
  );
}
