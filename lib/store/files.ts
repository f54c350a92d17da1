// Looking at files that may vanish or be unreadable at any moment, where that only means "not there".
import { type Dirent, readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";

function orElse<T>(attempt: () => T, fallback: T): T {
  try {
    return attempt();
  } catch {
    return fallback;
  }
}

export function entriesIn(folder: string): Dirent[] {
  return orElse(() => readdirSync(folder, { withFileTypes: true }), []);
}

export function namesIn(folder: string): string[] {
  return orElse(() => readdirSync(folder), []);
}

export function statOf(path: string): Stats | undefined {
  return orElse(() => statSync(path, { throwIfNoEntry: false }), undefined);
}

export function textOf(file: string): string | undefined {
  return orElse<string | undefined>(() => readFileSync(file, "utf8"), undefined);
}

export function jsonOf(file: string): unknown {
  return orElse<unknown>(() => JSON.parse(readFileSync(file, "utf8")), undefined);
}

export function realPath(path: string): string {
  return orElse(() => realpathSync.native(path), path);
}
