// Where afteraction keeps its private files: the cache for what can be made again, the state for what cannot.
// A client's sandbox lets a command write only the working folder and a temporary one, so each has a stand-in there.
import { existsSync, lstatSync, mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";
import { foldersDownTo, ifWritable, isWithin, isWritable, jsonOf, namesIn, realPath, statOf } from "./files.ts";
import type { Host } from "./host.ts";
import { replaceFile } from "./replace-file.ts";
import { UserError } from "./user-error.ts";

const STAND_IN = ".afteraction";
const OPEN_TO_OTHERS = 0o077;

const SOURCES = ".sources";
/** A proposal that nobody answered in this time was not wanted. */
const PROPOSAL_LIFE_MS = 24 * 3600_000;

function userFolder(setting: string | undefined, usual: string): string {
  // A relative path would put the folder in the user's repository.
  return join(setting && isAbsolute(setting) ? setting : usual, "afteraction");
}

export function userCacheFolder({ env, home }: Host): string {
  return userFolder(env.XDG_CACHE_HOME, join(home, ".cache"));
}

export function userStateFolder({ env, home }: Host): string {
  return userFolder(env.XDG_STATE_HOME, join(home, ".local", "state"));
}

/** The user's cache folder, or a temporary one where that cannot be written. bin/launcher/cache.js chooses alike. */
export function cacheFolder(host: Host): string {
  const usual = userCacheFolder(host);
  if (isWritable(usual)) return usual;
  const temporary = join(host.env.TMPDIR || tmpdir(), `afteraction-${process.getuid?.() ?? "cache"}`);
  try {
    mkdirSync(temporary, { recursive: true, mode: 0o700 });
  } catch {
    return usual;
  }
  return isOursAlone(temporary) ? temporary : usual;
}

/** Every folder that may hold state for a command run here, the user's own first. Readers look in all of them. */
export function stateFolders(host: Host): string[] {
  return [userStateFolder(host), ...foldersDownTo(realPath(host.cwd)).map(standInFor).filter(isStandIn)];
}

/** The user's state folder or, where that cannot be written, a stand-in in the checkout that git ignores. */
export function writableStateFolder(host: Host, checkout: string): string {
  const usual = userStateFolder(host);
  if (isWritable(usual)) return usual;
  const folder = foldersDownTo(realPath(host.cwd)).find((one) => isWithin(checkout, one) && isWritable(one));
  if (!folder) {
    throw new UserError(`Neither ${usual} nor ${checkout} can be written. Set XDG_STATE_HOME to a folder that can.`);
  }
  const standIn = standInFor(folder);
  const parent = dirname(standIn);
  if (lstatSync(parent, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new UserError(`${parent} is in the way of afteraction's working folder. Remove it and try again.`);
  }
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  const ignoreFile = join(parent, ".gitignore");
  if (!lstatSync(ignoreFile, { throwIfNoEntry: false })) writeFileSync(ignoreFile, "*\n", { flag: "wx" });
  mkdirSync(standIn, { recursive: true, mode: 0o700 });
  if (!isStandIn(standIn)) throw new UserError(`${standIn} is not yours alone. Remove it and try again.`);
  return standIn;
}

/** Removes the stand-ins that hold no file any more. */
export function removeEmptyStandIns(host: Host): void {
  const holdsFiles = (path: string): boolean =>
    !statOf(path)?.isDirectory() || namesIn(path).some((name) => holdsFiles(join(path, name)));
  for (const standIn of stateFolders(host).slice(1)) {
    if (holdsFiles(standIn) || !isWritable(standIn)) continue;
    rmSync(standIn, { recursive: true, force: true });
    const parent = dirname(standIn);
    if (namesIn(parent).join() === ".gitignore") rmSync(parent, { recursive: true, force: true });
  }
}

/** Named after the folder's inode, which a repository cannot know: state that comes with a clone is never read. */
function standInFor(folder: string): string {
  return join(folder, STAND_IN, `${statOf(folder)?.ino}`);
}

function isStandIn(folder: string): boolean {
  return statOf(folder) !== undefined && realPath(folder) === folder && isOursAlone(folder);
}

function isOursAlone(folder: string): boolean {
  const stats = lstatSync(folder);
  return stats.isDirectory() && (!process.getuid || (stats.uid === process.getuid() && !(stats.mode & OPEN_TO_OTHERS)));
}

/** Writes a private file that quotes transcripts, and beside it their paths, so that it can go when one of them does. */
export function writeQuotingFile(file: string, content: string, transcripts: string[]): void {
  replaceFile(file + SOURCES, JSON.stringify(transcripts), { private: true });
  replaceFile(file, content, { private: true });
}

export function removeQuotingFile(file: string): void {
  for (const path of [file, file + SOURCES]) rmSync(path, { force: true });
}

/** Every run starts with this: it moves an earlier version's files, and deletes those that quote a deleted transcript. */
export function tidyPrivateFiles(host: Host): void {
  // In a sandbox these folders are read-only. The next run outside it, such as a hook's, does the work.
  ifWritable(() => moveStateOutOfCache(host));
  for (const folder of new Set([userCacheFolder(host), cacheFolder(host)])) {
    ifWritable(() => sweep(join(folder, "reports"), /\.html$/, (file) => !existsSync(file + SOURCES)));
  }
  const isExpired = (file: string): boolean => host.now - (statOf(file)?.mtimeMs ?? host.now) > PROPOSAL_LIFE_MS;
  for (const folder of stateFolders(host))
    ifWritable(() => sweep(join(folder, "proposals"), /^[0-9a-f]{12}\.json$/, isExpired));
  ifWritable(() => removeEmptyStandIns(host));
}

function sweep(folder: string, names: RegExp, isObsolete: (file: string) => boolean): void {
  for (const name of namesIn(folder).filter((one) => names.test(one))) {
    const file = join(folder, name);
    const transcripts = [jsonOf(file + SOURCES) ?? []].flat();
    if (isObsolete(file) || !transcripts.every((path) => existsSync(`${path}`))) removeQuotingFile(file);
  }
}

/** Version 0.1.0 kept proposals, undo markers and its one journal in the cache. */
function moveStateOutOfCache(host: Host): void {
  const [cache, state] = [userCacheFolder(host), userStateFolder(host)];
  for (const folder of ["proposals", "landed"]) {
    for (const name of namesIn(join(cache, folder))) move(join(cache, folder, name), join(state, folder));
  }
  if (existsSync(join(cache, "journal.json"))) move(join(cache, "journal.json"), join(state, "journals"));
}

/** The two folders may be on different disks, where a rename fails. */
function move(file: string, folder: string): void {
  const target = join(folder, basename(file));
  const time = statOf(file)?.mtime ?? new Date();
  replaceFile(target, readFileSync(file), { private: true, durable: true });
  utimesSync(target, time, time);
  rmSync(file);
}
