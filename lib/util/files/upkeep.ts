// What every run does to afteraction's private files before it starts: it moves those of an earlier version to where
// they now belong, and deletes those that quote a transcript which is gone. Must stay light to import.
import { existsSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import type { Host } from "../host.ts";
import { replaceFile } from "./atomic.ts";
import { jsonOf, namesIn, statOf } from "./files.ts";
import { cacheFolder, removeEmptyStandIns, stateFolders, userCacheFolder, userStateFolder } from "./own-folders.ts";

const SOURCES = ".sources";
/** A proposal that nobody answered in this time was not wanted. */
const PROPOSAL_LIFE_MS = 24 * 3600_000;

/** Writes a private file that quotes transcripts, and beside it their paths, so that it can go when one of them does. */
export function writeQuotingFile(file: string, content: string, transcripts: string[]): void {
  replaceFile(file + SOURCES, JSON.stringify(transcripts), { private: true });
  replaceFile(file, content, { private: true });
}

export function removeQuotingFile(file: string): void {
  for (const path of [file, file + SOURCES]) rmSync(path, { force: true });
}

export function tidyPrivateFiles(host: Host): void {
  const attempt = (chore: () => void): void => {
    try {
      chore();
    } catch {
      // In a sandbox these folders are read-only. The next run outside it, such as a hook's, does the chore.
    }
  };
  attempt(() => moveStateOutOfCache(host));
  for (const folder of new Set([userCacheFolder(host), cacheFolder(host)])) {
    attempt(() => sweep(join(folder, "reports"), /\.html$/, (file) => !existsSync(file + SOURCES)));
  }
  const isExpired = (file: string): boolean => host.now - (statOf(file)?.mtimeMs ?? host.now) > PROPOSAL_LIFE_MS;
  for (const folder of stateFolders(host))
    attempt(() => sweep(join(folder, "proposals"), /^[0-9a-f]{12}\.json$/, isExpired));
  attempt(() => removeEmptyStandIns(host));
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
