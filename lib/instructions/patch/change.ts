// The four changes that a proposal can ask for, and making one in a draft.

import * as z from "zod";
import { isSkillOrCommand, isWellPlacedSkill } from "../../clients/instruction-paths.ts";
import { redact } from "../../util/redaction/redact.ts";
import { stripEscapes } from "../../util/text.ts";
import { UserError } from "../../util/user-error.ts";
import { frontMatterOf } from "../front-matter.ts";
import { addRule, staysOpen } from "./add.ts";
import type { DraftFile } from "./draft.ts";
import { duplicateIn } from "./duplicates.ts";
import { type Edited, editLines } from "./edit.ts";
import { withLf } from "./lines.ts";
import { LIST_MARKER } from "./normalize.ts";
import { removeText, replaceText } from "./replace.ts";
import { withoutTags, withTag } from "./tag.ts";

const MAX_PASSAGE = 10_000;
const MAX_NEW_FILE = 50_000;
const VERBS = ["add", "replace", "remove", "create"] as const;
const FENCES = /^[ \t>]*(?:[-*+] |\d{1,9}\. )?(?:```+[^`\r\n]*$|~~~)/gm;

const passageSchema = (max: number): z.ZodString =>
  z
    .string()
    .overwrite(withLf)
    .trim()
    .min(1, { error: "it is empty; to take text away, use `remove`", abort: true })
    .max(max);

export const changeSchema = z
  .strictObject({
    file: z
      .string()
      .trim()
      .min(1)
      .max(1000)
      .regex(/^\P{Cc}*$/u, "a path holds no control characters"),
    section: newText(200)
      .regex(/^[^\n]*$/, "a section's title is one line")
      .optional(),
    add: z.preprocess(asBullets, newText()).optional(),
    replace: passageSchema(MAX_PASSAGE).optional(),
    with: newText().optional(),
    remove: passageSchema(MAX_PASSAGE).optional(),
    create: newText(MAX_NEW_FILE).optional(),
  })
  .refine((change) => VERBS.filter((verb) => change[verb]).length === 1, `give exactly one of ${VERBS.join(", ")}`)
  .refine((change) => Boolean(change.replace) === Boolean(change.with), "`replace` and `with` go together");

export type Change = z.output<typeof changeSchema>;

interface Changed extends Edited {
  /** What the added lines are to the lesson. Absent when the change only takes text away. */
  how?: "added" | "corrected" | "created";
}

/** Text that will be written must be text that the preview can show exactly. */
export function newText(max = MAX_PASSAGE): z.ZodString {
  return passageSchema(max)
    .overwrite(withoutTags)
    .refine((text) => text.trim() !== "", "it holds nothing but a citation, and afteraction adds that itself")
    .refine((text) => stripEscapes(text) === text && !/\p{Cs}/u.test(text), "it holds control or invisible characters")
    .refine((text) => redact(text) === text, "it seems to hold a secret: write a placeholder such as $API_TOKEN");
}

/** What the change makes of the file. An error's message completes "<file>: …". */
export function applyChange(file: DraftFile, change: Change, tag: string): Changed {
  const { add, replace, remove, create, section } = change;
  if (create !== undefined) return createFile(file, create, tag);
  if (file.text === undefined && (add === undefined || isSkillOrCommand(file.name))) {
    throw new UserError("there is no such file. `afteraction instructions` lists the files; `create` makes one.");
  }
  const text = file.text ?? "";
  if (add !== undefined) {
    const line = duplicateIn(text, add);
    if (line) throw new UserError(`it already has this rule, at line ${line}. If it was ignored, reword or guard it.`);
    return { ...addRule(text, add, tag, section), how: "added" };
  }
  if (remove !== undefined) return refuseIfBroken(text, removeText(text, remove, section));
  if (replace === change.with) throw new UserError("`with` is the same as `replace`, so nothing would change.");
  return {
    ...refuseIfBroken(text, replaceText(text, replace ?? "", change.with ?? "", tag, section)),
    how: "corrected",
  };
}

function asBullets(rules: unknown): unknown {
  const isList = Array.isArray(rules) && rules.every((rule) => typeof rule === "string");
  return isList ? rules.map((rule) => `- ${rule.trim().replace(LIST_MARKER, "")}`).join("\n") : rules;
}

/** Refuses an edit that changes how the rest of the file reads. */
function refuseIfBroken(before: string, edited: Edited): Edited {
  const { problem } = frontMatterOf(edited.text);
  if (problem && !frontMatterOf(before).problem) throw new UserError(`this would break its front matter: ${problem}.`);
  const { added, removed } = edited.edit;
  const fencesIn = (lines: string): number => lines.match(FENCES)?.length ?? 0;
  const shiftsFences = (fencesIn(added) - fencesIn(removed)) % 2 !== 0;
  if ((shiftsFences || staysOpen(edited.text)) && !staysOpen(before)) {
    throw new UserError("this would leave a code fence or a comment open. Take in both of its ends, or neither.");
  }
  return edited;
}

function createFile({ name, text }: DraftFile, content: string, tag: string): Changed {
  if (text !== undefined) throw new UserError("it exists already. Change it with `add`, `replace` or `remove`.");
  const { data, problem, bodyStart } = frontMatterOf(content);
  if (problem) throw new UserError(`its front matter cannot be read: ${problem}. Quote values that hold a colon.`);
  if (content.slice(bodyStart).trim() === "") throw new UserError("it has nothing below its front matter.");
  if (name.endsWith("SKILL.md") && !isWellPlacedSkill(name)) {
    throw new UserError("no agent would load a skill from there. Create .claude/skills/<name>/SKILL.md.");
  }
  if (name.endsWith("SKILL.md") && !data.description) {
    throw new UserError("a skill needs front matter with a `description`, which is how the agent knows to load it.");
  }
  const lines = content.split("\n");
  return { ...editLines("", 0, 0, isSkillOrCommand(name) ? lines : withTag(lines, tag)), how: "created" };
}
