// A lock is a folder that holds one file, named after its owner. A rename puts it in place with the owner already in
// it, and a dead owner is removed by name, so two processes that recover the same lock cannot evict a third.
import { randomBytes } from "node:crypto";
import { lstatSync, mkdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import { namesIn, statOf } from "./files.ts";
import { hashOf } from "./hash.ts";
import { UserError } from "./user-error.ts";

const WAIT_MS = 60_000;
const RETRY_MS = 25;
/** No holder needs this long: its process id was reused, or it ran on another machine and cannot be asked. */
const ABANDONED_MS = 45_000;
const MACHINE_DIGITS = 12;
const OWNER = /^(\d+)-[0-9a-f]{12}@(.*)$/;
const TAKEN = new Set(["ENOTEMPTY", "EEXIST", "ENOTDIR", ...(process.platform === "win32" ? ["EPERM"] : [])]);

/** Runs `work`, which must be synchronous and brief, while no other process holds `<path>.lock`. */
export function withLock<T>(path: string, work: () => T, waitMs = WAIT_MS): T {
  const lock = `${path}.lock`;
  const owner = `${process.pid}-${randomBytes(6).toString("hex")}@${machine()}`;
  const deadline = Date.now() + waitMs;
  while (!take(lock, owner)) {
    if (lstatSync(lock, { throwIfNoEntry: false })?.isDirectory() === false) {
      throw new UserError(`${lock} is in the way of afteraction's lock. Remove it and try again.`);
    }
    for (const name of namesIn(lock)) if (isAbandoned(name, join(lock, name))) release(lock, name);
    if (Date.now() > deadline) {
      throw new UserError(`Another afteraction process holds ${lock}. Try again, or remove it if none is running.`);
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS * (0.5 + Math.random()));
  }
  try {
    removeAbandonedAttempts(lock);
    return work();
  } finally {
    release(lock, owner);
  }
}

/** A hash, since a kill can leave the lock where git sees it. */
function machine(): string {
  return hashOf(hostname(), MACHINE_DIGITS);
}

function take(lock: string, owner: string): boolean {
  if (namesIn(lock).length > 0) return false;
  const attempt = `${lock}.${owner}`;
  mkdirSync(attempt, { recursive: true, mode: 0o700 });
  try {
    writeFileSync(join(attempt, owner), "");
    renameSync(attempt, lock);
    return true;
  } catch (error) {
    rmSync(attempt, { recursive: true, force: true });
    if (TAKEN.has((error as NodeJS.ErrnoException).code ?? "")) return false;
    throw error;
  }
}

function release(lock: string, owner: string): void {
  rmSync(join(lock, owner), { force: true });
  try {
    rmdirSync(lock);
  } catch {
    // The next owner has moved in already.
  }
}

/** A process that is killed while it takes the lock leaves its folder beside it. */
function removeAbandonedAttempts(lock: string): void {
  const prefix = `${basename(lock)}.`;
  for (const name of namesIn(dirname(lock))) {
    const path = join(dirname(lock), name);
    if (name.startsWith(prefix) && isAbandoned(name.slice(prefix.length), path)) {
      rmSync(path, { recursive: true, force: true });
    }
  }
}

function isAbandoned(owner: string, path: string): boolean {
  const [, pid, where] = OWNER.exec(owner) ?? [];
  const since = statOf(path)?.mtimeMs;
  if (!pid || since === undefined) return false;
  return Date.now() - since > ABANDONED_MS || (where === machine() && !isRunning(Number(pid)));
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
