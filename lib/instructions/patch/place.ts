// Which files afteraction may write. A path is judged by where it really leads, and that place is what gets written.

import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { isProjectInstructions, isUserInstructions } from "../../clients/instruction-paths.ts";
import { codingAgents } from "../../clients/registry.ts";
import { destinationOf, isWithin, realPath } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import { pathBelow } from "../../util/paths.ts";
import { UserError } from "../../util/user-error.ts";
import { CONSTITUTION_FILES } from "../constitution.ts";
import { instructionsOf } from "../loaded.ts";

export interface Place {
  /** As shown and stored: relative to the checkout, or starting with `~/`. */
  name: string;
  /** With every link followed. */
  real: string;
  /** The name of `real`, where a link makes that another. */
  target?: string;
  /** One of the user's own files, which no repository can vouch for. */
  personal: boolean;
}

/** What a link may lead to: Markdown, or another agent's rules. */
const PROSE = /\.(?:md|mdc|markdown)$|^\.(?:cursor|windsurf|cline)?rules$/i;
const OFF_LIMITS = /(?:^|\/)(?:\.git|node_modules|\.claude\/afteraction)(?:\/|$)/i;

/** An alias such as `~/.claude` stands for a client's folder, wherever that is. */
function userFolders(host: Host): [string, string][] {
  const homes = codingAgents().map(({ home }): [string, string] => [`${home.alias}/`, home.path(host)]);
  return [...homes, ["~/", host.home]];
}

/** The absolute path that a name in a proposal or a lesson stands for. It says nothing of whether it may be written. */
export function placeOf(name: string, checkout: string, host: Host): string {
  const [prefix = "", folder = checkout] = userFolders(host).find(([start]) => name.startsWith(start)) ?? [];
  return resolve(folder, name.slice(prefix.length));
}

/** The inverse of `placeOf`. */
export function nameOf(path: string, checkout: string, host: Host): string {
  const homes = userFolders(host).flatMap(([prefix, folder]) => [
    { prefix, folder },
    { prefix, folder: realPath(folder) },
  ]);
  // The innermost folder wins: a project lies in the home folder, and the home folder can be a project.
  const [owner] = [...homes, { prefix: "", folder: checkout }]
    .filter(({ folder }) => isWithin(folder, path))
    .reverse()
    .sort((a, b) => b.folder.length - a.folder.length);
  return owner ? owner.prefix + nameBelow(owner.folder, path) : path;
}

/** The instruction file that a name stands for, or an error that says why it may not be written. */
export function instructionPlace(given: string, checkout: string, host: Host): Place {
  const path = placeOf(given, checkout, host);
  const real = destinationOf(path);
  const name = nameOf(path, checkout, host);
  const target = [nameOf(real, checkout, host)].find((other) => other !== name);
  const inProject = isWithin(checkout, path) && !name.startsWith("~/");
  const isImported = (scopes: RegExp): boolean =>
    instructionsOf({ ...host, cwd: checkout }).files.some(
      ({ file, importedBy, scope }) => importedBy && scopes.test(scope) && realPath(file) === real,
    );
  if (PROSE.test(basename(real)) && !inProject) {
    const isMemory = codingAgents().some(
      ({ instructions }) => dirname(path) === instructions.memoryFolder({ ...host, cwd: checkout }, "write"),
    );
    if (isUserInstructions(name) || isMemory || isImported(/^user$/)) {
      return { name, real, target, personal: true };
    }
  }
  const inside = nameBelow(checkout, real);
  if (inside === undefined) {
    const leads = real === path ? "it lies" : `it leads to ${real},`;
    throw new UserError(
      `${leads} outside the project (${checkout}) and is none of your own instruction files. Paths start at the project's root.`,
    );
  }
  const isNamed = isProjectFile(inside) || (inProject && isProjectFile(name));
  if (PROSE.test(basename(real)) && !OFF_LIMITS.test(inside) && (isNamed || isImported(/./))) {
    return inProject ? { name, real, target, personal: false } : { name: inside, real, personal: false };
  }
  throw new UserError(
    `${inside === name ? "it is" : `it leads to ${inside}, which is`} no instruction file. afteraction writes ` +
      "CLAUDE.md, AGENTS.md, the Markdown they import, rules, skills, commands, memory and the constitution; " +
      "change other files with an ordinary edit.",
  );
}

/** Checks that a file of afteraction's own store is where its path says, and returns where that really is. */
export function storePlace(path: string, checkout: string): string {
  const real = destinationOf(path);
  const inside = nameBelow(checkout, real);
  const isLink = real !== join(destinationOf(dirname(path)), basename(path));
  if (inside !== undefined && !isLink && !/(?:^|\/)\.git\//i.test(inside)) return real;
  throw new UserError(
    `${relative(checkout, path)} leads to ${real}, and afteraction keeps its records only inside the project. ` +
      "Replace the link with a real file or folder.",
  );
}

function nameBelow(folder: string, path: string): string | undefined {
  return pathBelow(folder, path)?.replaceAll(sep, "/");
}

function isProjectFile(name: string): boolean {
  return CONSTITUTION_FILES.includes(name) || isProjectInstructions(name);
}
