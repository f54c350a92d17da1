// A change as the preview, the gate and `apply` all show it: its diffs, and its other effects in words.
import * as z from "zod";
import type { FileDiff } from "../../../instructions/patch/draft.ts";
import { code, fence } from "../../../output/markdown.ts";
import { MAX_MESSAGE } from "../../../session/guard-signature.ts";
import { count } from "../../../util/format.ts";
import { clean, excerpt } from "../../../util/text.ts";
import { describeGuard } from "../../guards/describe.ts";
import type { Lesson } from "../lesson.ts";

const MAX_PATH = 300;

export const patchSchema = z.object({
  file: z.string(),
  /** Where the write lands, if `file` is a link. */
  target: z.string().optional(),
  status: z.enum(["created", "changed", "deleted"]),
  diff: z.string(),
});

const MAX_NOTE = 500;
const FOLLOWS = { retire: "Retires", reword: "Rewords", strengthen: "Strengthens" };

export function patchJson(diff: FileDiff): z.input<typeof patchSchema> {
  return { file: diff.file, target: diff.target, status: diff.status, diff: unified(diff) };
}

export function fileCode({ file, target }: FileDiff): string {
  return code(file, MAX_PATH) + (target ? ` (a link to ${code(target, MAX_PATH)})` : "");
}

/** A fenced diff of at most `max` characters. A longer one loses its middle, and says how much. */
export function diffBlock(diff: FileDiff, max: number): string {
  return fence(unified(diff), max, "diff");
}

export function isCut(diff: FileDiff, max: number): boolean {
  return clean(unified(diff)).trim().length > max;
}

export function changeSummary({ lines, status }: FileDiff): string {
  const marked = (sign: string, verb: string): string[] => {
    const total = lines.filter((line) => line.startsWith(sign)).length;
    return total ? [`${count(total, "line")} ${verb}`] : [];
  };
  return status === "deleted"
    ? "deleted"
    : [status === "created" ? "new" : [], marked("+", "added"), marked("-", "removed")].flat().join(", ");
}

function unified({ file, status, lines }: FileDiff): string {
  const from = status === "created" ? "/dev/null" : `a/${file}`;
  const to = status === "deleted" ? "/dev/null" : `b/${file}`;
  return [`--- ${from}`, `+++ ${to}`, ...lines].join("\n").replace(/\p{Cs}/gu, "\ufffd");
}

export function followsText({ follows }: Pick<Lesson, "follows">): string | undefined {
  return follows && `${FOLLOWS[follows.how]} ${code(follows.lesson)}`;
}

export function guardText({ guard }: Pick<Lesson, "guard">): string | undefined {
  return guard && `${describeGuard(guard, (word) => code(word))} It says ${code(guard.message, MAX_MESSAGE)}`;
}

/** A note names files, and so can hold anything. */
export function noteText(note: string): string {
  return excerpt(note, MAX_NOTE);
}
