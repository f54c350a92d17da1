// What a lesson does besides changing files, in words.

import { code } from "../../../../output/markdown.ts";
import { MAX_MESSAGE } from "../../../../session/guard-signature.ts";
import { excerpt } from "../../../../util/clean.ts";
import { describeGuard } from "../../../guards/describe.ts";
import type { Lesson } from "../../lesson.ts";

const MAX_NOTE = 500;
const FOLLOWS = { retire: "Retires", reword: "Rewords", strengthen: "Strengthens" };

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
