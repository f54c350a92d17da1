// Files that were surely meant as instructions, and that a client passes over because of their name.
import { basename, dirname, join } from "node:path";
import { namesIn, statOf } from "../util/files.ts";
import type { Host } from "../util/host.ts";
import { foldersToStart, instructionFile, never } from "./instruction-files.ts";
import type { FileSearch, InstructionFile } from "./instruction-rules.ts";

/** Elsewhere, `agents.md` is as likely a page of the documentation. */
const PACKAGE_FILES = ["package.json", "Cargo.toml", "go.mod", "pyproject.toml"];

/**
 * `names` are what the client looks for in a project's folder, and `user` is the same for its own. Where the file
 * system ignores case, `claude.md` is among these and loads as well: the caller leaves out what it has found already.
 */
export function nearMisses(
  names: string[],
  user: { path: string; names: string[] },
  host: Host,
  { nested }: FileSearch,
): InstructionFile[] {
  const packages = nested.filter((folder) => PACKAGE_FILES.some((name) => statOf(join(folder, name))));
  return [
    ...user.names.flatMap((name) => misnamed(join(user.path, name), "user")),
    ...foldersToStart(host).flatMap((folder) => names.flatMap((name) => misnamed(join(folder, name), "project"))),
    ...packages.flatMap((folder) => names.flatMap((name) => misnamed(join(folder, name), "nested"))),
  ];
}

function misnamed(file: string, scope: InstructionFile["scope"]): InstructionFile[] {
  const wanted = basename(file);
  const fix = statOf(file) ? `Move its rules into ${wanted}.` : `Rename it to ${wanted}.`;
  return namesIn(dirname(file))
    .filter((name) => name !== wanted && /\.(?:md|markdown|txt)$/i.test(name) && stemOf(name) === stemOf(wanted))
    .flatMap((name) => instructionFile(join(dirname(file), name), { scope, loads: "never" }))
    .map((found) => never(found, `not named exactly ${wanted}`, fix));
}

/** The same for `CLAUDE.md`, `.claude.md` and `Claude.md.txt`, and for `AGENTS.md` and `AGENT.md`. */
function stemOf(name: string): string {
  return name.toLowerCase().replace(/s?(?:\.(?:md|markdown|txt))+$|[^a-z0-9]/g, "");
}
