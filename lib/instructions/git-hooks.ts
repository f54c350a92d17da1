// The project's git hooks: the scripts that git runs, and those that a hook manager is configured with.

import { join, resolve } from "node:path";
import { namesIn, readFileText, statOf } from "../util/files.ts";
import { expandHome } from "../util/host.ts";

export interface GitHook {
  /** The git event, or the manager whose configuration this is. */
  name: string;
  runs: string[];
  file: string;
  /** Git's hooks folder leads to it. A fresh clone has the files, but runs none of them. */
  installed: boolean;
}

const EVENT =
  /^(?:pre-(?:commit|push|merge-commit|rebase)|(?:prepare-)?commit-msg|post-(?:commit|merge|checkout|rewrite))$/;
/** Where projects commit their hooks, for `core.hooksPath` to point at. */
const SHARED_FOLDERS = [".husky", ".githooks"];
const SCRIPT_LINE = /^[ \t]{0,40}(?![#\s]|\. |set [-+]|(?:fi|done|else|then|esac)$)(.+)/gm;

/** `mark` is in the script that the manager installs, and `runs` gives each thing that it runs as its first group. */
const MANAGERS = [
  {
    name: "pre-commit",
    files: /^\.pre-commit-config\.ya?ml$/,
    mark: /pre-commit\.com|\bprek\b/,
    runs: /\bid: *(\S+)/g,
  },
  { name: "lefthook", files: /^\.?lefthook\.ya?ml$/, mark: /lefthook/i, runs: /\brun: *([^\s|>].*)/g },
  { name: "overcommit", files: /^\.overcommit\.yml$/, mark: /overcommit/i, runs: /^ {2}([A-Z]\w*):/gm },
  { name: "grumphp", files: /^grumphp\.ya?ml(?:\.dist)?$/, mark: /grumphp/i, runs: /^ {8}(\w+):/gm },
  { name: "captainhook", files: /^captainhook\.json$/, mark: /captainhook/i, runs: /"action": *"([^"\n]*)/g },
];

/** `root` is the main checkout, whose hooks its worktrees share. */
export function gitHooksOf({ root, checkout }: { root: string; checkout: string }, home: string): GitHook[] {
  const active = activeFolder(root, checkout, home);
  const running = scriptsIn(active).filter(({ file }) => isExecutable(file));
  const isMarked = (mark: RegExp): boolean => running.some(({ file }) => mark.test(contentOf(file)));
  const managed = namesIn(checkout).flatMap((entry) =>
    MANAGERS.filter(({ files }) => files.test(entry)).map(({ name, mark, runs }) => {
      const file = join(checkout, entry);
      return { name, runs: foundIn(file, runs), file, installed: isMarked(mark) };
    }),
  );
  // Husky points git at a folder of stubs inside its own.
  const stubbed = join(checkout, ".husky", "_") === active ? join(checkout, ".husky") : undefined;
  const scripts = [...new Set([stubbed ?? active, ...SHARED_FOLDERS.map((name) => join(checkout, name))])].flatMap(
    (folder) =>
      scriptsIn(folder).map((script) => ({
        ...script,
        installed: folder === stubbed || (folder === active && isExecutable(script.file)),
      })),
  );
  const isManagers = ({ file }: GitHook): boolean =>
    MANAGERS.some(({ name, mark }) => managed.some((hook) => hook.name === name) && mark.test(contentOf(file)));
  return [...scripts.filter((script) => !isManagers(script)), ...managed];
}

function activeFolder(root: string, checkout: string, home: string): string {
  const configs = [join(root, ".git", "config"), join(home, ".gitconfig"), join(home, ".config", "git", "config")];
  const [path] = configs.flatMap((file) => foundIn(file, /^[ \t]{0,40}hookspath *= *"?([^"\r\n]+)/gim));
  return path ? resolve(checkout, expandHome(path, home)) : join(root, ".git", "hooks");
}

function scriptsIn(folder: string): Omit<GitHook, "installed">[] {
  return namesIn(folder)
    .filter((name) => EVENT.test(name))
    .map((name) => ({ name, runs: foundIn(join(folder, name), SCRIPT_LINE), file: join(folder, name) }));
}

function isExecutable(file: string): boolean {
  return process.platform === "win32" || ((statOf(file)?.mode ?? 0) & 0o100) !== 0;
}

function contentOf(file: string): string {
  return readFileText(file)?.text ?? "";
}

function foundIn(file: string, pattern: RegExp): string[] {
  return [...contentOf(file).matchAll(pattern)].map(([, found = ""]) => found.trim());
}
