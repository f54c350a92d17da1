// What the hooks remember within a session: empty files in the cache, each set or not. The transcript cannot serve,
// since the client writes it late. Making and removing a file are atomic, so of two parallel hooks only one fires.
import { mkdirSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Memory } from "../../../match/occasion.ts";
import { namesIn, statOf } from "../../../util/files.ts";
import type { Host } from "../../../util/host.ts";
import { cacheFolder } from "../../../util/private-files.ts";

/** As long as Claude Code keeps a session that could be resumed. */
const KEPT_MS = 30 * 24 * 60 * 60_000;
const MAX_NAME = 150;

/** The hooks' place in the cache for one session or one checkout. */
export function hookCachePath(host: Host, owner: string): string {
  return join(cacheFolder(host), "guards", safeName(owner));
}

function safeName(text: string): string {
  return text.replace(/[^\w-]/g, "_").slice(-MAX_NAME);
}

/** What is remembered for one lesson. `set` throws when the cache cannot be written. */
export function memoryOf(host: Host, sessionId: string, lesson: string): Memory {
  const folder = hookCachePath(host, sessionId);
  const prefix = `${lesson}.`;
  const fileOf = (name: string): string => join(folder, prefix + safeName(name));
  return {
    names: () => namesIn(folder).flatMap((name) => (name.startsWith(prefix) ? name.slice(prefix.length) : [])),
    set(name) {
      const isNew = mkdirSync(folder, { recursive: true, mode: 0o700 }) !== undefined;
      writeFileSync(fileOf(name), "");
      if (isNew) forgetOldSessions(dirname(folder), host.now);
    },
    clear(name) {
      try {
        unlinkSync(fileOf(name));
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
