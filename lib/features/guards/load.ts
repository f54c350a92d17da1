// Reads the guards out of lesson files, which may have come with a cloned repository.
// A hook runs this before every call, so it imports neither the YAML parser nor the schemas.

import { lstatSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { jsonOf } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import { guardYaml, headProblem, lessonHead, lessonIdsIn, lessonPath, NO_GUARD } from "../../util/lesson-folder.ts";
import { cacheFolder } from "../../util/private-files.ts";
import type { Guard } from "./schema.ts";

/** Far above real use. With the limits on one guard, they bound the time that a hook can take. */
const MAX_LESSONS = 2000;
const MAX_GUARDS = 200;
const MAX_GUARD_LENGTH = 20_000;

/** Within the hook's own timeout, and enough for a first run that has to compile. */
const TIME_LIMIT_MS = 6000;
const MAX_RESULT_BYTES = 20_000_000;
const MAX_NAME = 150;

export interface LiveGuard {
  lesson: string;
  file: string;
  guard: Guard;
}

export interface BrokenGuard {
  file: string;
  problem: string;
}

/** A lesson that lies in several of the checkouts counts once, as the first has it. */
export async function loadGuards(roots: string[], host: Host): Promise<{ guards: LiveGuard[]; broken: BrokenGuard[] }> {
  const files = new Map<string, string>();
  for (const root of roots) {
    for (const lesson of lessonIdsIn(root)) if (!files.has(lesson)) files.set(lesson, lessonPath(root, lesson));
  }
  const broken: BrokenGuard[] = [];
  const written: { lesson: string; file: string; text: string }[] = [];
  for (const [index, [lesson, file]] of [...files].entries()) {
    if (index >= MAX_LESSONS || written.length >= MAX_GUARDS) {
      broken.push({ file, problem: `with all after it: only ${MAX_GUARDS} guards in ${MAX_LESSONS} lessons are read` });
      break;
    }
    const { text, problem } = guardTextIn(file);
    if (problem) broken.push({ file, problem });
    else if (text) written.push({ lesson, file, text });
  }
  const results = await validateGuards(
    written.map(({ text }) => text),
    roots[0] ?? "",
    host,
  );
  const guards: LiveGuard[] = [];
  for (const [index, { lesson, file }] of written.entries()) {
    const guard = results[index] ?? "it was not read";
    if (guard === NO_GUARD) continue;
    if (typeof guard === "string") broken.push({ file, problem: guard });
    else guards.push({ lesson, file, guard });
  }
  return { guards, broken };
}

/** The hooks' place in the cache for one session or one checkout. */
export function hookCachePath(host: Host, owner: string): string {
  return join(cacheFolder(host), "guards", safeName(owner));
}

export function safeName(text: string): string {
  return text.replace(/[^\w-]/g, "_").slice(-MAX_NAME);
}

/** Neither field is set for a lesson without a guard. */
function guardTextIn(file: string): { text?: string; problem?: string } {
  // Behind a link even a regular file can block for ever, as some in /proc do.
  if (!lstatSync(file, { throwIfNoEntry: false })?.isFile()) return { problem: "it is a link or no regular file" };
  const head = lessonHead(file);
  if (head === undefined) return { problem: headProblem(file) };
  const text = guardYaml(head);
  if (text === undefined) return {};
  if (/^<{7} /m.test(head)) return { problem: "it holds an unresolved merge conflict" };
  return text.length > MAX_GUARD_LENGTH ? { problem: "its guard is too long" } : { text };
}

/**
 * For each text, its guard or what is wrong with it. Loading the parser and the schemas takes as long as starting Node,
 * so a child process validates new guards. Those that pass are cached by their text, where no repository can write.
 */
async function validateGuards(texts: string[], checkout: string, host: Host): Promise<(Guard | string)[]> {
  const file = hookCachePath(host, checkout);
  const known = (jsonOf(file) ?? {}) as Record<string, Guard | undefined>;
  const remembered = texts.flatMap((text) => known[text] ?? []);
  if (remembered.length === texts.length) return remembered;
  const results = await parseInOwnProcess(texts);
  const valid = results.flatMap((guard, index) => (typeof guard === "string" ? [] : [[texts[index], guard]]));
  try {
    const { replaceFile } = await import("../../util/replace-file.ts");
    replaceFile(file, JSON.stringify(Object.fromEntries(valid)), { private: true });
  } catch {
    // The next hook validates them again.
  }
  return results;
}

async function parseInOwnProcess(texts: string[]): Promise<(Guard | string)[]> {
  const { spawnSync } = await import("node:child_process");
  const launcher = fileURLToPath(new URL("../../../hooks/hook.cjs", import.meta.url));
  const options = { input: JSON.stringify(texts), timeout: TIME_LIMIT_MS, maxBuffer: MAX_RESULT_BYTES };
  const { status, stdout, error } = spawnSync(process.execPath, [launcher, "parse-guards"], {
    ...options,
    encoding: "utf8",
  });
  if (status === 0) return JSON.parse(stdout);
  return texts.map(() => (error ? "checking it took too long" : "a package is missing: /lessons says more"));
}
