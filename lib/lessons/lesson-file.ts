// A lesson's file: the data as YAML front matter, then a short account for people, which is never read back.
import { parse, stringify } from "yaml";
import { statOf } from "../store/files.ts";
import { LESSON_ID, LESSONS_FOLDER, lessonHead, lessonIdsIn, lessonPath } from "../store/lesson-folder.ts";
import { excerpt } from "../text/clean.ts";
import { UserError } from "../text/user-error.ts";
import { FORMAT, type Lesson, lessonSchema } from "./lesson.ts";

const MAX_PROBLEM = 200;
const MAX_IDS_SHOWN = 10;
const MAX_QUOTE = 300;

// JSON strings keep every line end and stray byte, whatever git or an editor does to the file's own lines.
const YAML_STYLE = {
  defaultStringType: "QUOTE_DOUBLE",
  defaultKeyType: "PLAIN",
  doubleQuotedAsJSON: true,
  aliasDuplicateObjects: false,
  lineWidth: 0,
} as const;

export interface Lessons {
  /** Oldest first, those no longer in force included. */
  lessons: Lesson[];
  /** `problem` completes "It cannot be read: …". */
  unreadable: { id: string; file: string; problem: string }[];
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
  throw new UserError(`${LESSONS_FOLDER}/${id}.md cannot be read: ${lesson}. Restore it from version control.`);
}

/** The lesson, or why it cannot be read. */
function parseLesson(checkout: string, id: string): Lesson | string {
  const file = lessonPath(checkout, id);
  const head = lessonHead(file);
  if (head === undefined) return statOf(file)?.isFile() ? "it has no front matter or is too large" : "it is no file";
  let data: { format?: unknown } | null;
  try {
    data = parse(head, { logLevel: "error", prettyErrors: false, maxAliasCount: 0 });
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
    ...(ended ? [`No longer in force: see [${ended.lesson}](${ended.lesson}.md).`] : []),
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
