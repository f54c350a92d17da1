// The two hashes by which Codex remembers that a person trusts a hook. The end-to-end tests hold them against its own.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { bytesOf, entriesIn } from "../../util/files.ts";
import { hashOf } from "../../util/hash.ts";
import type { JsonObject } from "../values.ts";

/** The keys of a hook whose part in the hash is known. */
const KNOWN_KEYS = ["type", "command", "commandWindows", "timeout", "statusMessage"];
const WITHOUT_MATCHER = ["user_prompt_submit", "stop"];
const TIMEOUT_S = { usual: 600, atEnd: 1, maxAtEnd: 3 };
const NOT_HASHED = /^(?:__pycache__|\.venv)$|\.(?:pyc|egg-info)$/;

/** Of what a hook says. Undefined for one whose hash cannot be worked out. `event` is in snake case. */
export function declarationHash(event: string, matcher: string | undefined, hook: JsonObject): string | undefined {
  if (hook.type !== "command" || Object.keys(hook).some((key) => !KNOWN_KEYS.includes(key))) return undefined;
  const isAtEnd = event === "session_end" || event === "interrupt";
  const given = Math.max(1, Number(hook.timeout ?? (isAtEnd ? TIMEOUT_S.atEnd : TIMEOUT_S.usual)));
  const timeout = isAtEnd ? Math.min(given, TIMEOUT_S.maxAtEnd) : given;
  const command = (process.platform === "win32" && hook.commandWindows) || hook.command;
  // The keys are in alphabetical order.
  const hooks = [{ async: false, command, statusMessage: hook.statusMessage, timeout, type: hook.type }];
  const identity = { event_name: event, hooks, matcher: WITHOUT_MATCHER.includes(event) ? undefined : matcher };
  return `sha256:${hashOf(JSON.stringify(identity))}`;
}

/** Of every file in a plugin. One that holds a link has none, and Codex skips its hooks. */
export function contentHash(folder: string): { hash: string } | { link: string } {
  const hash = createHash("sha256").update("codex-plugin-bundle-v1");
  const addSized = (bytes: Buffer): void => {
    const size = Buffer.alloc(8);
    size.writeBigUInt64LE(BigInt(bytes.length));
    hash.update(size).update(bytes);
  };
  /** Gives the first link that it comes to. */
  const addFolder = (path: string): string | undefined => {
    addSized(Buffer.from(path));
    hash.update("directory");
    const entries = entriesIn(join(folder, path)).filter(({ name }) => !NOT_HASHED.test(name));
    for (const entry of entries.sort((a, b) => Buffer.compare(Buffer.from(a.name), Buffer.from(b.name)))) {
      const inner = join(path, entry.name);
      if (entry.isFile()) {
        addSized(Buffer.from(inner));
        hash.update("file");
        addSized(bytesOf(join(folder, inner)) ?? Buffer.alloc(0));
        continue;
      }
      const link = entry.isDirectory() ? addFolder(inner) : join(folder, inner);
      if (link) return link;
    }
    return undefined;
  };
  const link = addFolder("");
  return link ? { link } : { hash: `sha256:${hash.digest("hex")}` };
}
