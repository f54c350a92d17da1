// What `apply` and `undo` print.
import * as z from "zod";
import { DEFAULT_AGENT } from "../../../clients/registry.ts";
import { instructionsOf } from "../../../instructions/loaded.ts";
import { changedFiles, diffsOf } from "../../../instructions/patch/draft.ts";
import { textsOf, whenLoaded } from "../../../instructions/patch/reach.ts";
import { documentText } from "../../../output/json.ts";
import { blocks, bullets, code, largestThatFits } from "../../../output/markdown.ts";
import { groupBy } from "../../../util/collections.ts";
import { count } from "../../../util/format.ts";
import { LESSONS_FOLDER } from "../../../util/lesson-folder.ts";
import type { Lesson } from "../lesson.ts";
import type { Application } from "./apply.ts";
import { guardSentences } from "./clients.ts";
import { changeSummary, fileCode, followsText, guardText, noteText, patchJson, patchSchema } from "./describe.ts";
import type { Plan } from "./plan.ts";
import type { Undoing } from "./undo.ts";

const landedSchema = z.object({ id: z.string(), finding: z.number(), file: z.string(), gap: z.string().optional() });
const effects = { patches: z.array(patchSchema), notes: z.array(z.string()) };

const applySchema = z.object({
  kind: z.literal("afteraction.apply/1"),
  proposal: z.string(),
  lessons: z.array(landedSchema),
  already_landed: z.array(landedSchema),
  dropped: z.array(z.number()),
  ...effects,
});

const undoSchema = z.object({
  kind: z.literal("afteraction.undo/1"),
  lesson: z.string(),
  /** The earlier lesson that is in force again. */
  revived: z.string().optional(),
  ...effects,
});

export function applicationJson(proposal: string, application: Application): string {
  const landed = (lesson: Lesson): z.input<typeof landedSchema> => ({
    ...lesson,
    file: `${LESSONS_FOLDER}/${lesson.id}.md`,
  });
  const { lessons, already, dropped, draft, notes } = application;
  return documentText(applySchema, {
    kind: "afteraction.apply/1",
    proposal,
    lessons: lessons.map(landed),
    already_landed: already.map(landed),
    dropped,
    patches: diffsOf(draft).map(patchJson),
    notes,
  });
}

export function undoingJson({ lesson, revived, draft, notes }: Undoing): string {
  const patches = diffsOf(draft).map(patchJson);
  return documentText(undoSchema, {
    kind: "afteraction.undo/1",
    lesson: lesson.id,
    revived: revived?.id,
    patches,
    notes,
  });
}

export function applicationMarkdown(application: Application): string {
  const { lessons, already, dropped } = application;
  const lessonLine = (lesson: Lesson): string => {
    const effects = [lesson.follows && `${followsText(lesson)}.`, guardText(lesson)];
    return [`Finding ${lesson.finding} is the lesson ${code(lesson.id)}.`, ...effects].filter(Boolean).join(" ");
  };
  return report(
    lessons.length ? `Landed ${count(lessons.length, "finding")}.` : "Nothing was changed.",
    [
      ...lessons.map(lessonLine),
      ...already.map(({ id, finding }) => `Finding ${finding} had already landed, as the lesson ${code(id)}.`),
      dropped.length > 0 &&
        `Dropped, and kept nowhere: ${dropped.length > 1 ? "findings" : "finding"} ${dropped.join(", ")}.`,
      ...effectLines(application),
    ],
    lessons.length > 0 &&
      `Lessons lie in \`${LESSONS_FOLDER}/\`${lessons.every((lesson) => lesson.private) ? "" : ": commit them with the change"}. ` +
        [...reachSentences(application), "`afteraction undo LESSON` takes one back."].join(" "),
  );
}

/** When the agent of each lesson's session gets what has landed. */
function reachSentences({ lessons, draft }: Application): string[] {
  const host = { ...draft.host, cwd: draft.checkout };
  const clientOf = ({ receipts }: Lesson): string => receipts[0]?.client ?? DEFAULT_AGENT.id;
  const sentences = [...groupBy(lessons, clientOf)].flatMap(([client, own]) => {
    const instructions = instructionsOf(host, client, textsOf(draft));
    const agent = instructions.agent.name;
    const names = new Set(own.flatMap((lesson) => lesson.rules.map(({ file }) => file)));
    const ofFiles = changedFiles(draft)
      .filter(({ name, text }) => names.has(name) && text !== undefined)
      .map(({ name, real }) => {
        const when = whenLoaded(real, instructions);
        return when ? `${code(name)} reaches the agent ${when}.` : `${agent} does not load ${code(name)} by itself.`;
      });
    if (!own.some(({ guard }) => guard)) return ofFiles;
    return [...ofFiles, ...guardSentences(instructions.agent, host)];
  });
  return [...new Set(sentences)];
}

export function undoingMarkdown(undoing: Undoing): string {
  const { lesson, revived } = undoing;
  return report(`Took back the lesson ${code(lesson.id)} and deleted its file.`, [
    lesson.guard && !revived?.guard && "Its guard is off.",
    revived && `The lesson ${code(revived.id)} is in force again.`,
    ...effectLines(undoing),
  ]);
}

function effectLines({ draft, notes }: Plan): string[] {
  return [...diffsOf(draft).map((diff) => `${fileCode(diff)}: ${changeSummary(diff)}.`), ...notes.map(noteText)];
}

function report(lead: string, facts: (string | false | undefined)[], closing?: string | false): string {
  const lines = facts.filter(Boolean);
  return largestThatFits(lines.length, (shown) =>
    blocks(
      lead,
      bullets([...lines.slice(0, shown), shown < lines.length && `And ${lines.length - shown} more.`]),
      closing,
    ),
  );
}
