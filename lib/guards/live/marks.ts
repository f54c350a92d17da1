// What the hooks remember within a session: empty files in the cache, each set or not. The transcript cannot serve,
// since the client writes it late. Making and removing a file are atomic, so of two parallel hooks only one fires.
import { mkdirSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { namesIn, statOf } from "../../store/files.ts";
import { cacheFolder, type Host } from "../../store/host.ts";
import type { Memory } from "../match.ts";

/** As long as Claude Code keeps a session that could be resumed. */
const KEPT_MS = 30 * 24 * 60 * 60_000;

export interface Mark extends Memory {
  isSet(): boolean;
}

/** `set` throws when the cache cannot be written. */
export function markOf(host: Host, sessionId: string, name: string): Mark {
  const sessions = join(cacheFolder(host), "guards");
  const folder = join(sessions, sessionId.replace(/[^\w-]/g, "_").slice(0, 100));
  const file = join(folder, name);
  return {
    isSet: () => statOf(file) !== undefined,
    set() {
      const isNew = mkdirSync(folder, { recursive: true, mode: 0o700 }) !== undefined;
      writeFileSync(file, "");
      if (isNew) forgetOldSessions(sessions, host.now);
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
