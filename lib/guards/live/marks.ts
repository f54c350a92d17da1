// What the hooks remember within a session: empty files in the cache, each set or not. The transcript cannot serve,
// since the client writes it late. Making and removing a file are atomic, so of two parallel hooks only one fires.
import { mkdirSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { namesIn, statOf } from "../../store/files.ts";
import { cacheFolder, type Host } from "../../store/host.ts";
import type { Memory } from "../match.ts";

/** As long as Claude Code keeps a session that could be resumed. */
const KEPT_MS = 30 * 24 * 60 * 60_000;
const MAX_NAME = 150;

export interface Mark extends Memory {
  isSet(): boolean;
}

/** The hooks' place in the cache for one session or one checkout. */
export function hookCachePath(host: Host, owner: string): string {
  return join(cacheFolder(host), "guards", owner.replace(/[^\w-]/g, "_").slice(-MAX_NAME));
}

/** `set` throws when the cache cannot be written. */
export function markOf(host: Host, sessionId: string, name: string): Mark {
  const folder = hookCachePath(host, sessionId);
  const file = join(folder, name);
  return {
    isSet: () => statOf(file) !== undefined,
    set() {
      const isNew = mkdirSync(folder, { recursive: true, mode: 0o700 }) !== undefined;
      writeFileSync(file, "");
      if (isNew) forgetOldSessions(dirname(folder), host.now);
    },
    clear() {
      try {
        unlinkSync(file);
        return true;
      } catch {
        return false;
      }
    },
  };
}

function forgetOldSessions(sessions: string, now: number): void {
  for (const folder of namesIn(sessions).map((name) => join(sessions, name))) {
    if (now - (statOf(folder)?.mtimeMs ?? now) > KEPT_MS) rmSync(folder, { recursive: true, force: true });
  }
}
