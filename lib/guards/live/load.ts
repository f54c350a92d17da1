// Reads the guards out of lesson files, which may have come with a cloned repository.
import { lstatSync } from "node:fs";
import { guardLine, lessonHead, lessonIdsIn, lessonPath } from "../../store/lesson-folder.ts";
import { type Guard, guardSchema } from "../schema.ts";

/** Far above real use. With the limits on one guard, they bound the time that a hook can take. */
const MAX_LESSONS = 2000;
const MAX_GUARDS = 200;
const MAX_GUARD_LENGTH = 20_000;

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
export async function loadGuards(roots: string[]): Promise<{ guards: LiveGuard[]; broken: BrokenGuard[] }> {
  const guards: LiveGuard[] = [];
  const broken: BrokenGuard[] = [];
  const seen = new Set<string>();
  for (const root of roots) {
    for (const lesson of lessonIdsIn(root)) {
      if (seen.has(lesson)) continue;
      const file = lessonPath(root, lesson);
      if (seen.size >= MAX_LESSONS || guards.length + broken.length >= MAX_GUARDS) {
        const problem = `only ${MAX_GUARDS} guards in ${MAX_LESSONS} lessons are read, so later ones are off too`;
        return { guards, broken: [...broken, { file, problem }] };
      }
      seen.add(lesson);
      const guard = await guardIn(file);
      if (typeof guard === "string") broken.push({ file, problem: guard });
      else if (guard) guards.push({ lesson, file, guard });
    }
  }
  return { guards, broken };
}

/** The lesson's guard, if it has one, or what is wrong with it. */
async function guardIn(file: string): Promise<Guard | string | undefined> {
  // Behind a link even a regular file can block for ever, as some in /proc do.
  if (!lstatSync(file, { throwIfNoEntry: false })?.isFile()) return "it is a link or no regular file";
  const head = lessonHead(file);
  if (head === undefined) return "it has no front matter or is too large";
  const line = guardLine(head);
  if (line === undefined) return undefined;
  if (/^<{7} /m.test(head)) return "it holds an unresolved merge conflict";
  // Its own line and the indented ones below, should someone have spread it out.
  const text = /^guard:.*(?:\n[ \t].*|\n\}.*)*/m.exec(head)?.[0] ?? "";
  if (text.length > MAX_GUARD_LENGTH) return "its guard is too long";
  const { data, error } = guardSchema.safeParse(await parseGuard(text));
  const issue = error?.issues[0];
  return data ?? (issue?.path.length ? `${issue.path.join(".")}: ${issue.message}` : issue?.message);
}

async function parseGuard(text: string): Promise<unknown> {
  try {
    return JSON.parse(text.slice("guard:".length));
  } catch {
    const { parse } = await import("yaml");
    try {
      return parse(text, { logLevel: "error", maxAliasCount: 0 }).guard;
    } catch {
      return undefined;
    }
  }
}
