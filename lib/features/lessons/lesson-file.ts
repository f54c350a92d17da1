// A lesson's file: the data as YAML front matter, then a short account for people, which is never read back.
import { isScalar, parseDocument, stringify, visit } from "yaml";
import { projectOf } from "../../clients/project.ts";
import { decode } from "../../instructions/patch/lines.ts";
import { type Position, parseCitation } from "../../session/citation.ts";
import { bytesOf, foldersDownTo, isWithin, realPath, statOf } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import {
  headProblem,
  LESSON_ID,
  LESSONS_FOLDER,
  lessonHead,
  lessonIdsIn,
  lessonPath,
} from "../../util/lesson-folder.ts";
import { excerpt } from "../../util/text.ts";
import { UserError } from "../../util/user-error.ts";
import { FORMAT, type Lesson, lessonSchema, type Receipt } from "./lesson.ts";
import { endedNotice, rewrittenLesson, YAML_STYLE } from "./lesson-rewrite.ts";

const MAX_PROBLEM = 200;
const MAX_IDS_SHOWN = 10;
const MAX_QUOTE = 300;
const DIGEST_FIELDS = ["proposal", "above", "below"];

export interface Lessons {
  /** Oldest first, those no longer in force included. */
  lessons: Lesson[];
  /** `problem` completes "It cannot be read: …". */
  unreadable: { id: string; file: string; problem: string }[];
}

export interface FoundReceipt {
  lesson: Lesson;
  receipt: Receipt;
}

export function listLessons(checkout: string): Lessons {
  const found: Lessons = { lessons: [], unreadable: [] };
  for (const id of lessonIdsIn(checkout)) {
    const lesson = parseLesson(checkout, id);
    if (typeof lesson === "string") found.unreadable.push({ id, file: lessonPath(checkout, id), problem: lesson });
    else found.lessons.push(lesson);
  }
  found.lessons.sort((a, b) => a.landed.localeCompare(b.landed) || a.finding - b.finding);
  return found;
}

/** The lesson that a user means: by its id, a unique start or end of it, or its file's name. */
export function readLesson(checkout: string, name: string): Lesson {
  const wanted = name.replace(/^.*[\\/]/, "").replace(/\.md$/, "");
  const ids = LESSON_ID.test(wanted) ? lessonIdsIn(checkout) : [];
  const matches = ids.includes(wanted) ? [wanted] : ids.filter((id) => id.startsWith(wanted) || id.endsWith(wanted));
  const [id] = matches;
  if (id === undefined) {
    throw new UserError(`There is no lesson "${name}" in ${checkout}. \`afteraction lessons\` lists those there are.`);
  }
  if (matches.length > 1) {
    throw new UserError(`"${name}" fits several lessons. Name one: ${matches.slice(0, MAX_IDS_SHOWN).join(", ")}.`);
  }
  const lesson = parseLesson(checkout, id);
  if (typeof lesson !== "string") return lesson;
  throw unreadableError(id, lesson);
}

function unreadableError(id: string, problem: string): UserError {
  return new UserError(`${LESSONS_FOLDER}/${id}.md cannot be read: ${problem}. Restore it from version control.`);
}

/** The lesson, or why it cannot be read. */
function parseLesson(checkout: string, id: string): Lesson | string {
  const file = lessonPath(checkout, id);
  const head = lessonHead(file);
  if (head === undefined) return statOf(file)?.isFile() ? headProblem(file) : "it is no file";
  let data: { format?: unknown } | null;
  try {
    data = dataIn(head);
  } catch (error) {
    return `its front matter is not YAML (${excerpt((error as Error).message, MAX_PROBLEM)})`;
  }
  if (typeof data?.format === "string" && data.format !== FORMAT) {
    return `its format is ${excerpt(data.format, MAX_PROBLEM)}, which needs another version of afteraction`;
  }
  const { data: lesson, error } = lessonSchema.safeParse(data);
  // The file's name wins, so that a lesson can be renamed and can never stand for another file.
  if (lesson) return { ...lesson, id };
  const [issue] = error.issues;
  return excerpt(`${issue?.path.join(".")}: ${issue?.message}`, MAX_PROBLEM);
}

function dataIn(head: string): { format?: unknown } | null {
  const document = parseDocument(head, { prettyErrors: false });
  if (document.errors[0]) throw document.errors[0];
  // A tool that drops needless quotes can take a hash such as 12e45678 for text, where this parser sees a number.
  visit(document, {
    Pair(_, { key, value }) {
      const isDigest = isScalar(key) && DIGEST_FIELDS.includes(String(key.value));
      if (isDigest && isScalar(value) && typeof value.value === "number") value.value = value.source;
    },
  });
  return document.toJS({ maxAliasCount: 0 });
}

/** What the lesson's file is to hold. One that is there keeps its encoding, and all that is not ours. */
export function lessonContent(lesson: Lesson, checkout: string): string | Buffer {
  const file = lessonPath(checkout, lesson.id);
  if (!statOf(file)) return lessonText(lesson);
  const before = parseLesson(checkout, lesson.id);
  if (typeof before === "string") throw unreadableError(lesson.id, before);
  const { text, encode } = decode(bytesOf(file) ?? Buffer.alloc(0));
  return encode(rewrittenLesson(text, before, lessonSchema.parse(lesson)));
}

export function lessonText(lesson: Lesson): string {
  const { guard, rules, receipts, edits, scaffold, ...facts } = lessonSchema.parse(lesson);
  return [
    "---\n",
    stringify(facts, YAML_STYLE),
    // On one line and as JSON, for the hooks.
    guard ? `# prettier-ignore\nguard: ${JSON.stringify(guard)}\n` : "",
    stringify({ rules, receipts, edits, scaffold }, YAML_STYLE),
    "---\n\n",
    accountOf(lesson),
  ].join("");
}

function accountOf({ id, summary, rules, receipts, ended }: Lesson): string {
  const indented = (text: string): string => text.replace(/^(?=.)/gm, "    ");
  const parts = [
    `# ${excerpt(summary, MAX_QUOTE)}`,
    ...(ended ? [endedNotice(ended.lesson)] : []),
    ...rules.flatMap(({ file, how, text }) =>
      how === "created" ? `Created ${file}.` : [`In ${file}:`, indented(text)],
    ),
    ...receipts.flatMap(({ session, at, quote, exchange }) => [
      `Evidence, from session ${session} at ${at}:`,
      indented(excerpt(quote ?? exchange[0]?.text ?? "", MAX_QUOTE)),
    ]),
    `\`afteraction undo ${id}\` takes this back.`,
  ];
  return `${parts.join("\n\n")}\n`;
}

/**
 * Where lessons are kept: the git checkout. Without one, it is the nearest folder short of the home folder that has
 * lessons or in which the session started, and else the current folder: the agent's shell may have moved below the root.
 */
export function checkoutOf({ cwd, home }: Host, startedIn?: string): string {
  const { checkout, isRepository } = projectOf(cwd);
  if (isRepository) return checkout;
  const start = startedIn && realPath(startedIn);
  const folders = foldersDownTo(checkout).filter((folder) => !isWithin(folder, realPath(home)));
  return folders.findLast((folder) => folder === start || lessonIdsIn(folder).length > 0) ?? checkout;
}

/** The stored receipt of a citation, for when its transcript is gone. `session` may be the start of an id. */
export function findReceipt(checkout: string, session: string, at: string): FoundReceipt | undefined {
  const wanted = parseCitation(at);
  if (!wanted) return undefined;
  const candidates = listLessons(checkout).lessons.flatMap((lesson) =>
    lesson.receipts.flatMap((receipt) => (receipt.session.startsWith(session) ? { lesson, receipt } : [])),
  );
  const startsThere = (cite: string): boolean => isSame(parseCitation(cite)?.from, wanted.from);
  return (
    candidates.find(({ receipt }) => startsThere(receipt.at) && isSame(parseCitation(receipt.at)?.to, wanted.to)) ??
    candidates.find(({ receipt }) => startsThere(receipt.at) || receipt.exchange.some(({ cite }) => startsThere(cite)))
  );
}

function isSame(a: Position | undefined, b: Position | undefined): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
