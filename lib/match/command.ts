// Whether a command line runs what a pattern names. It is judged by segment, so quoted text never counts.

import type { Call } from "../session/model.ts";
import { type Invocation, type Segment, segmentsIn } from "../shell/segments.ts";
import { listOf } from "../text/collections.ts";
import type { CommandPattern, WordPattern } from "./schema.ts";
import { matchesWord } from "./wildcard.ts";
import { lettersOf, wordsOf } from "./words.ts";

export function runsCommand(pattern: CommandPattern, call: Pick<Call, "command" | "dialect">): boolean {
  return segmentsIn(call).some((segment) => matchesSegment(pattern, segment));
}

/** `sudo npx jest` runs each of the three programs, and `python -m pip` both of its two. */
export function matchesSegment(pattern: CommandPattern, segment: Segment): boolean {
  const layers = [...segment.wrappers, segment, ...moduleRunBy(segment)];
  return layers.some((layer, depth) => {
    if (!layer.program || !anyMatches(pattern.program, [layer.program])) return false;
    const meets = (words: WordPattern): boolean => meetsAll(words, layer, layers.slice(0, depth), segment.env);
    return meets(pattern) && !listOf(pattern.except).some(meets);
  });
}

function moduleRunBy({ program, args: [option, name, ...args] }: Invocation): Invocation[] {
  return /^(?:python[\d.]*|py)$/.test(program) && option === "-m" && name ? [{ program: name, args }] : [];
}

function meetsAll(pattern: WordPattern, invocation: Invocation, wrappers: Invocation[], env: string[]): boolean {
  const { operands, flags } = wordsOf(invocation);
  const via = wrappers.map(({ program }) => program);
  return (
    (pattern.args ?? []).every((word, at) => at < operands.length && matchesWord(word, operands[at] ?? "")) &&
    (!pattern.flags || listOf(pattern.flags).some((flag) => hasFlag(flag, flags))) &&
    (!pattern.env || anyMatches(pattern.env, env)) &&
    (!pattern.via || anyMatches(pattern.via, via))
  );
}

/** `-rf` is also found as `-fr` and as `-r -f`. */
function hasFlag(flag: string, flags: string[]): boolean {
  const letters = lettersOf(flag);
  return anyMatches(flag, flags) || (letters.length > 0 && letters.every((letter) => flags.includes(letter)));
}

function anyMatches(patterns: string | string[], words: string[]): boolean {
  return listOf(patterns).some((pattern) => words.some((word) => matchesWord(pattern, word)));
}
