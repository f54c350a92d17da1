// What an outline quotes of the person and of the agent.
import { code } from "../../output/markdown.ts";
import type { Placed, Step } from "../../session/model.ts";
import { count } from "../../util/format.ts";
import { clean, clip, ending, passage } from "../../util/text.ts";
import { pastedFailureIn } from "../claims/reported-failures.ts";

/** A message up to this long is never cut. */
const ALWAYS_WHOLE = 600;
const MAX_MESSAGE = 1200;
/** A shorter text is quicker to read again than to look up, and a shorter line may recur by chance. */
const MIN_REPEAT = 120;
const MIN_REPEATED_LINE = 20;

const MAX_REPLY = 90;
const MAX_QUESTION = 100;
const MAX_ADMISSION = 140;

/** The only trace of a mistake that made no call fail is often that the agent owns up to it. */
const ADMISSION =
  /\b(?:my (?:mistake|bad|error|fault)|I (?:was wrong|made (?:a mistake|an error)|forgot|missed|overlooked|broke|misread|misunderstood|should(?: not|n't)? have)|I(?:'ve)? (?:accidentally|mistakenly|incorrectly|wrongly)|by mistake|oops|(?:the )?wrong (?:file|branch|directory|folder|repo))\b/i;
const SENTENCE_END = /(?<=[.!?])\s+|\n+/;

/** Quotes the person's messages in the order that they are asked for, and nothing that they pasted twice. */
export function messageQuoter(): (message: Placed & { text: string }) => string {
  const firstAt = new Map<string, string>();
  return ({ cite, text }) => {
    const whole = clean(text).trim();
    const same = whole.length >= MIN_REPEAT ? firstAt.get(whole) : undefined;
    if (same) return `the same as at ${same}`;
    const lines = whole.split("\n").map((line) => line.trim());
    const repeated = lines.filter((line) => line.length >= MIN_REPEATED_LINE && firstAt.has(line));
    const earlier = repeated.join("").length >= MIN_REPEAT ? firstAt.get(repeated[0] ?? "") : undefined;
    const left = new Set(earlier ? repeated : []);
    for (const piece of [whole, ...lines]) if (!firstAt.has(piece)) firstAt.set(piece, cite);
    const fresh = lines.filter((line) => !left.has(line)).join(" ");
    // "Where to look" has the telling line of a pasted failure.
    const max = fresh.length > ALWAYS_WHOLE && pastedFailureIn(text) ? ALWAYS_WHOLE : MAX_MESSAGE;
    const quote = code(passage(fresh.replace(/\s+/g, " "), max), 2 * max);
    return earlier
      ? `${quote} with ${count(repeated.length, "line")} pasted before, first at ${earlier}`.trim()
      : quote;
  };
}

/** How a reply begins, and the question that it ends with, which the person's next words answer. */
export function replyText(step: Step): string {
  const said = saidIn(step).at(-1) ?? "";
  const sentences = clean(said).trim().split(SENTENCE_END);
  const question = sentences.length > 1 && sentences.at(-1)?.endsWith("?") ? sentences.pop() : undefined;
  const start = clip(sentences.join(" ").replace(/\s+/g, " "), MAX_REPLY);
  return code([start, question && ending(question, MAX_QUESTION)].join(" "), MAX_REPLY + MAX_QUESTION + 1);
}

export function admissionText(step: Step): string {
  const said = saidIn(step).find((text) => ADMISSION.test(text));
  const sentences = clean(said ?? "").split(SENTENCE_END);
  const first = sentences.findIndex((sentence) => ADMISSION.test(sentence));
  return first < 0 ? "" : code(sentences.slice(first, first + 2).join(" "), MAX_ADMISSION);
}

function saidIn({ remarks }: Step): string[] {
  return remarks.filter(({ kind }) => kind === "said").map(({ text }) => text);
}
