// Bounds the memory that a huge transcript takes. Outcomes are judged on the whole text before it is shortened here.
import { type Draft, warn } from "../session/draft.ts";
import { count } from "../util/format.ts";
import { redact } from "../util/redaction/redact.ts";
import { copyOf } from "../util/text.ts";
import type { ReadOptions } from "./source.ts";
import { isObject } from "./values.ts";

/** Tool inputs and outputs are kept whole until they add up to this many characters. */
const WHOLE_TEXT_BUDGET = 32_000_000;
const KEPT_OF_FAILURE = 2000;
const KEPT_OF_OTHER = 200;
const READ_PAST_CUT = 300;
/** Far deeper than any tool's input, and shallow enough to walk by recursion. */
const MAX_INPUT_DEPTH = 32;

export interface Keeper {
  output(text: string, turn: number, failed: boolean): string;
  input(input: Record<string, unknown>, turn: number): Record<string, unknown>;
}

export function startKeeper(draft: Draft, { wholeTurns = [] }: ReadOptions): Keeper {
  let kept = 0;

  function keep(text: string, turn: number, limit: number): string {
    kept += text.length;
    if (kept <= WHOLE_TEXT_BUDGET || text.length <= limit || wholeTurns.includes(turn)) return text;
    warn(draft, "This transcript is huge, so its later tool inputs and outputs were shortened once they were judged.");
    // A cut could part a secret from what gives it away, so each end is redacted with some of what is left out.
    const head = redact(text.slice(0, limit / 2 + READ_PAST_CUT)).slice(0, limit / 2);
    const tail = redact(text.slice(-limit / 2 - READ_PAST_CUT)).slice(-limit / 2);
    const ends = `${head}\n[${count(text.length - limit, "character")} left out]\n${tail}`;
    return copyOf(ends);
  }

  function keepValue(value: unknown, turn: number, depth: number): unknown {
    if (typeof value === "string") return keep(value, turn, KEPT_OF_OTHER);
    if (typeof value !== "object" || value === null) return value;
    if (depth > MAX_INPUT_DEPTH) return "[nested too deeply]";
    if (isObject(value)) return keepFields(value, turn, depth + 1);
    return Object.values(value).map((inner) => keepValue(inner, turn, depth + 1));
  }

  function keepFields(fields: Record<string, unknown>, turn: number, depth: number): Record<string, unknown> {
    for (const key in fields) {
      // Commands and paths are what calls are compared by.
      const decisive = typeof fields[key] === "string" && /command|cmd|path/.test(key);
      if (!decisive) fields[key] = keepValue(fields[key], turn, depth);
    }
    return fields;
  }

  return {
    output: (text, turn, failed) => keep(text, turn, failed ? KEPT_OF_FAILURE : KEPT_OF_OTHER),
    input: (input, turn) => keepFields(input, turn, 0),
  };
}
