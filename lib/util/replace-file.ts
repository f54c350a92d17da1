import {
  appendFileSync,
  chmodSync,
  chownSync,
  mkdirSync,
  renameSync,
  rmSync,
  type Stats,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { namesIn, realPath, statOf } from "./files.ts";

const TEMPORARY_FILE = /^\.afteraction-[a-z0-9]+\.tmp$/;

interface WriteOptions {
  /** Only the user may read what is created. For the cache. */
  private?: boolean;
  /** Wait until the bytes are on the disk. For files that cannot be made again. */
  durable?: boolean;
}

/**
 * Replaces a file, or creates it with its folders, so that a reader sees the old content or the new and never a part.
 * Its mode and owner stay, and a link stays a link.
 */
export function replaceFile(path: string, content: string | Uint8Array, options: WriteOptions = {}): void {
  const file = realPath(path);
  const old = statOf(file);
  const flush = options.durable ?? false;
  if (old && old.nlink > 1) {
    // A rename would part the file from its other names.
    overwrite(file, Buffer.from(content), old.size, flush);
    return;
  }
  mkdirSync(dirname(file), { recursive: true, mode: options.private ? 0o700 : 0o777 });
  const temporary = join(dirname(file), `.afteraction-${Math.random().toString(36).slice(2)}.tmp`);
  try {
    const fresh = options.private ? temporary : fileHiddenFromGit(temporary);
    writeFileSync(fresh, content, { flag: "wx", mode: old || options.private ? 0o600 : 0o666, flush });
    if (old) copyPermissions(old, fresh);
    renameSync(fresh, file);
  } finally {
    if (statOf(temporary)) rmSync(temporary, { recursive: true });
  }
}

/** What a kill leaves in a project may be a private file's text, and `git add` must not find it. */
function fileHiddenFromGit(folder: string): string {
  mkdirSync(folder);
  writeFileSync(join(folder, ".gitignore"), "*\n");
  return join(folder, "new");
}

/** Removes what a killed `replaceFile` left in a folder. The caller holds a lock that keeps other writers out. */
export function removeTemporaryFiles(folder: string): void {
  for (const name of namesIn(folder))
    if (TEMPORARY_FILE.test(name)) rmSync(join(folder, name), { recursive: true, force: true });
}

/** The file grows first, so that a full disk is met while the old bytes are all still there. */
function overwrite(file: string, bytes: Buffer, oldSize: number, flush: boolean): void {
  try {
    appendFileSync(file, bytes.subarray(oldSize), { flush });
  } catch (error) {
    if (statOf(file)?.size !== oldSize) truncateSync(file, oldSize);
    throw error;
  }
  writeFileSync(file, bytes, { flag: "r+", flush });
  truncateSync(file, bytes.length);
}

function copyPermissions({ uid, gid, mode }: Stats, file: string): void {
  try {
    chownSync(file, uid, gid);
  } catch {
    // Only root can give a file away.
  }
  chmodSync(file, mode & 0o7777);
}
