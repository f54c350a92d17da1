// What a lesson does besides changing files, in words.
import { describeGuard, type Quote } from "../../guards/describe.ts";
import type { Lesson } from "../../lessons/lesson.ts";
import { excerpt } from "../../text/clean.ts";

const MAX_NOTE = 500;
const FOLLOWS = { retire: "Retires", reword: "Rewords", strengthen: "Strengthens" };

export function followsText({ follows }: Pick<Lesson, "follows">, quote: Quote): string | undefined {
  return follows && `${FOLLOWS[follows.how]} ${quote(follows.lesson)}`;
}

export function guardText({ guard }: Pick<Lesson, "guard">, quote: Quote): string | undefined {
  return guard && `${describeGuard(guard, quote)} It says ${quote(guard.message)}`;
}

/** A note names files, and so can hold anything. */
export function noteText(note: string): string {
  return excerpt(note, MAX_NOTE);
}
