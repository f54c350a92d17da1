// What may reach git. Text for a lesson, the ledger or an issue holds no secret and no path of a home folder, and a
// lesson that holds lines of a private file is hidden from git as a whole.

import { spawnSync } from "node:child_process";
import { join, relative } from "node:path";
import type { Draft } from "../../instructions/patch/draft.ts";
import { linesOf, terminated } from "../../instructions/patch/lines.ts";
import { placeOf } from "../../instructions/patch/place.ts";
import { destinationOf, isWithin, realPath, statOf, textOf } from "../../util/files.ts";
import { LESSONS_FOLDER, lessonPath } from "../../util/lesson-folder.ts";
import { redact } from "../../util/redaction/redact.ts";
import { clean } from "../../util/text.ts";
import type { Write } from "../../util/transaction.ts";
import { UserError } from "../../util/user-error.ts";
import type { Gap } from "./ledger/gap.ts";
import type { Lesson } from "./lesson.ts";

/** A session may come from another machine, whose home folder shows in where it ran. */
const HOME_OF_FOLDER = /^(?:\/(?:home|Users)\/[^/]+|[A-Za-z]:[\\/]Users[\\/][^\\/]+)/;
/** The list ignores itself: which lessons are private is nobody else's business. */
const HEADER = "# Lessons that hold lines of your own files, and stay on this machine.\n/.gitignore\n";
const GIT_TIMEOUT_MS = 10_000;

type Where = Pick<Draft, "checkout" | "host">;

/** The home folder in each way that it is written: with either slash, and as part of a transcript folder's name. */
export function homePattern(home: string, workedIn: (string | undefined)[] = []): RegExp {
  const homes = [home, realPath(home), ...workedIn.flatMap((folder) => HOME_OF_FOLDER.exec(folder ?? "") ?? [])];
  const forms = homes.flatMap((folder) => {
    const [, drive, rest = ""] = /^(?:([A-Za-z]):)?(.*)$/s.exec(folder) ?? [];
    const parts = rest.split(/[\\/]/).filter(Boolean);
    if (parts.length === 0) return [];
    const root = drive ? `(?:${drive}:|(?:/mnt)?/${drive})?` : "";
    const path = parts.map((part) => `(?:\\\\{1,2}|/)${part.replace(/[^\w\P{ASCII}]/gu, "\\$&")}`).join("");
    const slug = folder.replace(/[^A-Za-z0-9]/g, "-");
    // A short one such as `/root` is also the end of other paths, unless a flag or an escape stands before it.
    const start = parts.length > 1 ? "" : "(?<![\\w~](?<!(?:^|\\s)-\\w|\\\\[nt]))";
    return [`${start}${root}${path}(?![\\w-]|\\.\\w)`, `(?<=projects[\\\\/]|claude-\\d+/)${slug}(?![A-Za-z0-9])`];
  });
  return new RegExp([...new Set(forms)].join("|") || "(?!)", "gi");
}

export function withoutHome(text: string, homes: RegExp): string {
  return text.replace(homes, "~");
}

/** For prose and quotes, which keep their use with something masked. */
export function shareable(text: string, homes: RegExp): string {
  return clean(withoutHome(text, homes));
}

export function shareableGap(gap: Gap, homes: RegExp): Gap {
  const masked = (text?: string): string | undefined => text && shareable(text, homes);
  return {
    ...gap,
    description: masked(gap.description),
    solution: masked(gap.solution),
    cause: masked(gap.cause),
    plan: masked(gap.plan),
  };
}

/** For data that must stay exact, such as a guard or the lines kept for undo: what in it may not be committed. */
export function leakIn(value: unknown, homes: RegExp): "secret" | "home" | undefined {
  const texts = stringsIn(value);
  if (texts.some((text) => redact(text) !== text)) return "secret";
  return texts.some((text) => text.search(homes) >= 0) ? "home" : undefined;
}

export function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value ? Object.values(value).flatMap(stringsIn) : [];
}

/** Refuses a new lesson that may not be kept, and marks one that is private. Gives the notes that say so. */
export function keepFromGit(lesson: Lesson, earlier: Lesson | undefined, where: Where): string[] {
  const holdsSecret = (part: unknown): boolean => leakIn(part, homePattern(where.host.home)) === "secret";
  // The summary and the receipts are masked already.
  if (holdsSecret({ ...lesson, summary: "", receipts: [] })) {
    const { file } = [...lesson.edits, ...lesson.rules].find(holdsSecret) ?? {};
    throw new UserError(
      file
        ? `the changed lines of ${file}, or its name, seem to hold a secret, which the lesson would have to keep. Edit it by hand.`
        : "it seems to hold a secret: write a placeholder such as $API_TOKEN.",
    );
  }
  const reason = whyPrivate(lesson, where);
  if (!reason) return [];
  if (earlier && !isPrivateLesson(earlier.id, where)) {
    const problem = `its lesson would be private, since ${reason}, and ${earlier.id} is not.`;
    // Teammates would see their lesson end, and its guard with it, and never get the one that follows.
    if (!whyPrivate(earlier, where)) throw new UserError(`${problem} Give the private change a finding of its own.`);
    // A lesson names the one that follows it, and an id is made from a summary.
    if (earlier.summary !== lesson.summary) throw new UserError(`${problem} Leave out \`summary\`.`);
  }
  lesson.private = true;
  const isWorktree = statOf(join(where.checkout, ".git"))?.isFile();
  return [
    `The lesson ${lesson.id} stays ${isWorktree ? "in this checkout, and goes with it" : "on this machine"}, since ${reason}.`,
  ];
}

/** Why a lesson must stay out of git, completing "…, since". Undefined when it may be committed. */
function whyPrivate(lesson: Lesson, where: Where): string | undefined {
  const { checkout, host } = where;
  const names = new Set([...lesson.edits, ...lesson.rules].map(({ file }) => file));
  const own = [...names].find((name) => isPrivateFile(placeOf(name, checkout, host), where));
  if (own) return `it holds lines of ${own}, which is your own file and not the repository's`;
  if (lesson.follows && isPrivateLesson(lesson.follows.lesson, where)) return "the lesson that it follows is private";
  if (leakIn(lesson, homePattern(host.home))) return "the lines that it keeps for undo name your home folder";
  return isPrivateLesson(lesson.id, where) ? "git ignores this project's lessons" : undefined;
}

function isPrivateLesson(id: string, where: Where): boolean {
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
  // An id starts with the summary's words, and the project may track a list of its own here. Version 0.1.0 listed ids.
  const entryOf = ({ id }: Lesson): string => `/*-${id.split("-").at(-1)}.md`;
  const listed = undone ? [entryOf(undone), `/${undone.id}.md`] : [];
  const old = linesOf(textOf(file) ?? HEADER);
  const kept = old.filter((line) => !listed.includes(line.trim()));
  const fresh = landed.filter((lesson) => lesson.private).map(entryOf);
  if (fresh.length === 0 && kept.length === old.length) return [];
  const content = [...kept, ...fresh].map((line) => terminated(line, "\n")).join("");
  return [{ file, content: content === HEADER ? undefined : content }];
}
