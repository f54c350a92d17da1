// Which of a theme's messages stands for it: the one that makes most sense without its session.
import { groupBy } from "../../util/collections.ts";
import type { Message } from "./messages.ts";
import { foldKeyOf, isReply, wordsOf } from "./wording.ts";

const MAX_QUOTE = 130;
/** A shorter message means little alone. */
const MIN_QUOTE = 20;
/** Words are compared by their start, so that "test" finds "tested". */
const STEM = 4;
const ENOUGH_SHARED = 3;
/** What each fault takes from a message, in shared words. */
const FAULT = 1.5;
const FILLERS = new Set("the and for not with you your when this that each every from ask asks".split(" "));

export interface ThemeQuote {
  session: string;
  cite: string;
  /** Cleaned. `propose` takes it as a `quote` as it is. */
  text: string;
}

/** It has the words of the theme's name, is whole, answers nothing and was said again. Of equals, the shortest. */
export function quoteOf(name: string, messages: Message[]): ThemeQuote | undefined {
  const named = stemsOf(name);
  const candidates = [...groupBy(messages, foldKeyOf).values()].map((copies) => {
    const message = copies.at(-1) ?? copies[0];
    const text = wordsOf(message, MAX_QUOTE).replace(/^! /, "");
    const length = message.text()?.length ?? 0;
    const shared = [...stemsOf(text)].filter((stem) => named.has(stem)).length;
    const faults = [length < MIN_QUOTE, length > MAX_QUOTE, isReply(message), message.kind === "shell", message.image];
    const score = Math.min(shared, ENOUGH_SHARED) + Number(copies.length > 1) - FAULT * faults.filter(Boolean).length;
    return { message, text, score, length };
  });
  const [best] = candidates.sort((a, b) => b.score - a.score || a.length - b.length);
  return best && { session: best.message.session, cite: best.message.cite, text: best.text };
}

function stemsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]{2,}/gu) ?? [];
  const telling = words.filter((word) => !FILLERS.has(word) && (word.length > 2 || text.includes(word.toUpperCase())));
  return new Set(telling.map((word) => word.slice(0, STEM)));
}
