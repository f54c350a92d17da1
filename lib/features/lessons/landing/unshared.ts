// A lesson holds the lines that it changed. Where those are private, git is told to leave the lesson out.
import { spawnSync } from "node:child_process";
import { join, relative } from "node:path";
import type { Draft } from "../../../instructions/patch/draft.ts";
import { linesOf, terminated } from "../../../instructions/patch/lines.ts";
import { placeOf } from "../../../instructions/patch/place.ts";
import { destinationOf, isWithin, statOf, textOf } from "../../../util/files/files.ts";
import { LESSONS_FOLDER, lessonPath } from "../../../util/files/lesson-folder.ts";
import type { Write } from "../../../util/files/transaction.ts";
import type { Lesson } from "../lesson.ts";
import { homePattern, leakIn } from "../shareable.ts";

/** The list ignores itself, since a lesson's name gives away its summary. */
const HEADER = "# Lessons that hold lines of your own files, and stay on this machine.\n/.gitignore\n";
const GIT_TIMEOUT_MS = 10_000;

type Where = Pick<Draft, "checkout" | "host">;

export function isUnshared(lesson: Lesson): boolean {
  return lesson.private === true;
}

/** Why a new lesson must stay out of git, completing "…, since". Undefined when it may be committed. */
export function whyPrivate(lesson: Lesson, where: Where): string | undefined {
  const { checkout, host } = where;
  const names = new Set([...lesson.edits, ...lesson.rules].map(({ file }) => file));
  const own = [...names].find((name) => isPrivateFile(placeOf(name, checkout, host), where));
  if (own) return `it holds lines of ${own}, which is your own file and not the repository's`;
  if (lesson.follows && isPrivateLesson(lesson.follows.lesson, where)) return "the lesson that it follows is private";
  if (leakIn(lesson, homePattern(host.home))) return "the lines that it keeps for undo name your home folder";
  return isPrivateLesson(lesson.id, where) ? "git ignores this project's lessons" : undefined;
}

export function isPrivateLesson(id: string, where: Where): boolean {
  return isPrivateFile(lessonPath(where.checkout, id), where);
}

/** Git decides. Only where it has not yet, for a file that is neither tracked nor ignored, does the name. */
function isPrivateFile(path: string, { checkout, host }: Where): boolean {
  const real = destinationOf(path);
  if (!isWithin(checkout, real)) return true;
  const file = `./${relative(checkout, real)}`;
  const git = (...args: string[]): number | null =>
    spawnSync("git", ["--git-dir=.git", "-c", "core.fsmonitor=false", ...args, "--", file], {
      cwd: checkout,
      env: host.env,
      stdio: "ignore",
      timeout: GIT_TIMEOUT_MS,
    }).status;
  const isNamedLocal = real.endsWith(".local.md");
  const isRepository = statOf(join(checkout, ".git"))?.isFile() || statOf(join(checkout, ".git", "HEAD"));
  if (!isRepository) return isNamedLocal;
  // Status 1 means "not ignored". Where git cannot tell, nothing is shared.
  return git("check-ignore", "--quiet") !== 1 || (isNamedLocal && git("ls-files", "--error-unmatch") !== 0);
}

/** The write, if any, that lists the private ones of the lessons that land, and unlists one that is undone. */
export function planIgnoring(checkout: string, landed: Lesson[], undone?: Lesson): Write[] {
  const file = join(checkout, LESSONS_FOLDER, ".gitignore");
  const entryOf = ({ id }: Lesson): string => `/${id}.md`;
  const old = linesOf(textOf(file) ?? HEADER);
  const kept = old.filter((line) => !undone || line.trim() !== entryOf(undone));
  const fresh = landed.filter(isUnshared).map(entryOf);
  if (fresh.length === 0 && kept.length === old.length) return [];
  const content = [...kept, ...fresh].map((line) => terminated(line, "\n")).join("");
  return [{ file, content: content === HEADER ? undefined : content }];
}
