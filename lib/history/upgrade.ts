// What version 0.1 left in the cache: an index that holds the person's words, which is removed, and verdict counts that
// cannot be made again, which move to the state folder.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ifWritable, namesIn, statOf } from "../util/files.ts";
import type { Host } from "../util/host.ts";
import { userCacheFolder, userStateFolder } from "../util/private-files.ts";
import { replaceFile } from "../util/replace-file.ts";

/** The lists of start folders are now kept for each home, and these would go on naming deleted projects. */
const REMOVED = ["index", "start-folders", "codex-start-folders"];
/** In the cache a file is named by its key. In the state, the time that it was written follows. */
const VERDICT_NAME = /^([0-9a-f]{16})(?:-(\d+))?$/;

interface VerdictFile {
  file: string;
  key: string;
  writtenAt: number;
}

/** Every command calls this. A verdict file does not say whose it is, so all move as they are, and `lessons` takes them in. */
export function upgradeCache(host: Host): void {
  const verdicts = join(userCacheFolder(host), "verdicts");
  for (const old of REMOVED.map((name) => join(userCacheFolder(host), name))) {
    if (existsSync(old)) ifWritable(() => rmSync(old, { recursive: true, force: true }));
  }
  if (!existsSync(verdicts)) return;
  ifWritable(() => {
    for (const { file, key, writtenAt } of verdictFilesIn(verdicts)) {
      replaceFile(join(movedVerdicts(host), `${key}-${writtenAt}`), readFileSync(file), {
        private: true,
        durable: true,
      });
    }
    rmSync(verdicts, { recursive: true, force: true });
  });
}

/** Oldest first. In a sandbox they are still in the cache. */
export function legacyVerdictFiles(host: Host): VerdictFile[] {
  const folders = [movedVerdicts(host), join(userCacheFolder(host), "verdicts")];
  return folders.flatMap(verdictFilesIn).sort((a, b) => a.writtenAt - b.writtenAt);
}

function movedVerdicts(host: Host): string {
  return join(userStateFolder(host), "verdicts", "0.1");
}

function verdictFilesIn(folder: string): VerdictFile[] {
  return namesIn(folder).flatMap((name) => {
    const [, key, time] = VERDICT_NAME.exec(name) ?? [];
    const file = join(folder, name);
    return key ? { file, key, writtenAt: Math.floor(Number(time ?? statOf(file)?.mtimeMs ?? 0)) } : [];
  });
}
