// Loading the YAML parser and the schemas takes about as long as starting Node. So a process of its own validates new
// guards, and those that pass are remembered by their text in the user's cache, where no repository can write.
import { fileURLToPath } from "node:url";
import { jsonOf } from "../../../util/files.ts";
import type { Host } from "../../../util/host.ts";
import type { Guard } from "../schema.ts";
import { hookCachePath } from "./marks.ts";

/** Within the hook's own timeout, and enough for a first run that has to compile. */
const TIME_LIMIT_MS = 6000;
const MAX_RESULT_BYTES = 20_000_000;

/** For each text, its guard or what is wrong with it. */
export async function validated(texts: string[], checkout: string, host: Host): Promise<(Guard | string)[]> {
  const file = hookCachePath(host, checkout);
  const known = (jsonOf(file) ?? {}) as Record<string, Guard | undefined>;
  const remembered = texts.flatMap((text) => known[text] ?? []);
  if (remembered.length === texts.length) return remembered;
  const results = await parseInOwnProcess(texts);
  const valid = results.flatMap((guard, index) => (typeof guard === "string" ? [] : [[texts[index], guard]]));
  try {
    const { replaceFile } = await import("../../../util/replace-file.ts");
    replaceFile(file, JSON.stringify(Object.fromEntries(valid)), { private: true });
  } catch {
    // The next hook validates them again.
  }
  return results;
}

async function parseInOwnProcess(texts: string[]): Promise<(Guard | string)[]> {
  const { spawnSync } = await import("node:child_process");
  const launcher = fileURLToPath(new URL("../../../../hooks/guards.cjs", import.meta.url));
  const options = { input: JSON.stringify(texts), timeout: TIME_LIMIT_MS, maxBuffer: MAX_RESULT_BYTES };
  const { status, stdout, error } = spawnSync(process.execPath, [launcher, "parse-guards"], {
    ...options,
    encoding: "utf8",
  });
  if (status === 0) return JSON.parse(stdout);
  return texts.map(() => (error ? "checking it took too long" : "a package is missing: /lessons says more"));
}
